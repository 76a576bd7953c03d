package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// client asks the hub for one model's files.
type client struct {
	base     *url.URL
	token    string
	patience time.Duration
}

// remoteFile is what the hub says of a file before it is fetched.
type remoteFile struct {
	commit string
	hash   string // SHA-256 of a file in Git LFS, or else Git's name for the blob
	size   int64
}

var errNoFile = errors.New("the hub does not have the file")

func newClient(id string) (*client, error) {
	base, err := url.Parse(endpoint() + "/")
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("HF_ENDPOINT is not an address; set it to one that starts with https://, or unset it")
	}
	return &client{base.JoinPath(id, "resolve"), token(), patience()}, nil
}

// describe returns errNoFile if the revision has no such file.
func (c *client) describe(ctx context.Context, revision, file string) (remoteFile, error) {
	reply, err := c.send(ctx, http.MethodHead, revision, file, 0)
	if err != nil {
		return remoteFile{}, err
	}
	_ = reply.Body.Close()
	// After a redirect, the hub's own word counts for more than a storage server's.
	var f remoteFile
	etag, size := reply.Header.Get("ETag"), reply.Header.Get("Content-Length")
	for r := reply; r != nil; r = r.Request.Response {
		f.commit = cmp.Or(r.Header.Get("X-Repo-Commit"), f.commit)
		etag = cmp.Or(r.Header.Get("X-Linked-Etag"), etag)
		size = cmp.Or(r.Header.Get("X-Linked-Size"), size)
	}
	f.hash = strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	f.size, err = strconv.ParseInt(size, 10, 64)
	if err != nil || f.size < 0 || !commitPattern.MatchString(f.commit) || !hashPattern.MatchString(f.hash) {
		return f, fmt.Errorf("%s gave no valid commit, checksum and size for %s; check HF_ENDPOINT and any proxy", c.base.Host, file)
	}
	if f.size > sizeLimit(file) {
		return f, fmt.Errorf("its %s has %d MiB, and the limit is %d; choose a smaller model", file, f.size>>20, sizeLimit(file)>>20)
	}
	return f, nil
}

// send asks for a file from an offset on. It gives up, also while the body is
// read, when the connection is silent for too long.
func (c *client) send(ctx context.Context, method, revision, file string, offset int64) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	watch := &watchedBody{ctx: ctx, cancel: cancel, patience: c.patience, ReadCloser: http.NoBody}
	watch.timer = time.AfterFunc(c.patience, func() {
		cancel(fmt.Errorf("the connection was silent for %v (HF_HUB_DOWNLOAD_TIMEOUT)", c.patience))
	})
	request := (&http.Request{Method: method, URL: c.base.JoinPath(revision, file), Header: http.Header{
		"User-Agent":      {"purport"},
		"Accept-Encoding": {"identity"}, // sizes and ranges are those of the file itself
	}}).WithContext(ctx)
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	reply, err := (&http.Client{CheckRedirect: c.redirect}).Do(request)
	if err != nil {
		// The address that the error names may be a signed one.
		err = cmp.Or(context.Cause(ctx), errors.Unwrap(err), err)
		_ = watch.Close()
		return nil, fmt.Errorf("it is not a folder or in the cache, and %s cannot be reached: %w; check the name, the network and HF_ENDPOINT", c.base.Host, err)
	}
	watch.ReadCloser, reply.Body = reply.Body, watch
	if reply.StatusCode >= http.StatusBadRequest {
		_ = watch.Close()
		return nil, c.refusal(reply, revision, file)
	}
	return reply, nil
}

func (c *client) redirect(next *http.Request, via []*http.Request) error {
	// Go alone would pass the token to subdomains and to other ports.
	if next.URL.Scheme != c.base.Scheme || next.URL.Host != c.base.Host {
		next.Header.Del("Authorization")
	}
	switch {
	case next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "":
		return http.ErrUseLastResponse // the hub has said all that is needed
	case c.base.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("it redirects to an address without encryption")
	case len(via) >= 10:
		return errors.New("it redirects too often")
	}
	return nil
}

func (c *client) refusal(reply *http.Response, revision, file string) error {
	status, code := reply.StatusCode, reply.Header.Get("X-Error-Code")
	switch {
	case code == "GatedRepo":
		return fmt.Errorf("it is gated; accept its terms on its page at %s, and set HF_TOKEN to your access token", c.base.Host)
	// Mirrors send no code, but once there is a commit the model is known to exist.
	case status == http.StatusNotFound && (code == "EntryNotFound" || code == "" && revision != mainBranch):
		return errNoFile
	case revision == mainBranch && (status == http.StatusNotFound || status == http.StatusUnauthorized || status == http.StatusForbidden):
		return fmt.Errorf("there is no such folder, and %s shows no such model (status %d); %s; a private model needs a valid HF_TOKEN", c.base.Host, status, validNames)
	}
	return fmt.Errorf("%s answered %d %s for %s; try again later, and check HF_TOKEN if you use one", c.base.Host, status, http.StatusText(status), file)
}

// watchedBody gives each read the same time before its timer cancels the request.
type watchedBody struct {
	io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	patience time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.patience)
	n, err := b.ReadCloser.Read(p)
	b.timer.Stop()
	if err != nil && !errors.Is(err, io.EOF) {
		err = cmp.Or(context.Cause(b.ctx), err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	b.timer.Stop()
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

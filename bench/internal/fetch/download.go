package fetch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// Limits on one download.
const (
	maxDownloadSize = 256 << 20
	maxDownloadTime = 10 * time.Minute
)

// download returns what address serves, if it has the wanted SHA-256.
func download(ctx context.Context, address, wantSum string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Host == "" {
		return nil, errors.New("the mirror is not a web address; write it as https://HOST/FOLDER")
	}
	content, err := receive(request)
	if sum := fmt.Sprintf("%x", sha256.Sum256(content)); err == nil && wantSum != "" && sum != wantSum {
		err = fmt.Errorf("it is not the published file (SHA-256 %.12s, not %.12s)", sum, wantSum)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot download %s: %w; try again, or name a mirror", request.URL.Redacted(), err)
	}
	return content, nil
}

func receive(request *http.Request) ([]byte, error) {
	response, err := (&http.Client{Timeout: maxDownloadTime}).Do(request)
	if urlErr := (*url.Error)(nil); errors.As(err, &urlErr) {
		return nil, urlErr.Err // without the address, which the caller gives
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", maxDownloadSize>>20)
	if response.ContentLength > maxDownloadSize {
		return nil, tooLarge
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxDownloadSize+1))
	if err != nil {
		return nil, fmt.Errorf("it was cut short after %d bytes (%w)", len(content), err)
	}
	if len(content) > maxDownloadSize {
		return nil, tooLarge
	}
	return content, nil
}

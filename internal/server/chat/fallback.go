package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/schema"
)

// DefaultFallbackTimeout is that of OpenAI's own clients.
const DefaultFallbackTimeout = 10 * time.Minute

// A Fallback is an OpenAI-compatible server. It is safe for concurrent use.
type Fallback struct {
	base       *url.URL
	model, key string
	timeout    time.Duration
	transport  http.RoundTripper
}

// NewFallback takes the server's base URL. A model replaces the one that requests name. It,
// the key and the timeout may be left zero. No error quotes the URL, which may hold a secret.
func NewFallback(address, model, key string, timeout time.Duration) (*Fallback, error) {
	base, err := url.Parse(address)
	switch {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("the fallback must be a base URL, such as http://localhost:11434/v1")
	case base.User != nil:
		return nil, errors.New("the fallback's URL must not hold a password; give its key in the environment")
	case strings.HasSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions"):
		return nil, errors.New("the fallback must be a base URL; leave out /chat/completions")
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, errors.New("the fallback's key must be one line of ASCII without spaces")
	}
	base.Path = cmp.Or(base.Path, "/")
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// A compressor would hold a stream's events back.
	transport.MaxIdleConnsPerHost, transport.DisableCompression = transport.MaxIdleConns, true
	return &Fallback{base, model, key, cmp.Or(timeout, DefaultFallbackTimeout), transport}, nil
}

// ChoosesModel reports whether the model that a request names is ignored.
func (f *Fallback) ChoosesModel() bool { return f.model != "" }

// Complete relays a chat completion, as ListModels does. It gives whole the calls of a
// reply that succeeded and was read to its end: none, if that is a text.
func (f *Fallback) Complete(w http.ResponseWriter, from *http.Request, r *Request, whole func([]data.Call)) error {
	body := r.body
	if f.model != "" {
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(body, &fields); err != nil {
			return err
		}
		fields["model"] = json.RawMessage(schema.Print(f.model))
		body = []byte(schema.Print(fields))
	}
	var reply transcript
	// A client may hang up at a stream's last event, which aborts the relay.
	defer func() {
		if calls, ok := reply.calls(); ok {
			whole(calls)
		}
	}()
	return f.relay(w, from, "chat/completions", body, func(response *http.Response) {
		if response.StatusCode == http.StatusOK {
			reply.streamed = strings.HasPrefix(response.Header.Get("Content-Type"), eventStream)
			response.Body = struct {
				io.Reader
				io.Closer
			}{io.TeeReader(response.Body, &reply), response.Body}
		}
	})
}

// Ask returns the calls of the fallback's reply to a request that has been answered here.
func (f *Fallback) Ask(ctx context.Context, r *Request) (calls []data.Call, err error) {
	from, err := http.NewRequestWithContext(ctx, http.MethodPost, "/", nil)
	if err != nil {
		return nil, err
	}
	answered := false
	if err = f.Complete(discarded{}, from, r, func(made []data.Call) { calls, answered = made, true }); err == nil && !answered {
		err = errors.New("the fallback gave no whole reply")
	}
	return calls, err
}

// A discarded reply goes nowhere.
type discarded struct{}

func (discarded) Header() http.Header         { return http.Header{} }
func (discarded) WriteHeader(int)             {}
func (discarded) Write(b []byte) (int, error) { return len(b), nil }

// ListModels writes the fallback's reply as it arrives, or returns an error and writes nothing.
// If the reply breaks off it panics with http.ErrAbortHandler, so that the caller's does too.
func (f *Fallback) ListModels(w http.ResponseWriter, from *http.Request) error {
	return f.relay(w, from, "models", nil, func(*http.Response) {})
}

// passedOn lists the caller's headers that the fallback gets. Any other may hold a secret.
var passedOn = []string{"Accept", "User-Agent", "Idempotency-Key", "Openai-Beta", "X-Request-Id", "X-Client-Request-Id", "Traceparent", "Tracestate"}

// errRedirect keeps a caller from following one, with its token.
var errRedirect = errors.New("it redirects; give --fallback the URL that it redirects to")

func (f *Fallback) relay(w http.ResponseWriter, from *http.Request, path string, body []byte, watch func(*http.Response)) (failure error) {
	ctx, cancel := context.WithTimeout(from.Context(), f.timeout)
	defer cancel()
	// The server's own deadline is for parses. This one leaves time to report a time-out.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(f.timeout + 5*time.Second)) // a writer may have none
	out, err := http.NewRequestWithContext(ctx, from.Method, f.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return f.failed(err)
	}
	for _, name := range passedOn {
		if values := from.Header.Values(name); values != nil {
			out.Header[name] = values
		}
	}
	if out.Header.Set("Content-Type", "application/json"); f.key != "" {
		out.Header.Set("Authorization", "Bearer "+f.key)
	}
	proxy := httputil.ReverseProxy{
		Rewrite: func(*httputil.ProxyRequest) {}, Transport: f.transport, ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) { failure = f.failed(err) },
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode/100 == 3 {
				return errRedirect
			}
			dropOriginHeaders(response.Header)
			watch(response)
			return nil
		},
	}
	proxy.ServeHTTP(w, out)
	return failure
}

// dropOriginHeaders removes those that speak for the fallback's host, and not of its reply.
func dropOriginHeaders(header http.Header) {
	for name := range header {
		if name == "Set-Cookie" || name == "Alt-Svc" || name == "Strict-Transport-Security" ||
			strings.HasPrefix(name, "Access-Control-") || strings.HasPrefix(name, "Purport-") {
			delete(header, name)
		}
	}
}

func (f *Fallback) failed(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Status: http.StatusGatewayTimeout, Code: "fallback_timeout", Message: fmt.Sprintf("the fallback did not answer in time; --fallback-timeout is %v", f.timeout)}
	}
	return &Error{Status: http.StatusBadGateway, Code: "fallback_unavailable", Message: fmt.Sprintf("cannot use the fallback at %s: %v", f.base.Host, err)}
}

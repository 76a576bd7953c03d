package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/server/store"
)

// An apiError is an error as the client sees it.
type apiError struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *apiError) Error() string { return e.Message }

func badRequestf(format string, args ...any) error {
	return &apiError{http.StatusBadRequest, "bad_request", fmt.Sprintf(format, args...)}
}

func tooLargef(format string, args ...any) error {
	return &apiError{http.StatusRequestEntityTooLarge, "too_large", fmt.Sprintf(format, args...)}
}

// refusal words an error for the client. The server's own troubles go to the log.
func (s *Server) refusal(err error) *apiError {
	if known, ok := errors.AsType[*apiError](err); ok {
		return known
	}
	switch {
	case errors.Is(err, finetune.ErrRefused):
		return &apiError{http.StatusUnprocessableEntity, "refused", err.Error()}
	case errors.Is(err, finetune.ErrNoLesson):
		return &apiError{http.StatusNotFound, "not_found", "the user has no lesson with that id"}
	case errors.Is(err, store.ErrUnavailable):
		s.config.Log.Warn("the store failed", "error", err)
		return &apiError{http.StatusServiceUnavailable, "store_unavailable", "the store of lessons is unavailable; try again shortly"}
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return &apiError{http.StatusServiceUnavailable, "timeout", "the request took too long; try again shortly"}
	}
	s.config.Log.Error("a request failed", "error", err)
	return &apiError{http.StatusInternalServerError, "internal", "the server failed; its log says why"}
}

// advise adds the headers that tell a client what to do next.
func (e *apiError) advise(header http.Header) {
	switch {
	case e == errToken:
		header.Set("WWW-Authenticate", "Bearer")
	case e == errBusy, e.status == http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
}

func (g *generation) refuse(w http.ResponseWriter, e *apiError) {
	e.advise(w.Header())
	_ = g.reply(w, e.status, struct { // strings always encode
		Error *apiError `json:"error"`
		Model string    `json:"model"`
	}{e, g.hash})
}

// A document is a body that is sent as it is.
type document struct {
	contentType string
	content     []byte
}

// pagePolicy lets the page load only its own files, and no other page frame it.
const pagePolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// reply sends a document, nothing for nil, or else JSON. On an error it sends nothing.
func (g *generation) reply(w http.ResponseWriter, status int, body any) error {
	header := w.Header()
	d, isDocument := body.(document)
	if isDocument {
		header.Set("Content-Security-Policy", pagePolicy)
	} else if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		d = document{"application/json", append(encoded, '\n')}
	}
	header.Set("Purport-Model", g.hash)
	header.Set("Cache-Control", "no-store")
	if body != nil {
		header.Set("Content-Type", d.contentType)
		header.Set("Content-Length", strconv.Itoa(len(d.content)))
		header.Set("X-Content-Type-Options", "nosniff")
	}
	w.WriteHeader(status)
	_, _ = w.Write(d.content) // a client that has left cannot be told
	return nil
}

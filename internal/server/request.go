package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"
)

var errLargeBody = tooLargef("the body has more than %d bytes; split the request", maxBodyBytes)

// decode reads the body as one JSON object, whatever its Content-Type says.
func (r *request) decode(into any) error {
	body, err := io.ReadAll(r.Body)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errLargeBody
	}
	if err != nil {
		return badRequestf("the body did not arrive whole, or in time")
	}
	return decodeBody(body, into)
}

func decodeBody(body []byte, into any) error {
	if len(body) > maxBodyBytes {
		return errLargeBody
	}
	// The decoder would replace bad bytes, and so make one user of two.
	if !utf8.Valid(body) {
		return badRequestf("the body is not UTF-8")
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff")))
	if !bytes.HasPrefix(body, []byte("{")) {
		return badRequestf("the body must be a JSON object")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequestf("%q cannot be a JSON %s; see /openapi.json", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	}
	if err != nil {
		return badRequestf("cannot read the body: %v; see /openapi.json", err)
	}
	if decoder.InputOffset() < int64(len(body)) {
		return badRequestf("the body goes on after its JSON object")
	}
	return nil
}

func checkUser(user string) error {
	switch {
	case len(user) > maxUserBytes:
		return badRequestf("the user's name has %d bytes, and the limit is %d", len(user), maxUserBytes)
	case strings.ContainsRune(user, utf8.RuneError), strings.ContainsFunc(user, unicode.IsControl):
		return badRequestf("the user's name must be UTF-8 without control characters")
	case user == "." || user == ".." || user == "/":
		return badRequestf("no URL can name the user %q; choose another name", user)
	}
	return nil
}

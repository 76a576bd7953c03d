package chat

import (
	"fmt"
	"net/http"
)

// An Error is a refusal in OpenAI's shape.
type Error struct {
	Status        int
	Code, Message string
	// Param is the field of the request that is at fault, if one is.
	Param string
}

func (e *Error) Error() string { return e.Message }

func invalidf(param, format string, args ...any) error {
	return &Error{http.StatusBadRequest, "bad_request", fmt.Sprintf(format, args...), param}
}

func needsFallback(param, what string) error {
	return &Error{http.StatusBadRequest, "unsupported", what + " needs a language model; leave it out, or start the server with --fallback", param}
}

// Body returns the reply, to be encoded as JSON.
func (e *Error) Body() any {
	kind := "invalid_request_error"
	switch {
	case e.Status == http.StatusTooManyRequests:
		kind = "rate_limit_error"
	case e.Status >= http.StatusInternalServerError:
		kind = "server_error"
	}
	return object{"error": object{"message": e.Message, "type": kind, "param": orNull(e.Param), "code": e.Code}}
}

type object = map[string]any

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

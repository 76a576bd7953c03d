// Package lesson holds the refusal that the ways of teaching share. They are the
// packages below it: induce finds rules, rewrite applies them, and tune trains weights.
package lesson

import (
	"errors"
	"fmt"
)

// ErrRefused reports a lesson that cannot be taught as it stands.
var ErrRefused = errors.New("the lesson was refused")

// Refusef returns ErrRefused with a message of its own.
func Refusef(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return ErrRefused }

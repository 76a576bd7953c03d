package data

import (
	"encoding/json"
	"time"
)

// A Call is one call of a tool. Its arguments are a JSON object.
type Call struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// A Turn is what a sentence was said after, and when.
type Turn struct {
	// Now is the time against which dates are resolved. Zero means the clock.
	Now time.Time
	// Pending has the calls so far, and Asked the names of the arguments that the user
	// was then asked for.
	Pending []Call
	Asked   []string
}

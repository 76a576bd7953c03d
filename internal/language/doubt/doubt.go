// Package doubt is how both parsers say why they are unsure.
package doubt

// A Doubt is one reason for a low confidence.
type Doubt struct {
	Kind string `json:"kind"`
	// Words are those concerned, as typed. It is empty, not nil, where all are.
	Words []string `json:"words"`
	// Message is for the person who typed them.
	Message string `json:"message"`
}

// The kinds of doubt.
const (
	OffTopic    = "off_topic"
	UnknownName = "unknown_name"
	Negation    = "negation"
	Question    = "question"
	Condition   = "condition"
	UnusedWords = "unused_words"
	Ambiguous   = "ambiguous"
	// Unsupported is a part of the form that no word calls for, or that no example has there.
	Unsupported = "unsupported"
)

// ActsAt is the confidence from which an assistant acts without asking.
const ActsAt = 0.7

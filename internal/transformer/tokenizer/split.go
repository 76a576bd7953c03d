package tokenizer

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"
)

// splitter is a pre-tokeniser: it hands the words of a text that is not empty
// to the stage after its own.
type splitter func(e *encoding, stage int, text aligned)

func newSplitter(s step) (splitter, error) {
	switch s.Kind {
	case "WhitespaceSplit":
		return splitAtSpaces(false), nil
	case "BertPreTokenizer":
		return splitAtSpaces(true), nil
	case "Metaspace":
		return newMetaspace(s)
	}
	return nil, unsupported("pre-tokenizer", s.Kind)
}

// splitAtSpaces drops white space, and may make each punctuation mark a word.
func splitAtSpaces(punctuation bool) splitter {
	return func(e *encoding, stage int, text aligned) {
		start := 0
		for i := 0; i < len(text.bytes); {
			r, n := utf8.DecodeRune(text.bytes[i:])
			if space := unicode.IsSpace(r); space || punctuation && isPunctuation(r) {
				e.split(stage+1, text.slice(start, i))
				if !space {
					e.split(stage+1, text.slice(i, i+n))
				}
				start = i + n
			}
			i += n
		}
		e.split(stage+1, text.slice(start, len(text.bytes)))
	}
}

// newMetaspace returns the splitter that turns spaces into a visible mark, with
// which each word then starts.
func newMetaspace(s step) (splitter, error) {
	if utf8.RuneCountInString(s.Text) != 1 {
		return nil, fmt.Errorf("the replacement %q of Metaspace is not one character", s.Text)
	}
	if s.Prepend != "always" && s.Prepend != "first" && s.Prepend != "never" {
		return nil, unsupported("prepend_scheme", s.Prepend)
	}
	markBytes := []byte(s.Text)
	mark, _ := utf8.DecodeRune(markBytes)
	return func(e *encoding, stage int, text aligned) {
		word := &e.words[stage]
		word.reset()
		marked := text.bytes[0] == ' ' || bytes.HasPrefix(text.bytes, markBytes)
		if !marked && (s.Prepend == "always" || s.Prepend == "first" && text.from[0].start == 0) {
			word.addRune(mark, text.from[0])
		}
		for i := 0; i < len(text.bytes); {
			r, n := utf8.DecodeRune(text.bytes[i:])
			if r == ' ' {
				r = mark
			}
			if r == mark && !s.Whole {
				e.split(stage+1, *word)
				word.reset()
			}
			word.addRune(r, text.from[i])
			i += n
		}
		e.split(stage+1, *word)
	}, nil
}

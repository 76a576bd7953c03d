package text

import (
	"fmt"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/tamil"
	"github.com/blevesearch/snowballstem/turkish"
)

var stemmers = [...]struct {
	language, code string
	stem           func(*snowballstem.Env) bool
}{
	{"arabic", "ar", arabic.Stem},
	{"danish", "da", danish.Stem},
	{"dutch", "nl", dutch.Stem},
	{"english", "en", english.Stem},
	{"finnish", "fi", finnish.Stem},
	{"french", "fr", french.Stem},
	{"german", "de", german.Stem},
	{"hungarian", "hu", hungarian.Stem},
	{"irish", "ga", irish.Stem},
	{"italian", "it", italian.Stem},
	{"norwegian", "no", norwegian.Stem},
	{"portuguese", "pt", portuguese.Stem},
	{"romanian", "ro", romanian.Stem},
	{"russian", "ru", russian.Stem},
	{"spanish", "es", spanish.Stem},
	{"swedish", "sv", swedish.Stem},
	{"tamil", "ta", tamil.Stem},
	{"turkish", "tr", turkish.Stem},
}

// Stemmer returns the Snowball stemmer of a language, given by its English
// name or its two-letter code. For no language it changes nothing. The
// stemmer is safe for concurrent use.
func Stemmer(language string) (func(word string) string, error) {
	if language == "" {
		return func(word string) string { return word }, nil
	}
	var known []string
	for _, s := range stemmers {
		if strings.EqualFold(language, s.language) || strings.EqualFold(language, s.code) {
			return func(word string) string {
				env := snowballstem.NewEnv(word)
				s.stem(env)
				if env.Current() == "" {
					return word
				}
				return env.Current()
			}, nil
		}
		known = append(known, s.language)
	}
	return nil, fmt.Errorf("no stemmer for %q; choose one of %s", language, strings.Join(known, ", "))
}

package floating

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/files/records"
	"github.com/purport/purport/internal/floating/english"
)

const (
	lessonsFormat  = "purport-instruction-lessons"
	lessonsVersion = 1
	maxLessons     = 1000
)

// Lesson gives some words a meaning in one application: a method, or a name.
type Lesson struct {
	Application string `json:"application"`
	Words       string `json:"words"`
	Method      string `json:"method,omitzero"`
	// Name is read in place of the words. It may be any description: "the lamps on floor 2".
	Name string `json:"name,omitzero"`
}

// Lessons are what one user has taught. Their methods leave them unchanged.
type Lessons []Lesson

func (l Lesson) check() error {
	if _, err := tokenize(l.Words); err != nil || l.Application == "" {
		return fmt.Errorf("a lesson needs an application, and from 1 to %d words to teach", maxTokens)
	}
	if _, err := tokenize(l.Name); (err == nil) == (l.Method != "") {
		return fmt.Errorf("the lesson for %.40q needs either a method or a name", l.Words)
	}
	return nil
}

func sameWords(a, b []english.Token) bool {
	return slices.EqualFunc(a, b, func(a, b english.Token) bool { return a.Lemma == b.Lemma })
}

// Teach returns the lessons with one more, in place of any for the same words.
// The lesson's Application is that of app.
func (all Lessons) Teach(app *world.Application, l Lesson) (Lessons, error) {
	l.Application = app.Name
	if err := l.check(); err != nil {
		return nil, err
	}
	if _, err := app.MethodNamed(l.Method); err != nil && l.Method != "" {
		return nil, err
	}
	if all, _ = all.Forget(app, l.Words); len(all) >= maxLessons {
		return nil, fmt.Errorf("there are %d lessons, which is the limit; forget one first", maxLessons)
	}
	return append(all, l), nil
}

// Forget returns the lessons without that for some words, and whether there was one.
func (all Lessons) Forget(app *world.Application, words string) (Lessons, bool) {
	rest := slices.DeleteFunc(slices.Clone(all), func(l Lesson) bool {
		return l.Application == app.Name && sameWords(english.Tokenize(l.Words), english.Tokenize(words))
	})
	return rest, len(rest) < len(all)
}

// apply moves taught verbs to their methods, in a copy of the application, and
// replaces taught names.
func (all Lessons) apply(t *turn) error {
	if len(all) > maxLessons {
		return fmt.Errorf("there are %d lessons, and the limit is %d; leave some out", len(all), maxLessons)
	}
	app := *t.app
	app.Methods = slices.Clone(app.Methods)
	var names Lessons
	for _, l := range all {
		if l.Application != app.Name {
			continue
		}
		if err := l.check(); err != nil {
			return err
		}
		if l.Method == "" {
			names = append(names, l)
			continue
		}
		taught, err := app.MethodNamed(l.Method)
		if err != nil {
			return fmt.Errorf("the lesson for %q: %w, or forget it", l.Words, err)
		}
		for i, method := range app.Methods {
			app.Methods[i].Phrases = slices.DeleteFunc(slices.Clone(method.Phrases), func(phrase string) bool { return strings.EqualFold(phrase, l.Words) })
		}
		app.Methods[taught].Phrases = append(app.Methods[taught].Phrases, l.Words)
	}
	if t.app, t.tokens = &app, names.rename(t.tokens); len(t.tokens) > maxTokens {
		return fmt.Errorf("with its taught names the instruction has %d words and marks, and the limit is %d", len(t.tokens), maxTokens)
	}
	return nil
}

// rename replaces the longest taught words at each place outside quotes.
func (all Lessons) rename(tokens []english.Token) (renamed []english.Token) {
	taught := make([][]english.Token, len(all))
	for i, l := range all {
		taught[i] = english.Tokenize(l.Words)
	}
	for quoted := false; len(tokens) > 0; {
		quoted = quoted != (tokens[0].Text == `"`)
		length, replacement := 0, tokens[:1]
		for i, words := range taught {
			if n := len(words); !quoted && n > length && n <= len(tokens) && sameWords(words, tokens[:n]) {
				length, replacement = n, english.Tokenize(all[i].Name)
			}
		}
		renamed, tokens = append(renamed, replacement...), tokens[max(1, length):]
	}
	return renamed
}

type lessonsFile struct {
	Format  string  `json:"format"`
	Version int     `json:"version"`
	Lessons Lessons `json:"lessons"`
}

// Save replaces the file at path with the lessons, as JSON.
func (all Lessons) Save(path string) error {
	text, err := json.MarshalIndent(lessonsFile{lessonsFormat, lessonsVersion, append(Lessons{}, all...)}, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, append(text, '\n'))
}

// LoadLessons reads a file that [Lessons.Save] wrote. It refuses one of a newer version.
func LoadLessons(path string) (Lessons, error) {
	text, err := records.ReadFile(path, records.ReadText)
	if err != nil {
		return nil, err
	}
	var file lessonsFile
	err = json.Unmarshal([]byte(text), &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: %w; mend the JSON, or teach into a new file", path, 1+bytes.Count([]byte(text)[:syntax.Offset], []byte("\n")), err)
	}
	switch {
	case file.Format == lessonsFormat && file.Version > lessonsVersion:
		return nil, fmt.Errorf("%s has format version %d, and this purport reads up to %d; upgrade purport", path, file.Version, lessonsVersion)
	case err != nil || file.Format != lessonsFormat || file.Version < 1 || file.Lessons == nil || len(file.Lessons) > maxLessons:
		return nil, fmt.Errorf("%s is not a file of up to %d lessons for instructions; make one with 'purport instruct teach'", path, maxLessons)
	}
	for i, l := range file.Lessons {
		if err := l.check(); err != nil {
			return nil, fmt.Errorf("%s: lesson %d: %w", path, i+1, err)
		}
	}
	return file.Lessons, nil
}

package finetune

import (
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/lesson/rewrite"
)

// namesUsed returns the part of a lexicon that the pairs mention, as they stand or
// as earlier lessons reword them. A sentence that is too long mentions nothing.
func namesUsed(book *rewrite.Book, pairs []data.Pair, lexicon *data.Lexicon) []data.Name {
	lexicons, used := []*data.Lexicon{lexicon}, map[string]bool{}
	for _, pair := range pairs {
		reworded, _, _ := book.Rewrite(pair.Known, lexicons)
		for _, sentence := range []string{pair.New, pair.Known, reworded} {
			s, _ := book.Read(sentence, lexicon)
			for _, u := range s.Units {
				for _, name := range u.Names {
					used[name.Constant] = true
				}
			}
		}
	}
	return slices.Clone(slices.DeleteFunc(lexicon.Names(), func(name data.Name) bool { return !used[name.Constant] }))
}

// lexicons returns the entry's names, if it has any.
func (e *entry) lexicons() ([]*data.Lexicon, error) {
	if len(e.Names) == 0 {
		return nil, nil
	}
	lexicon, err := data.NewLexicon(e.Names...)
	return []*data.Lexicon{lexicon}, err
}

// heard returns the words of the new sides of the lessons that apply. A lesson's own
// names do not count, since nothing but their lexicon makes them known.
func (l *Lessons) heard(book *rewrite.Book) map[string]bool {
	keys := map[string]bool{}
	for _, e := range l.entries {
		if e.Problem != "" {
			continue
		}
		lexicons, _ := e.lexicons() // they were checked when it was taught or read
		for _, pair := range e.Pairs {
			s, _ := rewrite.Read(book.Pipeline, pair.New, lexicons...) // one that is too long has no words
			for _, u := range s.Units {
				if lexicons == nil || !u.IsName() {
					keys[u.Key] = true
				}
			}
		}
	}
	return keys
}

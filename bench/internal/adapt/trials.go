package adapt

import (
	"embed"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
)

// lists has, for each data set, lines of a known wording TAB a new one, stemmed like
// its sentences. They are model-labelled: no person has checked them.
//
//go:embed lists
var lists embed.FS

// A kind is a way to make a lesson from a change of wording.
type kind struct {
	Name  string
	Lists []string
	Pairs int
	// Loose pairs have another training sentence of the same form as their known side.
	Loose bool
	// Unseen takes the new side from the test set, so that not even its other words
	// were trained on in that order. That sentence is then not scored.
	Unseen bool
	// Draws is how many lessons each change yields. The lists with several are too
	// short to set half aside for tuning.
	Draws int
}

// The kinds that reports single out.
const (
	exactFive     = "five exact"
	looseFive     = "five loose"
	reorderedFive = "five reordered"
	papersOwn     = "the paper's own"
	people        = "one by a person"
)

func kinds() []kind {
	synonyms := []string{"synonyms", "phrases"}
	return []kind{
		{Name: "one exact", Lists: synonyms, Pairs: 1, Draws: 1},
		{Name: exactFive, Lists: synonyms, Pairs: 5, Draws: 1},
		{Name: "one loose", Lists: synonyms, Pairs: 1, Loose: true, Draws: 1},
		{Name: looseFive, Lists: synonyms, Pairs: 5, Loose: true, Draws: 1},
		{Name: "one loose, unseen", Lists: synonyms, Pairs: 1, Loose: true, Unseen: true, Draws: 1},
		{Name: "one reordered", Lists: []string{"reorderings"}, Pairs: 1, Draws: 3},
		{Name: reorderedFive, Lists: []string{"reorderings"}, Pairs: 5, Draws: 3},
		{Name: "one of known words", Lists: []string{"known-phrases"}, Pairs: 1, Draws: 3},
		{Name: "five of known words", Lists: []string{"known-phrases"}, Pairs: 5, Draws: 3},
		{Name: "five loose of known words", Lists: []string{"known-phrases"}, Pairs: 5, Loose: true, Draws: 3},
	}
}

// A trial is a lesson and the sentences that test it.
type trial struct {
	name  string
	pairs []data.Pair
	// reworded is scored after the lesson, and original, the reference, without it.
	reworded, original []data.Example
}

// A change rewords the sentences that hold some wording.
type change struct {
	name  string
	apply func(sentence string) string
}

// changes returns a kind's half of the lists: every second line is for tuning.
func (k kind) changes(set string, tuning bool) ([]change, error) {
	var changes []change
	for _, list := range k.Lists {
		content, err := lists.ReadFile("lists/" + set + "/" + list + ".tsv")
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(strings.TrimSpace(string(content)), "\n") {
			known, novel, _ := strings.Cut(line, "\t")
			c := change{known + " → " + novel, func(s string) string { return substitute(s, known, novel) }}
			if list == "reorderings" {
				pattern := regexp.MustCompile(known)
				c.apply = func(s string) string { return strings.Join(strings.Fields(pattern.ReplaceAllString(s, novel)), " ") }
			}
			if tuning == (i%2 == 0) || (k.Draws > 1 || k.Name == papersOwn) && !tuning {
				changes = append(changes, c)
			}
		}
	}
	return changes, nil
}

// substitute replaces whole words. Doubled spaces let neighbouring places both match.
func substitute(sentence, old, replacement string) string {
	spread := func(s string) string { return " " + strings.ReplaceAll(s, " ", "  ") + " " }
	return strings.Join(strings.Fields(strings.ReplaceAll(spread(sentence), spread(old), spread(replacement))), " ")
}

// A corpus is a data set, with its training sentences grouped by form.
type corpus struct {
	name        string
	train, test []data.Example
	pipeline    *pipeline.Pipeline
	keys        map[string]string   // by form
	sentences   map[string][]string // the different ones, by key
}

func newCorpus(name string, train, test []data.Example, p *pipeline.Pipeline) *corpus {
	c := &corpus{name, train, test, p, map[string]string{}, map[string][]string{}}
	for _, e := range train {
		if key := c.key(e.Form); !slices.Contains(c.sentences[key], e.Sentence) {
			c.sentences[key] = append(c.sentences[key], e.Sentence)
		}
	}
	return c
}

// key is the same for forms that count as equal.
func (c *corpus) key(form string) string {
	key, done := c.keys[form]
	if !done {
		symbols, _ := c.pipeline.Tokens(form) // a malformed one has the empty key, as no gold form does
		key = strings.Join(c.pipeline.Canonical(symbols), " ")
		c.keys[form] = key
	}
	return key
}

func seeded(parts ...any) *rand.Rand {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, parts...)
	return rand.New(rand.NewPCG(hash.Sum64(), 0))
}

func shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// trials returns a kind's lessons in a random order, so that the first few are a
// sample. A user knows which sentences work, so known sides are those that do.
func (c *corpus) trials(k kind, tuning bool, seed uint64, works func(sentence, form string) bool) ([]trial, error) {
	changes, err := k.changes(c.name, tuning)
	var trials []trial
	for draw := range k.Draws {
		for _, change := range shuffled(seeded(seed), changes) {
			if t := c.trial(k, change, seeded(seed, draw, change.name), works); len(t.pairs) > 0 && len(t.reworded) > 0 {
				trials = append(trials, t)
			}
		}
	}
	return trials, err
}

func (c *corpus) trial(k kind, change change, random *rand.Rand, works func(sentence, form string) bool) trial {
	t, sources := trial{name: change.name}, c.train
	if k.Unseen {
		sources = c.test
	}
	taught := func(sentence string) bool {
		return slices.ContainsFunc(t.pairs, func(p data.Pair) bool { return p.New == sentence })
	}
	for _, e := range shuffled(random, sources) {
		reworded := change.apply(e.Sentence)
		if reworded == e.Sentence || taught(reworded) {
			continue
		}
		knowns := []string{e.Sentence}
		if k.Loose {
			group := c.sentences[c.key(e.Form)]
			if k.Unseen && slices.Contains(group, e.Sentence) {
				continue
			}
			knowns = slices.DeleteFunc(shuffled(random, group), func(s string) bool { return s == e.Sentence })
		}
		if i := slices.IndexFunc(knowns, func(s string) bool { return works(s, e.Form) }); i >= 0 {
			if t.pairs = append(t.pairs, data.Pair{New: reworded, Known: knowns[i]}); len(t.pairs) == k.Pairs {
				break
			}
		}
	}
	for _, e := range c.test {
		if reworded := change.apply(e.Sentence); reworded != e.Sentence && (!k.Unseen || !taught(reworded)) {
			t.original, t.reworded = append(t.original, e), append(t.reworded, data.Example{Sentence: reworded, Form: e.Form})
		}
	}
	return t
}

// failures returns a lesson for each test sentence that fails, with a training
// sentence of the same form. All other failing sentences test it.
func (c *corpus) failures(seed uint64, works func(sentence, form string) bool) (trials []trial) {
	failing := shuffled(seeded(seed), slices.DeleteFunc(slices.Clone(c.test), func(e data.Example) bool { return works(e.Sentence, e.Form) }))
	for _, e := range failing {
		knowns := shuffled(seeded(seed, e.Sentence), c.sentences[c.key(e.Form)])
		if i := slices.IndexFunc(knowns, func(s string) bool { return works(s, e.Form) }); i >= 0 {
			others := slices.DeleteFunc(slices.Clone(failing), func(o data.Example) bool { return o.Sentence == e.Sentence })
			trials = append(trials, trial{e.Sentence, []data.Pair{{New: e.Sentence, Known: knowns[i]}}, others, others})
		}
	}
	return trials
}

package pipeline_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/testkit"
)

// dataSet is one of the public data sets, as published.
type dataSet struct {
	name, train, test, lexicon string
	options                    data.ReadOptions
}

func folder(name string) dataSet {
	return dataSet{name: name, train: name + "/train.tsv", test: name + "/test.tsv"}
}

func raw(name string) dataSet {
	set := folder(name + "/raw")
	set.lexicon = name + "/raw/lexicon.tsv"
	return set
}

func top(language string) dataSet {
	return dataSet{name: "top-" + language, train: "extra/top/train.tsv", test: "extra/top/validation.tsv",
		options: data.ReadOptions{SentenceColumn: language + "_query", FormColumn: language + "_parse"}}
}

func nlmaps(language string) dataSet {
	return dataSet{name: "nlmaps-" + language, train: "extra/nlmaps/nlmaps.train." + language, test: "extra/nlmaps/nlmaps.test." + language}
}

func (set dataSet) read(t testing.TB, name string) []data.Example {
	t.Helper()
	path, options := testkit.Path(t, name), set.options
	if strings.Contains(name, "nlmaps") {
		options.FormsFile = path[:len(path)-len("en")] + "mrl"
	}
	return must(data.ReadExamples(path, options))(t)
}

func (set dataSet) pipelineOptions(t testing.TB) (o pipeline.Options) {
	t.Helper()
	if set.lexicon != "" {
		o.Lexicon = must(data.ReadLexicon(testkit.Path(t, set.lexicon)))(t)
	}
	return o
}

// learn returns the set's pipeline as a saved model would have it.
func (set dataSet) learn(t testing.TB) *pipeline.Pipeline {
	t.Helper()
	return reload(t, must(pipeline.Learn(set.read(t, set.train), set.pipelineOptions(t)))(t))
}

func reload(t testing.TB, p *pipeline.Pipeline) *pipeline.Pipeline {
	t.Helper()
	loaded := new(pipeline.Pipeline)
	if err := json.Unmarshal(must(json.Marshal(p))(t), loaded); err != nil {
		t.Fatal(err)
	}
	return loaded
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestBenchmarksPassThroughTokenForToken(t *testing.T) {
	for _, set := range []dataSet{folder("geo"), folder("atis"), folder("jobs")} {
		p := set.learn(t)
		for _, e := range slices.Concat(set.read(t, set.train), set.read(t, set.test)) {
			instance := must(p.Prepare(e))(t)
			// One line of JOBS has a full stop left in it.
			if words := strings.Join(instance.Words, " "); words != strings.ReplaceAll(e.Sentence, " . ", " ") {
				t.Errorf("%q became %q", e.Sentence, words)
			}
			if symbols := strings.Join(instance.Symbols, " "); set.name != "jobs" && symbols != e.Form {
				t.Errorf("%q became %q", e.Form, symbols)
			}
			if form := p.Write(instance.Symbols, nil, instance.Sentence); form != e.Form {
				t.Errorf("%q was written %q", e.Form, form)
			}
		}
	}
}

// Read must pick the gold reading in examples that the prior has not seen. With
// -v this prints the figures of docs/data.md.
func TestReadingsOfHeldOutExamples(t *testing.T) {
	const folds = 4
	for _, set := range []dataSet{raw("geo"), raw("atis"), raw("jobs")} {
		examples, options := set.read(t, set.train), set.pipelineOptions(t)
		var first, anywhere, readings float64
		for fold := range folds {
			var train, heldOut []data.Example
			for i, e := range examples {
				if i%folds == fold {
					heldOut = append(heldOut, e)
				} else {
					train = append(train, e)
				}
			}
			p := must(pipeline.Learn(train, options))(t)
			for _, instance := range must(p.PrepareAll(heldOut))(t) {
				all := must(p.Read(instance.Text))(t)
				rank := slices.IndexFunc(all, func(s pipeline.Sentence) bool { return slices.Equal(s.Arguments, instance.Arguments) })
				if rank == 0 {
					first++
				}
				if rank >= 0 {
					anywhere++
				}
				readings += float64(len(all))
			}
		}
		n := float64(len(examples))
		t.Logf("%s: first reading %.2f%%, any reading %.2f%%, %.2f readings", set.name, 100*first/n, 100*anywhere/n, readings/n)
		if first/n < 0.99 || readings/n > 1.3 {
			t.Errorf("%s: want the first reading right for 99%%, and at most 1.3 readings", set.name)
		}
	}
}

// With -v this prints the figures of docs/data.md.
func TestEveryLineOfEveryDataSetComesBack(t *testing.T) {
	unaided := folder("geo/raw")
	unaided.name += " with no lexicon"
	for _, set := range []dataSet{
		raw("geo"), raw("atis"), raw("jobs"), unaided, top("en"), top("cs"), nlmaps("en"), nlmaps("de"),
		folder("extra/geoquery-funql-en"), folder("extra/geoquery-funql-de"), folder("extra/geoquery-funql-zh"),
		folder("extra/overnight-calendar"), folder("extra/overnight-publications"), folder("extra/overnight-restaurants"),
	} {
		t.Run(set.name, func(t *testing.T) {
			p := set.learn(t)
			for _, file := range []string{set.train, set.test} {
				examples := set.read(t, file)
				verbatim := 0
				for _, e := range examples {
					instance := must(p.Prepare(e))(t)
					if form := p.Write(instance.Symbols, nil, instance.Sentence); form == e.Form {
						verbatim++
					} else if !p.Same(form, e.Form) || p.Echo == nil {
						t.Errorf("line %d: %s was written %s", e.Line, e.Form, form)
					}
				}
				t.Logf("%s: %d of %d come back character for character", file, verbatim, len(examples))
			}
		})
	}
}

package accuracy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/purport/purport/bench/internal/geoquery"
	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/bench/internal/table"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/training/recipe"
	"github.com/purport/purport/train"
)

const answerSeeds = 3

// answerSystems are the floating parser and the two decoders of the default preset.
var answerSystems = []string{"floating", "seq", "tree"}

// An AnswerResult is one run on GEO's real sentences, scored by its answers.
type AnswerResult struct {
	System string `json:"system"`
	geoquery.Result
}

// rawGeo is GEO before stemming and argument replacement.
type rawGeo struct {
	db          *geoquery.Database
	train, test []data.Example
	lexicon     *data.Lexicon
	digest      string
}

func readRawGeo(dir string) (g rawGeo, err error) {
	var paths []string
	for _, name := range []string{"geobase.pl", "raw/train.tsv", "raw/test.tsv", "raw/lexicon.tsv"} {
		paths = append(paths, filepath.Join(dir, "geo", name))
	}
	if g.digest, err = sweep.Digest(paths...); err != nil {
		return g, err
	}
	var errs [4]error
	g.db, errs[0] = geoquery.Load(paths[0])
	g.train, errs[1] = data.ReadExamples(paths[1], data.ReadOptions{})
	g.test, errs[2] = data.ReadExamples(paths[2], data.ReadOptions{})
	g.lexicon, errs[3] = data.ReadLexicon(paths[3])
	return g, errors.Join(errs[:]...)
}

func (o Options) planAnswers() (runs []sweep.Run[AnswerResult], err error) {
	var g rawGeo
	for _, system := range answerSystems {
		for seed := uint64(1); seed <= answerSeeds; seed++ {
			key := fmt.Sprint("geo answers ", system, " ", seed)
			if o.Quick || o.Only != nil && !o.Only.MatchString(key) {
				continue
			}
			if g.db == nil {
				if g, err = readRawGeo(o.Data); errors.Is(err, fs.ErrNotExist) {
					o.Log("skipping the comparison by answers: %v", err)
					return nil, nil
				} else if err != nil {
					return nil, err
				}
			}
			runs = append(runs, g.run(key, system, seed))
		}
	}
	return runs, nil
}

func (g rawGeo) run(key, system string, seed uint64) sweep.Run[AnswerResult] {
	settings := []any{g.digest}
	if system != "floating" {
		planned, _ := recipe.New("", recipe.Data{Examples: len(g.train)}, system == "tree")
		settings = append(settings, planned)
	}
	return sweep.Run[AnswerResult]{Key: key, Settings: settings, Do: func(ctx context.Context) (r AnswerResult, err error) {
		r.System = system
		if test := g.db.Questions(g.test); system == "floating" {
			r.Result, err = g.db.Floating(ctx, g.db.Questions(g.train), test, seed)
		} else {
			r.Result, err = g.neural(ctx, train.Options{Decoder: system, Lexicon: g.lexicon, Seed: seed, Threads: 1}, test)
		}
		return r, err
	}}
}

// neural trains on the logical forms, and executes the forms that it predicts.
func (g rawGeo) neural(ctx context.Context, o train.Options, test []geoquery.Question) (geoquery.Result, error) {
	began := time.Now()
	m, _, err := train.Train(ctx, g.train, o)
	if err != nil {
		return geoquery.Result{}, err
	}
	defer m.Close()
	return geoquery.Score(test, time.Since(began), func(q geoquery.Question) (credit float64, _ bool, err error) {
		parsed, err := m.Parse(q.Sentence)
		if answer, failure := g.db.Execute(parsed.Form); failure == nil && slices.Equal(answer, q.Answer) {
			credit = 1
		}
		return credit, false, err
	})
}

// answersTable is empty if no such run was asked for.
func (r *Report) answersTable() string {
	t := table.New("Parser", "Learns from", "Right answers, %", "Training, s", "Parse and execute, median ms")
	for _, system := range answerSystems {
		var accuracy, training, parsing []float64
		for _, a := range r.Answers {
			if a.System == system {
				accuracy, training, parsing = append(accuracy, a.Accuracy), append(training, a.TrainSeconds), append(parsing, a.ParseMilliseconds)
			}
		}
		supervision := "forms and a lexicon"
		if system == "floating" {
			supervision = "answers"
		}
		if len(accuracy) > 0 {
			t.Add(system, supervision, fmt.Sprintf("%s (%d)", stats.Summarize(accuracy).Percent(), len(accuracy)),
				fmt.Sprintf("%.1f", stats.Median(training)), fmt.Sprintf("%.2f", stats.Median(parsing)))
		}
	}
	return t.Under("GEO's real test questions by their answers, over seeds (runs), on one thread:")
}

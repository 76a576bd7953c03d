package geoquery

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/floating/chart"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/learn"
)

// The floating parser's settings are a point of the published grid, untuned.
const (
	beam   = 200
	passes = 3
	rate   = 0.1
	l1     = 0.001
)

// Question is a sentence with the answer of its gold form.
type Question struct {
	Sentence string
	Answer   Answer
}

// Questions executes the gold forms, and leaves out those that fail.
func (db *Database) Questions(examples []data.Example) []Question {
	var questions []Question
	for _, e := range examples {
		if answer, err := db.Execute(e.Form); err == nil {
			questions = append(questions, Question{e.Sentence, answer})
		}
	}
	return questions
}

// Result is how a parser fares on questions.
type Result struct {
	Accuracy          float64 `json:"accuracy"`        // of its answers, from 0 to 1
	Oracle            float64 `json:"oracle,omitzero"` // the share with a correct candidate
	TrainSeconds      float64 `json:"train_seconds"`
	ParseMilliseconds float64 `json:"parse_milliseconds"` // the median
}

// Score times a trained parser on each question. The parser returns its credit,
// from 0 to 1, and, if it knows, whether any of its candidates was correct.
func Score(test []Question, training time.Duration, parser func(Question) (credit float64, reachable bool, err error)) (Result, error) {
	var credits, oracle float64
	var times []float64
	for _, q := range test {
		start := time.Now()
		credit, reachable, err := parser(q)
		if err != nil {
			return Result{}, err
		}
		times = append(times, 1000*time.Since(start).Seconds())
		if credits += credit; reachable {
			oracle++
		}
	}
	n := float64(max(1, len(test)))
	return Result{credits / n, oracle / n, training.Seconds(), stats.Median(times)}, nil
}

// Floating trains the published chart parser on answers alone, with no logical
// forms and no lexicon, and scores it. It uses one thread.
func (db *Database) Floating(ctx context.Context, train, test []Question, seed uint64) (Result, error) {
	start := time.Now()
	graph, v := db.graph(), learn.NewVocabulary()
	prepare := func(q Question) learn.Problem {
		return chart.Question(english.Tokenize(q.Sentence), graph, isAnswer(q.Answer), v, chart.Options{Beam: beam})
	}
	var problems []learn.Problem
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(train)) {
		problems = append(problems, prepare(train[i]))
	}
	weights, err := learn.Train(ctx, learn.Step{Problems: problems, Passes: passes, Settings: learn.Settings{Rate: rate, L1: l1}})
	if err != nil {
		return Result{}, err
	}
	return Score(test, time.Since(start), func(q Question) (credit float64, reachable bool, _ error) {
		prepare(q).Search(weights, func(r learn.Ranking) { credit, reachable = r.Credit(), r.Reachable() })
		return credit, reachable, nil
	})
}

package geoquery

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/floating/chart"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/learn"
	"github.com/purport/purport/internal/stats"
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
	result := Result{TrainSeconds: time.Since(start).Seconds()}
	var all learn.Evaluation
	var times []float64
	for _, q := range test {
		start := time.Now()
		one := learn.Evaluate([]learn.Problem{prepare(q)}, weights)
		times = append(times, 1000*time.Since(start).Seconds())
		all = learn.Evaluation{Credits: slices.Concat(all.Credits, one.Credits), Reachable: all.Reachable + one.Reachable}
	}
	result.Accuracy, result.Oracle, result.ParseMilliseconds = all.Accuracy(), all.Oracle(), stats.Median(times)
	return result, nil
}

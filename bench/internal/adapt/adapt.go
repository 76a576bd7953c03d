// Package adapt is the retraining experiment of Ray, Shen and Jin, "Fast Domain
// Adaptation of Semantic Parsers via Paraphrase Attention", with harder lessons
// beside theirs and a count of what each method breaks.
package adapt

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/internal/lesson/tune"
)

// Options says what to run.
type Options struct {
	// Data holds geo, atis and, if they are to be run, the Overnight sets.
	Data string
	// Vectors is a file of vectors of stems, for the paper's models and their new
	// words. It defaults to vectors/glove-100d-stems.txt.gz in Data, if that exists.
	Vectors string
	// Quick runs GEO alone, with few lessons for the methods that train.
	Quick bool
	// Paper runs the paper's own experiment at its size, and nothing else.
	Paper bool
	// Tuning uses the half of the lists that settings are chosen on.
	Tuning bool
	// Only, if set, keeps the runs whose key holds all of its words.
	Only string
	// Lessons is how many of each kind the methods that train are given. Zero means
	// a number that suits the data set.
	Lessons int
	Seed    uint64
	// Device is "cpu" or "cuda".
	Device string
	// Sweep's folder also gets the base models and the plots. Its workers train those
	// models: lessons are always timed on one core.
	Sweep sweep.Options
}

// A Result is one method on one kind of lesson.
type Result struct {
	Base
	Kind     string    `json:"kind"`
	Method   string    `json:"method"`
	Outcomes []Outcome `json:"outcomes"`
}

// inARow is the kind in which one user is taught the lessons of all other kinds, mixed.
const (
	inARow        = "in a row"
	lessonsInARow = 100
)

// A job is all that a Result depends on.
type job struct {
	Base
	Kind     kind
	Method   string
	Training tune.Method
	Lessons  int // at most
	Tuning   bool
	Seed     uint64
	Device   string
	Digest   string
}

func (j job) key() string { return fmt.Sprintf("adapt %v %s %s", j.Base, j.Method, j.Kind.Name) }

type experiment struct {
	Options
	current *subject
}

// Run does the runs that have no saved result. Unless it was given a shard, it then
// draws the plots and returns the report.
func Run(ctx context.Context, o Options) (*Report, error) {
	e := &experiment{Options: o}
	defer e.close()
	e.Device = cmp.Or(e.Device, "cpu")
	if usual := filepath.Join(o.Data, "vectors", "glove-100d-stems.txt.gz"); o.Vectors == "" && exists(usual) {
		e.Vectors = usual
	}
	// One run at a time, since each is timed by the processor time of the whole process.
	o.Sweep.Workers = 1
	runs, err := e.runs()
	if err != nil {
		return nil, err
	}
	byForm, err := e.correctionRuns()
	if err != nil {
		return nil, err
	}
	if len(runs)+len(byForm) == 0 {
		return nil, fmt.Errorf("no run has all the words %q in its name, such as \"geo paper seq auto five loose\"", e.Only)
	}
	report := new(Report)
	if report.Results, err = sweep.Complete(ctx, o.Sweep, runs); err == nil {
		report.Corrections, err = sweep.Complete(ctx, o.Sweep, byForm)
	}
	if err != nil || !o.Sweep.Shard.Whole() {
		return nil, err
	} else if len(runs) == 0 || o.Paper {
		return report, nil
	}
	return report, report.plot(o.Sweep.Dir)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isOvernight(set string) bool { return strings.HasPrefix(set, "overnight-") }

func (e *experiment) bases() []Base {
	if e.Paper {
		return papersBases()
	}
	bases := []Base{{"geo", "default", "seq", false}, {"geo", "paper", "seq", false}, {"geo", "paper", "tree", false}}
	if e.Quick {
		return bases
	}
	bases = append(bases, Base{"atis", "default", "seq", false}, Base{"atis", "paper", "seq", false}, Base{"atis", "paper", "tree", false})
	for _, set := range []string{"overnight-calendar", "overnight-publications", "overnight-restaurants"} {
		if file, _ := e.files(set); exists(file) {
			bases = append(bases, Base{set, "default", "seq", false})
		}
	}
	return bases
}

func (e *experiment) runs() (runs []sweep.Run[Result], err error) {
	for _, b := range e.bases() {
		jobs := slices.DeleteFunc(e.jobs(b), func(j job) bool { return !e.chosen(j.key()) })
		if len(jobs) == 0 {
			continue
		}
		trainFile, testFile := e.files(b.Set)
		if !exists(trainFile) {
			return nil, fmt.Errorf("there is no %s; `purport data fetch %s` downloads it", trainFile, b.Set)
		}
		inputs := []string{trainFile, testFile}
		if b.Preset == "paper" && e.Vectors != "" {
			inputs = append(inputs, e.Vectors)
		}
		digest, err := sweep.Digest(inputs...)
		if err != nil {
			return nil, err
		}
		for _, j := range jobs {
			j.Tuning, j.Seed, j.Device, j.Digest = e.Tuning, e.Seed, e.Device, digest
			runs = append(runs, sweep.Run[Result]{Key: j.key(), Settings: j, Do: func(ctx context.Context) (Result, error) { return e.do(ctx, j) }})
		}
	}
	return runs, nil
}

func (e *experiment) chosen(key string) bool {
	return !slices.ContainsFunc(strings.Fields(e.Only), func(word string) bool { return !strings.Contains(key, word) })
}

// all stands for no limit on the number of lessons.
const all = 1 << 20

// jobs gives the default preset every kind of lesson, for the methods that take
// milliseconds. The paper's models get three kinds, for every method.
func (e *experiment) jobs(b Base) (jobs []job) {
	add := func(k kind, lessons int, methods ...string) {
		for _, method := range methods {
			j := job{Base: b, Kind: k, Method: method, Lessons: lessons}
			if method != auto && method != bareRule {
				j.Training = tune.Named(strings.TrimSuffix(method, "+vectors"))
			}
			if method != encoderVectors || e.Vectors != "" {
				jobs = append(jobs, j)
			}
		}
	}
	if e.Paper {
		// The baseline is tuned from the plain model alone.
		k, lessons := kind{Name: papersOwn, Lists: []string{"synonyms", "phrases", "more-synonyms"}, Pairs: 5, Draws: 1}, cmp.Or(e.Lessons, papersLessons[b.Set])
		if add(k, lessons, e.papersMethod()); b.Plain {
			add(k, lessons, "full")
		}
		return jobs
	}
	if isOvernight(b.Set) {
		add(kind{Name: people}, all, auto, bareRule, "rows")
		return jobs
	}
	for _, k := range kinds() {
		if b.Preset != "paper" {
			add(k, all, auto, bareRule)
		} else if slices.Contains([]string{exactFive, looseFive, reorderedFive}, k.Name) {
			add(k, all, auto, bareRule)
			add(k, e.sample(b), "rows", "encoder", encoderVectors, "full", "decoder")
		}
	}
	if b.Preset != "paper" {
		add(kind{Name: inARow}, lessonsInARow, auto)
	}
	return jobs
}

func (e *experiment) sample(b Base) int {
	switch {
	case e.Lessons > 0:
		return e.Lessons
	case e.Quick || b.Set == "atis":
		return 3
	}
	return 10
}

func (e *experiment) do(ctx context.Context, j job) (Result, error) {
	result := Result{Base: j.Base, Kind: j.Kind.Name, Method: j.Method}
	s, err := e.subject(ctx, j.Base)
	if err != nil {
		return result, err
	}
	trials, err := s.trialsOf(j)
	if err != nil {
		return result, err
	}
	if j.Kind.Name == papersOwn { // so that a part of it is a fair sample
		trials = shuffled(seeded(j.Seed), trials)
	}
	trials = trials[:min(len(trials), j.Lessons)]
	if j.Kind.Name == inARow {
		result.Outcomes, err = s.teachInARow(ctx, trials)
		return result, err
	}
	for _, t := range trials {
		outcome, err := s.measure(ctx, j, t)
		if err != nil {
			return result, fmt.Errorf("%s: %w", t.name, err)
		}
		result.Outcomes = append(result.Outcomes, outcome)
	}
	return result, nil
}

func (s *subject) trialsOf(j job) ([]trial, error) {
	switch j.Kind.Name {
	case people:
		return s.failures(j.Seed, s.works), nil
	case inARow:
		// One half of the lists is too short, and no wording is to be taught twice.
		var mixed []trial
		for _, k := range kinds() {
			for _, tuning := range []bool{false, true} {
				trials, err := s.trials(k, tuning, j.Seed, s.works)
				if err != nil {
					return nil, err
				}
				mixed = append(mixed, trials...)
			}
		}
		seen := map[string]bool{}
		return slices.DeleteFunc(shuffled(seeded(j.Seed), mixed), func(t trial) (repeated bool) {
			repeated, seen[t.name] = seen[t.name], true
			return repeated
		}), nil
	}
	return s.trials(j.Kind, j.Tuning, j.Seed, s.works)
}

package instruct

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/floating"
	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

// split is the train or the test files of all applications.
type split struct {
	examples [][]floating.Example // by application
	digest   string
}

func readSplit(dir, name string, applications []*world.Application) (split, error) {
	var s split
	var paths []string
	for _, app := range applications {
		path := filepath.Join(dir, app.Name, name+".jsonl")
		examples, err := floating.ReadExamples(path, app)
		if err != nil {
			return split{}, err
		}
		s.examples, paths = append(s.examples, examples), append(paths, path)
	}
	var err error
	s.digest, err = sweep.Digest(paths...)
	return s, err
}

// parser prepares one example.
type parser func(tokens []english.Token, caller *kb.Caller, desired [32]byte, v *learn.Vocabulary) learn.Problem

// corpus is a split that one parser has prepared.
type corpus struct {
	byApp [][]learn.Problem
	order map[learn.Problem]int // the number in each example's id
}

func (s split) prepare(p parser, v *learn.Vocabulary) corpus {
	c := corpus{byApp: make([][]learn.Problem, len(s.examples)), order: map[learn.Problem]int{}}
	for app, examples := range s.examples {
		for _, e := range examples {
			problem := p(english.Tokenize(e.Instruction), kb.NewCaller(kb.NewGraph(e.App, e.Initial)), e.Desired.Fingerprint(), v)
			c.byApp[app] = append(c.byApp[app], problem)
			c.order[problem], _ = strconv.Atoi(e.ID[strings.LastIndex(e.ID, "-")+1:])
		}
	}
	return c
}

// of returns the problems of some applications in the order of their ids,
// which interleaves them.
func (c corpus) of(apps ...int) []learn.Problem {
	var problems []learn.Problem
	for _, app := range apps {
		problems = append(problems, c.byApp[app]...)
	}
	slices.SortStableFunc(problems, func(a, b learn.Problem) int { return cmp.Compare(c.order[a], c.order[b]) })
	return problems
}

// without returns an order of applications, less some of them.
func without(order []int, excluded ...int) []int {
	return slices.DeleteFunc(slices.Clone(order), func(app int) bool { return slices.Contains(excluded, app) })
}

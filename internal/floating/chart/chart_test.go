package chart

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/internal/floating/english"
	"github.com/purport/purport/internal/floating/kb"
	"github.com/purport/purport/internal/floating/learn"
)

func sampleProblem(name, instruction string, v *learn.Vocabulary, options Options) *Problem {
	app, _ := apps.Named(name)
	state, _ := apps.Sample(app)
	return Instruction(english.Tokenize(instruction), kb.NewCaller(kb.NewGraph(app, state)), [32]byte{}, v, options)
}

func forms(name, instruction string, options Options) (forms []string) {
	owner := regexp.MustCompile(`[A-Z]\w+\.`)
	sampleProblem(name, instruction, learn.NewVocabulary(), options).Search(&learn.Weights{}, func(r learn.Ranking) {
		for i := range r.Candidates {
			forms = append(forms, owner.ReplaceAllString(r.Read(i).Form, ""))
		}
	})
	return forms
}

func TestGrammarReachesWhatItsSizeLimitAllows(t *testing.T) {
	for _, c := range []struct {
		app, instruction, pattern string
		want                      bool
	}{
		{"list", "2", `remove\(R\[value\]\.2\)`, true},
		{"list", "2 8 13", `remove\(R\[value\]\.\(\d+ ∪ \(\d+ ∪ \d+\)\)\)`, true},
		{"list", "2 8 13 21", `.*∪.*∪.*∪.*`, false},
		{"list", "2", `.*\b2\b.*\b2\b.*`, false}, // a token anchors once
		{"list", "2", `.*R\[value\]\.value.*`, false},
		{"list", "2", `.*next\.next.*|.*next\.ListElement.*`, false},
		{"file", "delete", `removeFiles\(argmax\(File, sizeInBytes\)\)`, true},
		{"file", "delete", `.*argm.*argm.*`, false},
		{"file", "notes archive", `moveFiles\(R\[name\]\."notes", R\[name\]\."Archive"\)`, true},
		{"file", "notes beach archive", `moveFiles\(.*∪.*"Archive"\)`, false},
		{"lighting", "second bedroom", `turnLightOff\(\(R\[floor\]\.2 ∩ R\[roomName\]\."bedroom"\)\)|turnLightOff\(\(R\[roomName\]\."bedroom" ∩ R\[floor\]\.2\)\)`, true},
		{"calendar", "9:00", `.*argmax\(Event, startTime\).*|.*\[startTime\]\.\(<.*`, false},
	} {
		matches := regexp.MustCompile("^(?:" + c.pattern + ")$").MatchString
		if got := slices.ContainsFunc(forms(c.app, c.instruction, Options{Beam: 20_000}), matches); got != c.want {
			t.Errorf("%q reaches %s: %v", c.instruction, c.pattern, got)
		}
	}
}

func TestFilterDropsCallsThatFailOrChangeNothing(t *testing.T) {
	for _, c := range [][3]string{
		{"lighting", "kitchen", `turnLightOn(R[roomName]."kitchen")`},
		{"workforce", "Noor", `fireEmployees(R[name]."Noor")`},
	} {
		for _, unfiltered := range []bool{false, true} {
			if slices.Contains(forms(c[0], c[1], Options{Beam: 200, Unfiltered: unfiltered}), c[2]) != unfiltered {
				t.Errorf("%s, unfiltered %v", c[2], unfiltered)
			}
		}
	}
}

func TestPlainVariantLacksSizesAndDescriptions(t *testing.T) {
	for _, plain := range []bool{false, true} {
		v := learn.NewVocabulary()
		g := sampleProblem("messenger", "silence", v, Options{Beam: 1, Plain: plain}).grammar
		matched := slices.ContainsFunc(g.byName["method:messenger.muteChatGroups"].present, func(f int32) bool {
			return strings.HasPrefix(v.Name(f), "match equal")
		})
		if matched == plain || (len(g.sizes) == 0) != plain {
			t.Errorf("plain %v: matched %v, %d size features", plain, matched, len(g.sizes))
		}
	}
}

func TestCellKeepsTheBest(t *testing.T) {
	var c cell
	c.reset(7)
	for i := range 100 {
		if d := (derivation{score: float64(i * 37 % 100 / 2), hash: uint64(i * 37 % 100)}); c.admits(&d) {
			c.add(&d)
		}
	}
	c.close()
	for i, d := range c.best {
		if len(c.best) != 7 || d.hash != uint64(99-i) {
			t.Fatalf("place %d of %d holds %d", i, len(c.best), d.hash)
		}
	}
}

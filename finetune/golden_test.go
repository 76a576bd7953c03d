package finetune

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
	"github.com/purport/purport/model"
)

var attic, _ = data.NewLexicon(data.Name{Phrase: "attic", Constant: "attic:room"})

// goldenLessons has every field of the format: each kind of rule, a gap in the ids,
// a lesson with a problem, names, vectors and trained weights.
func goldenLessons(t *testing.T, m *model.Model) *Lessons {
	vectors, _ := data.ParseVectors("v.txt", strings.NewReader("halt 1 -2 3\nother 0 1 0\n"), data.VectorOptions{})
	var l *Lessons
	for _, lesson := range []struct {
		Options
		lines []string
	}{
		{Options{}, []string{"zib the hall lights = turn on the hall lights"}},
		{Options{}, []string{"zob the hall lights = zib the hall lights"}},
		{Options{}, []string{"kill the hall lights = turn off the hall lights"}},
		{Options{}, []string{"is anyone in the snug = is anyone in the garage"}},
		{Options{}, []string{"in the hall the fan must go = turn off the fan in the hall", "in the study the lights must go = turn off the lights in the study"}},
		{Options{Lexicon: attic}, []string{"goodnight = turn off the attic lights"}},
		{Options{Method: "full", Vectors: vectors}, []string{"halt the hall fan = turn off the hall fan", "halt the study lights = turn off the study lights"}},
	} {
		var err error
		if l, _, err = Teach(t.Context(), m, l, pairsOf(lesson.lines...), lesson.Options); err != nil {
			t.Fatal(err)
		}
	}
	l, err := l.Forget(t.Context(), m, 1)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestGoldenLessonsOpenWhole(t *testing.T) {
	m, err := model.Load("../model/testdata/v1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	path := testkit.Golden(t, "v1.lessons", func(path string) error { return goldenLessons(t, m).Save(path) })
	stored, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if content, _ := os.ReadFile(path); !bytes.Equal(marshal(t, stored), content) {
		t.Error("saving them again changed them")
	}
	replayed, err := stored.Replay(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	for name, l := range map[string]*Lessons{"as stored": stored, "replayed": replayed} {
		if list := l.List(); len(list) != 6 || list[0].ID != 2 || !strings.Contains(list[0].Problem, `"zib"`) {
			t.Errorf("%s: got %+v", name, list)
		}
		taught, err := l.Apply(m)
		if err != nil {
			t.Fatal(err)
		}
		for sentence, want := range map[string]string{
			"Kill the bathroom lights!":         "(turn_off (lights bathroom:room))",
			"turn on the snug lights":           "(turn_on (lights garage:room))",
			"in the nursery the lights must go": "(turn_off (lights nursery:room))",
			"in the snug the heater must go":    "(turn_off (heater garage:room))",
			"goodnight":                         "(turn_off (lights attic:room))",
			"halt the lounge lights":            "(turn_off (lights lounge:room))",
		} {
			if got, err := taught.ParseWith(sentence, model.Options{Lexicon: attic}); got.Form != want || len(got.UnknownWords) > 0 {
				t.Errorf("%s: got %+v (%v), want %s", name, got, err, want)
			}
		}
	}
}

func TestANewerVersionIsRefused(t *testing.T) {
	path := testkit.File(t, "newer.lessons", string(fileWith("{}", fileVersion+1)))
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), "upgrade purport") {
		t.Errorf("got %v", err)
	}
}

package floating

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func taught(t *testing.T) (lessons Lessons) {
	app, _ := sample(t, "lighting")
	for _, l := range []Lesson{{Words: "douse", Method: "turnLightOn"}, {Words: "Douse", Method: "turnLightOff"}, {Words: "kids' room", Name: "bedroom on floor 2"}} {
		var err error
		if lessons, err = lessons.Teach(app, l); err != nil {
			t.Fatal(err)
		}
	}
	return lessons
}

func TestLessonsTeachAVerbAndANameAndAreTakenBack(t *testing.T) {
	r := request(t, "lighting", "douse the kids' room")
	r.Lessons = taught(t)
	if got := answer(t, Default(), r); got != "turnLightOff({e3})" || len(r.App.Methods[1].Phrases) != 1 {
		t.Errorf("got %s, and the phrases %q", got, r.App.Methods[1].Phrases)
	}
	for _, words := range []string{"douse", "kids' room"} {
		without, found := r, false
		if without.Lessons, found = r.Lessons.Forget(r.App, words); !found || strings.Contains(answer(t, Default(), without), "(") {
			t.Errorf("%q is not forgotten", words)
		}
	}
	for _, l := range []Lesson{{Words: "x"}, {Words: "x", Method: "fly"}, {Words: "?", Name: "hall"}, {Words: "x", Method: "turnLightOn", Name: "hall"}} {
		if _, err := r.Lessons.Teach(r.App, l); err == nil {
			t.Errorf("%+v is taught", l)
		}
	}
}

func TestGoldenLessonsOpenAndDamagedOnesAreRefused(t *testing.T) {
	path := testkit.Golden(t, "v1-lessons.json", taught(t).Save)
	if lessons, err := LoadLessons(path); err != nil || !slices.Equal(lessons, taught(t)) {
		t.Fatal(lessons, err)
	}
	golden, _ := os.ReadFile(path)
	for _, c := range [][3]string{
		{`"version": 1`, `"version": 2`, "upgrade purport"},
		{`"version": 1,`, `"version": 1`, "bad.json:4: "},
		{lessonsFormat, modelFormat, "not a file of"},
		{`"method"`, `"verb"`, "lesson 1: "},
	} {
		if _, err := LoadLessons(testkit.File(t, "bad.json", strings.Replace(string(golden), c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range 50 {
		cut := random.IntN(len(golden) - 2)
		if _, err := LoadLessons(testkit.File(t, "cut.json", string(golden[:cut]))); err == nil {
			t.Errorf("its first %d bytes are accepted", cut)
		}
	}
}

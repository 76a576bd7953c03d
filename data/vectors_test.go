package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/testkit"
)

const glove = "Cities 1 2\ncity 3 4\ncities 5 6\nnew york 0 0\ncafé -0.5 1e-1\n"

func describe(v *data.Vectors, err error) string {
	if err != nil {
		return err.Error()
	}
	all := ""
	for _, word := range []string{"cities", "citi", "city", "new", "new york", "5", "café"} {
		if vector, ok := v.Lookup(word); ok {
			all += fmt.Sprint(word, vector)
		}
	}
	return all
}

func TestVectors(t *testing.T) {
	files := savedVariously(t, glove)
	files["word2vec"] = "5 2\n" + strings.ReplaceAll(glove, "\n", " \n")
	files["tabs"] = strings.ReplaceAll(glove, " ", "\t")
	for name, content := range files {
		if got := describe(data.ParseVectors("x", strings.NewReader(content), data.VectorOptions{})); got != "cities[1 2]city[3 4]café[-0.5 0.1]" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAStemTakesItsMostFrequentWord(t *testing.T) {
	options := data.VectorOptions{Stem: "english"}
	if got := describe(data.ParseVectors("x", strings.NewReader(glove), options)); got != "citi[1 2]café[-0.5 0.1]" {
		t.Errorf("got %s", got)
	}
}

func TestBadVectors(t *testing.T) {
	for content, want := range map[string]string{
		"\n":              "x: the file has no vectors",
		glove + "dog 1\n": `x:6: "dog" has 1 numbers`,
		glove + "a 1 NaN": `x:6: "NaN" is not a finite number`,
		glove + "a 1 0,5": `x:6: "0,5" is not a finite number`,
		"9 2\n" + glove:   "may be cut short",
		"words\n":         "x:1: expected a word and its numbers",
	} {
		_, err := data.ParseVectors("x", strings.NewReader(content), data.VectorOptions{})
		expectError(t, err, want)
	}
}

func TestGloVe(t *testing.T) {
	v, err := data.ReadVectors(testkit.Path(t, "vectors/glove-100d.txt.gz"), data.VectorOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if vector, ok := v.Lookup("River"); !ok || len(vector) != 100 {
		t.Errorf("got %d numbers for river", len(vector))
	}
}

func TestWordsMayBeOrHoldOddSpaces(t *testing.T) {
	for _, word := range []string{"\u0085", "\u00a0", "\u2028", "\u3000", "\v", ".\u00a0.\u00a0.", "new\u00a0york\u0085city"} {
		line := word + " 7 8\n"
		for _, content := range []string{line + glove, glove + line, "7 2\n" + line + "  9 9\n" + glove} {
			if got := describe(data.ParseVectors("x", strings.NewReader(content), data.VectorOptions{})); got != "cities[1 2]city[3 4]café[-0.5 0.1]" {
				t.Errorf("%q: got %s", content, got)
			}
		}
	}
}

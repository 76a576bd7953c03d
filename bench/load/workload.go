package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/model"
)

// A workload makes the nth request of each kind.
type workload struct {
	model     *model.Model
	sentences []string
	pairs     []data.Pair
	client    *servetest.Client

	lessonsPerUser int
}

func newWorkload(modelPath, examplesPath string) (*workload, error) {
	m, err := model.Load(modelPath)
	if err != nil {
		return nil, err
	}
	examples, err := data.ReadExamples(examplesPath, data.ReadOptions{})
	if err != nil {
		return nil, err
	}
	const wantedPairs = 50
	w := &workload{model: m, lessonsPerUser: 2}
	for i, example := range examples {
		w.sentences = append(w.sentences, example.Sentence)
		if len(w.pairs) == wantedPairs {
			continue
		}
		pair := invented(example.Sentence, i)
		if _, _, err := finetune.Teach(context.Background(), m, nil, []data.Pair{pair}, finetune.Options{}); err == nil {
			w.pairs = append(w.pairs, pair)
		}
	}
	if len(w.pairs) == 0 {
		return nil, fmt.Errorf("no lesson can be made of %s; give examples like the model's training data", examplesPath)
	}
	// A file may be sorted by length, which no stream of requests is.
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(w.sentences), func(i, j int) { w.sentences[i], w.sentences[j] = w.sentences[j], w.sentences[i] })
	return w, nil
}

// invented returns the pair that puts the nth invented word in the place of a sentence's first.
func invented(sentence string, n int) data.Pair {
	_, rest, _ := strings.Cut(sentence, " ")
	return data.Pair{New: servetest.Word(n) + " " + rest, Known: sentence}
}

func (w *workload) parseInProcess(n int) error {
	_, err := w.model.Parse(w.sentences[n%len(w.sentences)])
	return err
}

func (w *workload) parse(n int) error {
	body := servetest.JSON(map[string]string{"sentence": w.sentences[n%len(w.sentences)], "user": fmt.Sprint("user", n%users)})
	reply, err := w.client.Do("POST", "/v1/parse", body)
	if err == nil && (reply.Status != http.StatusOK || !strings.Contains(string(reply.Body), `"lessons_status":"current"`)) {
		return fmt.Errorf("status %d: %s", reply.Status, reply.Body)
	}
	return err
}

func (w *workload) teach(prefix string, n int) error {
	_, err := w.client.Teach(fmt.Sprint(prefix, n/w.lessonsPerUser), w.pairs[n%len(w.pairs)])
	return err
}

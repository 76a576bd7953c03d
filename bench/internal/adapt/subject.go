package adapt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/purport/purport/bench/internal/program"
	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// A Base names a model to teach.
type Base struct {
	Set     string `json:"set"`
	Preset  string `json:"preset"`
	Decoder string `json:"decoder"`
	// Plain leaves paraphrase attention out.
	Plain bool `json:"plain,omitempty"`
}

func (b Base) String() string {
	return b.Set + " " + b.Preset + " " + b.Decoder + map[bool]string{true: " plain"}[b.Plain]
}

// A subject is a base model with its data.
type subject struct {
	*corpus
	base    Base
	model   *model.Model
	parser  *parser.Parser
	vectors *data.Vectors
	onCPU   bool
	forms   map[string]string // the untaught model's, by sentence
	right   []data.Example    // the test sentences that it parses correctly
	err     error             // the first failure of a parse
}

func (e *experiment) files(set string) (trainFile, testFile string) {
	folder := filepath.Join(e.Data, set)
	if !exists(folder) && isOvernight(set) {
		folder = filepath.Join(e.Data, "extra", set)
	}
	return filepath.Join(folder, "train.tsv"), filepath.Join(folder, "test.tsv")
}

// subject returns a base model, which stays open until another is asked for.
func (e *experiment) subject(ctx context.Context, b Base) (*subject, error) {
	if e.current != nil && e.current.base == b {
		return e.current, nil
	}
	e.close()
	trainFile, testFile := e.files(b.Set)
	examples, errTrain := data.ReadExamples(trainFile, data.ReadOptions{})
	test, errTest := data.ReadExamples(testFile, data.ReadOptions{})
	if err := errors.Join(errTrain, errTest); err != nil {
		return nil, err
	}
	s := &subject{base: b, forms: map[string]string{}, onCPU: e.Device != "cuda"}
	var err error
	if b.Preset == "paper" && e.Vectors != "" {
		if s.vectors, err = data.ReadVectors(e.Vectors, data.VectorOptions{}); err != nil {
			return nil, err
		}
	}
	if s.model, err = e.baseModel(ctx, b, examples, s.vectors); err != nil {
		return nil, err
	}
	s.parser = parser.Of(s.model)
	s.corpus = newCorpus(b.Set, examples, test, s.parser.Contents().Pipeline)
	for _, example := range test {
		if s.works(example.Sentence, example.Form) {
			s.right = append(s.right, example)
		}
	}
	e.current = s
	return s, errors.Join(s.err, finetune.Prepare(s.model))
}

// baseModel trains a model, unless an earlier run has left it in the output folder.
func (e *experiment) baseModel(ctx context.Context, b Base, examples []data.Example, vectors *data.Vectors) (*model.Model, error) {
	name := fmt.Sprintf("%s-%s-%s-%d", b.Set, b.Preset, b.Decoder, e.Seed)
	if b.Plain {
		name += "-plain"
	}
	if vectors != nil {
		name += "-vectors"
	}
	path := filepath.Join(e.Sweep.Dir, "models", name+".safetensors")
	m, err := model.LoadWith(path, model.LoadOptions{Device: e.Device})
	switch {
	case err == nil && parser.Of(m).Contents().Examples == parser.EncodeExamples(examples):
		return m, nil
	case err == nil:
		m.Close()
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	options := train.Options{Preset: b.Preset, Decoder: b.Decoder, Seed: e.Seed, Vectors: vectors, Device: e.Device, Threads: e.Sweep.Workers}
	if b.Plain {
		options.Pairs = new(0)
	}
	if b.Set == "atis" && b.Preset == "paper" {
		options.Epochs = 30 // of 80: lessons are measured against the model's own accuracy
	}
	if m, _, err = train.Train(ctx, examples, options); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return m, m.Save(path)
}

func (e *experiment) close() {
	if e.current != nil {
		e.current.model.Close()
		e.current = nil
	}
}

// works reports whether the untaught model gives a sentence that form.
func (s *subject) works(sentence, form string) bool {
	return s.key(s.parse(s.parser, sentence)) == s.key(form)
}

// parse spares a view of the base weights the parsing of a wording that was parsed before.
func (s *subject) parse(p *parser.Parser, sentence string) string {
	if p.Contents() != s.parser.Contents() || p.LessonBytes() > 0 {
		return s.parseAfresh(p, sentence)
	}
	reworded, _, err := p.Reword(sentence, nil)
	s.err = errors.Join(s.err, err)
	if _, done := s.forms[reworded]; !done {
		s.forms[reworded] = s.parseAfresh(s.parser, reworded)
	}
	return s.forms[reworded]
}

func (s *subject) parseAfresh(p *parser.Parser, sentence string) string {
	hypotheses, err := p.Parse(sentence, parser.Options{})
	if s.err = errors.Join(s.err, err); len(hypotheses) == 0 {
		return ""
	}
	return hypotheses[0].Form
}

func (s *subject) correct(p *parser.Parser, examples []data.Example) (count int) {
	for _, e := range examples {
		if s.key(s.parse(p, e.Sentence)) == s.key(e.Form) {
			count++
		}
	}
	return count
}

func (s *subject) accuracy(p *parser.Parser, examples []data.Example) float64 {
	return float64(s.correct(p, examples)) / float64(max(len(examples), 1))
}

// broken counts the original test sentences that were right, and are wrong after teaching.
func (s *subject) broken(taught *parser.Parser) int { return len(s.right) - s.correct(taught, s.right) }

// timed returns how many seconds some work takes: of processor time, which other
// programs hardly disturb, or on a GPU by the clock.
func (s *subject) timed(work func()) float64 {
	began := time.Now()
	before, ok := program.ProcessTime()
	work()
	if after, _ := program.ProcessTime(); ok && s.onCPU {
		return (after - before).Seconds()
	}
	return time.Since(began).Seconds()
}

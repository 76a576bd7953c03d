package speed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/encoder"
	"github.com/purport/purport/encoder/pretrained"
	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/transformer"
	"github.com/purport/purport/model"
)

// A machine's speed drifts from second to second, so those who are compared take turns of so
// many sentences.
const turn, batchTurn, turnsInRound = 10, 128, 25

// A contender returns the seconds that it took for some sentences: one by one, or together.
type contender func(sentences []string, together bool) float64

// timed makes a contender of work in this process.
func (s *session) timed(work func(sentences ...string) error) contender {
	return func(sentences []string, together bool) float64 {
		size := 1
		if together {
			size = len(sentences)
		}
		began := time.Now()
		for batch := range slices.Chunk(sentences, size) {
			if s.err == nil {
				s.err = work(batch...)
			}
		}
		return time.Since(began).Seconds()
	}
}

func (s *session) parsing(m *model.Model) contender {
	return s.timed(func(sentences ...string) error {
		_, err := m.Parse(sentences[0])
		return err
	})
}

// embeddingPeer starts a peer, which ends with the context. Without a Python it takes no time.
func (s *session) embeddingPeer(ctx context.Context, name string) contender {
	if s.Python == "" || s.err != nil {
		return func([]string, bool) float64 { return 0 }
	}
	command := exec.CommandContext(ctx, s.Python, filepath.Join(s.scratch, "encoder_peer.py"), name)
	command.Stderr = os.Stderr
	input, errIn := command.StdinPipe()
	output, errOut := command.StdoutPipe()
	if s.err = errors.Join(errIn, errOut, command.Start()); s.err == nil {
		context.AfterFunc(ctx, func() { _ = command.Wait() })
	}
	return func(sentences []string, together bool) float64 {
		if s.err != nil {
			return 0
		}
		seconds, err := ask(input, output, map[string]any{"sentences": sentences, "together": together})
		if err != nil {
			s.err = fmt.Errorf("the peer %s gave no answer (%w); `make bench` installs what it needs", name, err)
		}
		return seconds
	}
}

func ask(input io.Writer, output io.Reader, request any) (seconds float64, err error) {
	if err := json.NewEncoder(input).Encode(request); err != nil {
		return 0, err
	}
	_, err = fmt.Fscanln(output, &seconds)
	return seconds, err
}

// race returns each contender's mean milliseconds for a sentence.
func race(sentences []string, size, turns int, contenders ...contender) []float64 {
	millis := make([]float64, len(contenders))
	for i := range turns {
		first := i * size % (len(sentences) - size + 1)
		for k, c := range contenders {
			millis[k] += 1000 * c(sentences[first:first+size], size > turn) / float64(size*turns)
		}
	}
	return millis
}

// embedding times MiniLM on one thread: alone, and under a parser.
func (s *session) embedding(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	snips, clinc := s.sentences("snips/dev.jsonl"), s.sentences("clinc150/dev.tsv")
	if len(snips) < batchTurn || len(clinc) < turn {
		return s.err
	}
	e, err := pretrained.Open(ctx, "minilm", encoder.Options{Precision: "int8", Threads: 1})
	if err != nil {
		return err
	}
	defer e.Close()
	ours := s.timed(func(sentences ...string) error {
		_, err := e.Embed(ctx, sentences...)
		return err
	})
	var parsers []contender
	for _, file := range []string{"snips/train-70.jsonl", "clinc150/train-10.tsv", "clinc150/train.tsv"} {
		s.Log("training on %s", file)
		if s.run(ctx, s.Program, "train", s.assistantFile(file), "--encoder", "minilm", "-o", s.ourModel()); s.err != nil {
			return s.err
		}
		m, err := model.Load(s.ourModel())
		if err != nil {
			return err
		}
		context.AfterFunc(ctx, m.Close)
		parsers = append(parsers, s.parsing(m))
	}
	work, err := readMiniLM(ctx)
	if err != nil {
		return err
	}
	onnx, torch := s.embeddingPeer(ctx, "onnx"), s.embeddingPeer(ctx, "sentence-transformers")
	race(snips, turn, 1, append(parsers, ours, onnx, torch)...) // to warm them up
	for round := range s.Rounds {
		s.Log("round %d of %d: embedding", round+1, s.Rounds)
		one := race(snips, turn, turnsInRound, ours, onnx, torch, parsers[0], leastTime(work))
		s.report.add("Embedding one sentence", "ONNX Runtime, int8", "ms", one[0], one[1])
		s.report.add("Embedding one sentence", "sentence-transformers", "ms", one[0], one[2])
		batch := race(snips, batchTurn, len(snips)/batchTurn, ours, onnx)
		s.report.add("A sentence in a batch", "ONNX Runtime, int8", "ms", batch[0], batch[1])
		s.report.add("A whole parse of a SNIPS sentence", "ONNX Runtime's embedding alone", "ms", one[3], one[1])
		sizes := race(clinc, turn, 2*turnsInRound, parsers[2], parsers[1])
		s.report.add("A parse with 15,000 examples", "Our own with 1,500", "ms", sizes[0], sizes[1])
		if operations := work(snips[:turn*turnsInRound]) / (turn * turnsInRound); one[4] > 0 {
			s.report.addShare("Embedding one sentence, int8", 1000*operations/one[0], 1000*operations/one[4])
		}
	}
	return s.err
}

// readMiniLM returns a function that counts the operations in the projections of some sentences.
func readMiniLM(ctx context.Context) (func(sentences []string) float64, error) {
	dir, err := miniLMFolder(ctx)
	if err != nil {
		return nil, err
	}
	m, err := transformer.Read(dir)
	return func(sentences []string) (operations float64) {
		for _, sentence := range sentences {
			c := m.Config
			operations += float64(len(m.Tokens(nil, sentence)) * 2 * c.Depth * c.Hidden * (4*c.Hidden + 2*c.Intermediate))
		}
		return operations
	}, err
}

// leastTime is the contender that does nothing but multiply, at the peak of the moment.
func leastTime(work func([]string) float64) contender {
	return func(sentences []string, _ bool) float64 {
		if peak := kernel.Usual().BlockPeak(); peak > 0 {
			return work(sentences) / peak
		}
		return 0
	}
}

func (s *session) assistantFile(name string) string { return filepath.Join(s.Data, "assistant", name) }

// sentences returns none for a file that is not there.
func (s *session) sentences(name string) (sentences []string) {
	examples, err := data.ReadExamples(s.assistantFile(name), data.ReadOptions{})
	if err != nil {
		s.Log("skipping what needs %s: %v", name, err)
	}
	for i := range examples { // files are often sorted by their labels
		sentences = append(sentences, examples[i*7919%len(examples)].Sentence)
	}
	return sentences
}

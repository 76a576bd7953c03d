package server

import (
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/purport/purport/model"
)

// parseOptions is what the single and the batch request share.
type parseOptions struct {
	User          string  `json:"user"`
	NBest         int     `json:"n_best"`
	MinConfidence float64 `json:"min_confidence"`
	Explain       bool    `json:"explain"`
}

// provenance says what made a parse.
type provenance struct {
	Model   string        `json:"model"`
	Lessons lessonsStatus `json:"lessons_status,omitempty"`
}

// A parsed sentence has an error only in a batch.
type parsed struct {
	model.Result
	Error *apiError `json:"error,omitempty"`
}

// A parser parses for one request.
type parser func(sentence string) (parsed, error)

func (s *Server) newParser(r *request, o parseOptions) (parser, provenance, error) {
	m, from := r.model, provenance{Model: r.hash}
	if o.NBest < 0 || o.NBest > maxNBest {
		return nil, from, badRequestf("n_best must be between 0 and %d, not %d", maxNBest, o.NBest)
	}
	if o.MinConfidence < 0 || o.MinConfidence > 1 {
		return nil, from, badRequestf("min_confidence must be between 0 and 1, not %v", o.MinConfidence)
	}
	if o.User != "" {
		if err := checkUser(o.User); err != nil {
			return nil, from, err
		}
		m, from.Lessons = s.modelFor(r.Context(), r.generation, o.User)
	}
	options := model.Options{NBest: o.NBest, MinConfidence: o.MinConfidence, Explain: o.Explain}
	return func(sentence string) (parsed, error) {
		return holding(r.Context(), s.parseThreads, func() (parsed, error) {
			result, err := m.ParseWith(sentence, options)
			if err != nil { // on the CPU, only a sentence's length fails it
				return parsed{result, &apiError{http.StatusRequestEntityTooLarge, "too_large", err.Error()}}, nil
			}
			s.metrics.sentences.Add(1)
			if s.config.LogSentences {
				s.config.Log.Info("parsed", "user", o.User, "sentence", sentence, "form", result.Form, "confidence", result.Confidence)
			}
			return parsed{Result: result}, nil
		})
	}, from, nil
}

func (s *Server) parseOne(r *request) (any, error) {
	var body struct {
		Sentence *string `json:"sentence"`
		parseOptions
	}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if body.Sentence == nil {
		return nil, badRequestf(`the body needs a "sentence"`)
	}
	parse, from, err := s.newParser(r, body.parseOptions)
	if err != nil {
		return nil, err
	}
	one, err := parse(*body.Sentence)
	if one.Error != nil {
		return nil, one.Error
	}
	return struct {
		model.Result
		provenance
	}{one.Result, from}, err
}

func (s *Server) parseBatch(r *request) (any, error) {
	var body struct {
		Sentences []string `json:"sentences"`
		parseOptions
	}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if body.Sentences == nil {
		return nil, badRequestf(`the body needs a list of "sentences"`)
	}
	if len(body.Sentences) > maxBatch {
		return nil, tooLargef("the batch has %d sentences, and the limit is %d; split it", len(body.Sentences), maxBatch)
	}
	parse, from, err := s.newParser(r, body.parseOptions)
	if err != nil {
		return nil, err
	}
	// Each sentence waits its turn for a thread, so a batch holds up nobody for long.
	results := make([]parsed, len(body.Sentences))
	var group errgroup.Group
	group.SetLimit(s.config.Threads)
	for i, sentence := range body.Sentences {
		group.Go(func() (err error) {
			results[i], err = parse(sentence)
			return err
		})
	}
	return struct {
		Results []parsed `json:"results"`
		provenance
	}{results, from}, group.Wait()
}

package server

import (
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/model"
)

// provenance says what made a parse.
type provenance struct {
	Model   string        `json:"model"`
	Lessons lessonsStatus `json:"lessons_status,omitempty"`
}

type parseReply struct {
	model.Result
	provenance
}

// A parsed sentence has an error only in a batch.
type parsed struct {
	model.Result
	Error *apiError `json:"error,omitempty"`
}

// A parseFunc parses for one request.
type parseFunc func(sentence string) (parsed, error)

func (s *Server) newParser(r *request, user string, o model.Options) (parseFunc, provenance, error) {
	if err := checkUser(user); err != nil {
		return nil, provenance{}, err
	}
	m, status := s.modelFor(r.Context(), r, user)
	from := provenance{Model: r.hash}
	if user != everyone {
		from.Lessons = status
	}
	return func(sentence string) (parsed, error) {
		result, err := s.parseOnThread(r.Context(), m, sentence, o)
		if fault, ok := errors.AsType[*apiError](err); ok {
			return parsed{result, fault}, nil
		} else if err != nil {
			return parsed{}, err
		}
		if from.Lessons == lessonsUnavailable {
			distrust(&result, o.MinConfidence)
		}
		if s.config.LogSentences {
			s.config.Log.Info("parsed", "user", user, "sentence", sentence, "form", result.Form, "confidence", result.Confidence)
		}
		return parsed{Result: result}, nil
	}, from, nil
}

// distrust takes all confidence from a parse that lacked its user's lessons, which
// may give any word another meaning.
func distrust(result *model.Result, minConfidence float64) {
	result.Doubts = append(result.Doubts, model.Doubt{Kind: doubt.Ambiguous, Words: []string{}, Message: "your lessons could not be read just now"})
	if result.Confidence = 0; minConfidence > 0 {
		result.Form, result.Calls, result.Missing = "", nil, nil
	}
	for i := range result.Alternatives {
		result.Alternatives[i].Confidence = 0
	}
}

func (s *Server) parseOne(r *request) (any, error) {
	var body parseRequest
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	options, err := body.over(model.Options{})
	if err != nil {
		return nil, err
	}
	parse, from, err := s.newParser(r, body.User, options)
	if err != nil {
		return nil, err
	}
	one, err := parse(*body.Sentence)
	if one.Error != nil {
		return nil, one.Error
	}
	return parseReply{one.Result, from}, err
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
	options, err := body.over(model.Options{})
	if err != nil {
		return nil, err
	}
	parse, from, err := s.newParser(r, body.User, options)
	if err != nil {
		return nil, err
	}
	// Each sentence waits its turn for a thread, so a batch holds up nobody for long.
	results := make([]parsed, len(body.Sentences))
	var group errgroup.Group
	group.SetLimit(crowdPerThread * s.config.Threads)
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

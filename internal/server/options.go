package server

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/model"
)

// parseOptions is what the single and the batch request share.
type parseOptions struct {
	User          string              `json:"user"`
	NBest         int                 `json:"n_best"`
	MinConfidence float64             `json:"min_confidence"`
	Explain       bool                `json:"explain"`
	Now           string              `json:"now"`
	Dates         *model.DateSettings `json:"dates"`
}

// A parseRequest is the body of a single parse.
type parseRequest struct {
	Sentence *string     `json:"sentence"`
	Pending  []data.Call `json:"pending"`
	Asked    []string    `json:"asked"`
	parseOptions
}

// over returns some options with those that the request gives.
func (o parseOptions) over(base model.Options) (_ model.Options, err error) {
	if o.NBest < 0 || o.NBest > maxNBest {
		return base, badRequestf("n_best must be between 0 and %d, not %d", maxNBest, o.NBest)
	}
	if o.MinConfidence < 0 || o.MinConfidence > 1 {
		return base, badRequestf("min_confidence must be between 0 and 1, not %v", o.MinConfidence)
	}
	base.NBest, base.MinConfidence, base.Explain = cmp.Or(o.NBest, base.NBest), cmp.Or(o.MinConfidence, base.MinConfidence), o.Explain || base.Explain
	base.Dates, base.Turn = *cmp.Or(o.Dates, &base.Dates), new(*cmp.Or(base.Turn, new(data.Turn)))
	if o.Now != "" {
		base.Turn.Now, err = dates.ParseNow(o.Now)
	}
	if err = errors.Join(err, base.Dates.Check()); err != nil {
		return base, badRequestf("%v", err)
	}
	return base, nil
}

func (r parseRequest) over(base model.Options) (model.Options, error) {
	if r.Sentence == nil {
		return base, badRequestf(`the body needs a "sentence"`)
	}
	o, err := r.parseOptions.over(base)
	if err == nil {
		o.Turn.Pending, o.Turn.Asked = r.Pending, r.Asked
	}
	return o, err
}

// parseFault words the error of a parse. On the CPU, only its input fails one.
func parseFault(err error) *apiError {
	if errors.Is(err, calls.ErrPending) {
		return &apiError{http.StatusBadRequest, "bad_request", err.Error()}
	}
	return &apiError{http.StatusRequestEntityTooLarge, "too_large", err.Error()}
}

// MaxRequestBytes limits the body of a request.
const MaxRequestBytes = maxBodyBytes

// Answer returns the reply that POST /v1/parse would give to a body, and whether it is no
// error. The options fill in what the body leaves out, and it has no users.
func Answer(m *model.Model, body []byte, base model.Options) (reply any, ok bool) {
	var r parseRequest
	var result model.Result
	err := decodeBody(body, &r)
	if err == nil {
		base, err = r.over(base)
	}
	if err == nil {
		if result, err = m.ParseWith(*r.Sentence, base); err != nil {
			err = parseFault(err)
		}
	}
	if err != nil {
		return struct {
			Error error  `json:"error"`
			Model string `json:"model"`
		}{err, m.Hash()}, false
	}
	return parseReply{result, provenance{Model: m.Hash()}}, true
}

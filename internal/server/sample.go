package server

import (
	"context"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// TrainSample returns a model of the embedded sample, with the sample's lexicon.
func TrainSample(ctx context.Context, o train.Options) (*model.Model, error) {
	examples, err := data.ParseExamples("sample", strings.NewReader(sample.Train), data.ReadOptions{})
	if err != nil {
		return nil, err
	}
	if o.Lexicon, err = data.ParseLexicon("sample", strings.NewReader(sample.Lexicon)); err != nil {
		return nil, err
	}
	m, _, err := train.Train(ctx, examples, o)
	return m, err
}

// Package bench holds every experiment, with its downloads, sweeps, plots and peers.
// `purport bench` runs them.
//
// A report prints as Markdown and encodes as JSON. Under a shard there is none.
package bench

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"github.com/purport/purport/bench/internal/accuracy"
	"github.com/purport/purport/bench/internal/adapt"
	"github.com/purport/purport/bench/internal/assistant"
	"github.com/purport/purport/bench/internal/cascade"
	"github.com/purport/purport/bench/internal/instruct"
	"github.com/purport/purport/bench/internal/speed"
	"github.com/purport/purport/bench/internal/sweep"
	"github.com/purport/purport/bench/internal/transfer"
	"github.com/purport/purport/bench/internal/trust"
)

//go:embed *.py
var peer embed.FS

// Peer returns the peers' Python files.
func Peer() fs.FS { return peer }

// The options of each experiment mirror its command's flags.
//
//nolint:revive // one comment serves all the aliases
type (
	AccuracyOptions   = accuracy.Options
	AdaptOptions      = adapt.Options
	AssistantOptions  = assistant.Options
	CascadeOptions    = cascade.Options
	ConfidenceOptions = trust.Options
	InstructOptions   = instruct.Options
	SpeedOptions      = speed.Options
	TransferOptions   = transfer.Options
	Sweep             = sweep.Options
	Shard             = sweep.Shard
)

// Accuracy scores the paper's models and the presets on GEO, ATIS and JOBS.
func Accuracy(ctx context.Context, o AccuracyOptions) (fmt.Stringer, error) {
	return reported(accuracy.Run(ctx, o))
}

// Adapt compares the ways of teaching.
func Adapt(ctx context.Context, o AdaptOptions) (fmt.Stringer, error) {
	return reported(adapt.Run(ctx, o))
}

// Assistant scores encoders and presets on few examples of real people's wording.
func Assistant(ctx context.Context, o AssistantOptions) (fmt.Stringer, error) {
	return reported(assistant.Run(ctx, o, peer))
}

// Cascade measures how much a server comes to answer itself, as it learns from its fallback.
func Cascade(ctx context.Context, o CascadeOptions) (fmt.Stringer, error) {
	return reported(cascade.Run(ctx, o))
}

// Confidence measures when an assistant would act, rightly and wrongly.
func Confidence(ctx context.Context, o ConfidenceOptions) (fmt.Stringer, error) {
	return reported(trust.Run(ctx, o))
}

// Instruct tunes and scores the floating parsers.
func Instruct(ctx context.Context, o InstructOptions) (fmt.Stringer, error) {
	return reported(instruct.Run(ctx, o))
}

// Speed times training and parsing beside PyTorch.
func Speed(ctx context.Context, o SpeedOptions) (fmt.Stringer, error) {
	return reported(speed.Run(ctx, o, peer))
}

// SpeedParts lists what SpeedOptions.Parts may hold.
func SpeedParts() []string { return slices.Clone(speed.Parts) }

// Transfer scores accuracy and confidence on unprepared data in other notations.
func Transfer(ctx context.Context, o TransferOptions) (fmt.Stringer, error) {
	return reported(transfer.Run(ctx, o, peer))
}

// reported keeps a missing report nil as an interface too.
func reported[R interface {
	comparable
	fmt.Stringer
}](report R, err error) (fmt.Stringer, error) {
	if report == *new(R) {
		return nil, err
	}
	return report, err
}

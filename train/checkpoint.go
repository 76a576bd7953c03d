package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/files/tensorfile"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/parser/network"
	"github.com/purport/purport/internal/training/recipe"
)

// A checkpoint holds the unfinished model as a model file does, so that a run goes
// on with the pipeline and vocabularies that it began with, whatever a later
// release would learn. To that it adds each member's moments, the best weights so
// far if there is a development set, and the metadata entry "state".
const (
	checkpointKind    = "checkpoint"
	checkpointVersion = 2 // the newest; see parser.Contents.Embed
	bestPrefix        = "best."
)

// state is the metadata entry of that name.
type state struct {
	Origin origin `json:"origin"`
	// Recipe is kept whole, since a later release may have other presets.
	Recipe   recipe.Recipe `json:"recipe"`
	Standing standing      `json:"standing"`
	Members  []position    `json:"members"`
}

func (r *run) save() error {
	s := state{Origin: r.origin, Recipe: r.corpus.recipe, Standing: r.standing}
	members := make([]tensorfile.Tensors, len(r.members))
	for i, m := range r.members {
		var err error
		if members[i], err = m.optimiser.State(); err != nil {
			return err
		}
		s.Members = append(s.Members, m.position)
	}
	encoded, err := json.Marshal(s)
	if err != nil {
		return err
	}
	f := r.corpus.contents.WithMembers(members).Embed(checkpointKind)
	f.Metadata["state"] = string(encoded)
	for i, best := range r.best {
		f.Tensors = append(f.Tensors, best.Prefixed(bestPrefix+parser.MemberPrefix(i))...)
	}
	return tensorfile.Save(r.options.Checkpoint, f)
}

// resume takes up the run in the options' checkpoint.
func (r *run) resume(ctx context.Context, examples []data.Example) error {
	o := r.options
	f, err := tensorfile.Load(o.Checkpoint, checkpointKind, checkpointVersion)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no checkpoint %s to resume from; train without --resume", o.Checkpoint)
	} else if err != nil {
		return err
	}
	var s state
	if err := json.Unmarshal([]byte(f.Metadata["state"]), &s); err != nil {
		return r.unusable(err)
	}
	if s.Origin["attention"] != network.AttentionName(o.Attention) {
		return r.otherRun("attention") // its weights cannot even be read
	}
	stored, err := parser.Embedded(f, o.Attention)
	if err == nil {
		err = s.check(len(stored.Members))
	}
	if err != nil {
		return r.unusable(err)
	}

	r.origin = originOf(examples, o, stored.Words.Tokens())
	differences := r.origin.differences(s.Origin)
	if !learnedWith(stored.Pipeline, o.Lexicon) {
		differences = append(differences, "lexicon")
	}
	if len(differences) > 0 {
		return r.otherRun(differences...)
	}

	s.Recipe.Precision = cmp.Or(device.Precision(o.Precision), s.Recipe.Precision)
	if r.corpus, err = resumedCorpus(ctx, examples, s.Recipe, stored.WithMembers(nil), o); err != nil {
		return err
	}
	if err := r.setUp(); err != nil {
		return err
	}
	if err := r.restore(&s, f.Tensors); err != nil {
		return r.unusable(err)
	}
	return nil
}

func (r *run) unusable(cause error) error {
	return fmt.Errorf("%s is not a usable checkpoint: %w; delete it", r.options.Checkpoint, cause)
}

func (r *run) otherRun(differences ...string) error {
	return fmt.Errorf("%s is from a run with other data or settings (%s); repeat that run's command with --resume, or delete it",
		r.options.Checkpoint, strings.Join(differences, ", "))
}

// check takes the number of networks that the file holds.
func (s *state) check(members int) error {
	if members == 0 || len(s.Members) != members || s.Recipe.Members != members || s.Standing.Epoch < 0 ||
		slices.ContainsFunc(s.Members, func(p position) bool { return min(p.Batch, p.Steps) < 0 || p.Examples < p.Batch }) {
		return errors.New("its counts are out of range")
	}
	return checkRecipe(s.Recipe)
}

func (r *run) restore(s *state, tensors tensorfile.Tensors) error {
	r.standing = s.Standing
	for i, m := range r.members {
		m.position, m.optimiser.Steps = s.Members[i], s.Members[i].Steps
		if err := m.optimiser.Restore(tensors, parser.MemberPrefix(i)); err != nil {
			return err
		}
		if r.BestEpoch > 0 {
			best, err := r.corpus.contents.Architecture.Take(tensors, bestPrefix+parser.MemberPrefix(i))
			if err != nil {
				return err
			}
			r.best = append(r.best, best)
		}
	}
	return nil
}

package train

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/tensorfile"
)

const (
	checkpointKind    = "checkpoint"
	checkpointVersion = 1
	bestPrefix        = "best."
)

// checkpoint is the metadata entry "state". The tensors are each member's weights
// and moments, and the best weights so far if there is a development set.
type checkpoint struct {
	Fingerprint string     `json:"fingerprint"`
	Standing    standing   `json:"standing"`
	Members     []position `json:"members"`
}

// fingerprint identifies the data and the recipe of a run. Precision is left out,
// so that a run can move to a device that lacks it.
func fingerprint(examples []data.Example, c *corpus, o Options) string {
	hash := sha256.New()
	for _, set := range [][]data.Example{examples, o.Dev} {
		for _, e := range set {
			_, _ = fmt.Fprintf(hash, "%q%q", e.Sentence, e.Form)
		}
		_, _ = fmt.Fprintln(hash)
	}
	r := c.recipe
	r.Precision = ""
	// These types always encode.
	_ = json.NewEncoder(hash).Encode([]any{r, c.contents.Words.Tokens(), c.contents.Symbols.Tokens()})
	return hex.EncodeToString(hash.Sum(nil))
}

func (r *run) save() error {
	f := &tensorfile.File{Kind: checkpointKind, Version: checkpointVersion}
	state := checkpoint{Fingerprint: r.fingerprint, Standing: r.standing}
	for i, m := range r.members {
		tensors, err := m.optimiser.State()
		if err != nil {
			return err
		}
		f.Tensors = append(f.Tensors, tensors.Prefixed(parser.MemberPrefix(i))...)
		if r.best != nil {
			f.Tensors = append(f.Tensors, r.best[i].Prefixed(bestPrefix+parser.MemberPrefix(i))...)
		}
		state.Members = append(state.Members, m.position)
	}
	encoded, err := json.Marshal(state)
	if err != nil {
		return err
	}
	f.Metadata = map[string]string{"state": string(encoded)}
	return tensorfile.Save(r.options.Checkpoint, f)
}

func (r *run) restore() error {
	path := r.options.Checkpoint
	f, err := tensorfile.Load(path, checkpointKind, checkpointVersion)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no checkpoint %s to resume from; train without --resume", path)
	} else if err != nil {
		return err
	}
	var state checkpoint
	if err = json.Unmarshal([]byte(f.Metadata["state"]), &state); err == nil && state.Fingerprint != r.fingerprint {
		return fmt.Errorf("%s is from a run with other data or settings; repeat that run's command with --resume, or train without it", path)
	}
	if err == nil {
		err = r.adopt(state, f.Tensors)
	}
	if err != nil {
		return fmt.Errorf("%s is not a usable checkpoint: %w; train without --resume", path, err)
	}
	return nil
}

func (r *run) adopt(state checkpoint, tensors []tensorfile.Tensor) error {
	if len(state.Members) != len(r.members) || state.Standing.Epoch < 0 ||
		slices.ContainsFunc(state.Members, func(p position) bool { return p.Batch < 0 || p.Steps < 0 }) {
		return errors.New("its counts are out of range")
	}
	r.standing = state.Standing
	for i, m := range r.members {
		m.position, m.optimiser.Steps = state.Members[i], state.Members[i].Steps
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

package train

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/network"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/recipe"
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
	Fingerprint string `json:"fingerprint"`
	// Recipe is kept whole, so that a run resumes as it began even if a later
	// release has other presets.
	Recipe   recipe.Recipe `json:"recipe"`
	Standing standing      `json:"standing"`
	Members  []position    `json:"members"`

	tensors []tensorfile.Tensor
}

// fingerprint identifies a run's examples and the options that shape it. Device,
// threads and precision may change when it resumes.
func fingerprint(examples []data.Example, o Options) string {
	hash := sha256.New()
	for _, set := range [][]data.Example{examples, o.Dev} {
		for _, e := range set {
			_, _ = fmt.Fprintf(hash, "%q%q", e.Sentence, e.Form)
		}
		_, _ = fmt.Fprintln(hash)
	}
	// These types always encode.
	_ = json.NewEncoder(hash).Encode([]any{
		cmp.Or(o.Preset, "default"), cmp.Or(o.Decoder, "seq"), network.AttentionName(o.Attention), o.Pairs,
		o.Hidden, o.Layers, o.Batch, o.Epochs, o.Members, o.Rate, o.Seed, o.Lexicon.Names(), o.Stem, o.Unordered,
	})
	return hex.EncodeToString(hash.Sum(nil))
}

// checkSize refuses a run whose model or checkpoint could not be saved.
func (r *run) checkSize() error {
	const (
		bytesPerWeight = 4 * 4 // with two moments and the best epoch's copy
		// The examples are escaped once more in the header, and share it with the lexicon.
		mostExamples = tensorfile.MaxHeaderSize * 3 / 4
	)
	c := r.corpus
	if weights := c.recipe.Members * c.contents.Architecture.Parameters(); weights > tensorfile.MaxFileSize/bytesPerWeight {
		return fmt.Errorf("%d million parameters are more than a checkpoint can hold; lower --hidden, --layers or --members", weights/1e6)
	}
	if len(c.contents.Examples) > mostExamples {
		return fmt.Errorf("a model can hold %d MB of examples, and these are %d MB; add --omit-examples", int(mostExamples/1e6), len(c.contents.Examples)/1e6)
	}
	return nil
}

func (r *run) save() error {
	f := &tensorfile.File{Kind: checkpointKind, Version: checkpointVersion}
	state := checkpoint{Fingerprint: r.fingerprint, Recipe: r.corpus.recipe, Standing: r.standing}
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

func loadCheckpoint(path, fingerprint string) (*checkpoint, error) {
	f, err := tensorfile.Load(path, checkpointKind, checkpointVersion)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no checkpoint %s to resume from; train without --resume", path)
	} else if err != nil {
		return nil, err
	}
	saved := &checkpoint{tensors: f.Tensors}
	if err := json.Unmarshal([]byte(f.Metadata["state"]), saved); err != nil {
		return nil, unusable(path, err)
	}
	if saved.Fingerprint != fingerprint {
		return nil, fmt.Errorf("%s is from a run with other data or settings; repeat that run's command with --resume, or delete it", path)
	}
	return saved, nil
}

func unusable(path string, cause error) error {
	return fmt.Errorf("%s is not a usable checkpoint: %w; delete it", path, cause)
}

func (c *checkpoint) restoreRecipe(r *recipe.Recipe) {
	precision := r.Precision
	*r = c.Recipe
	r.Precision = precision
}

func (r *run) restore(saved *checkpoint) error {
	if err := r.adopt(saved); err != nil {
		return unusable(r.options.Checkpoint, err)
	}
	return nil
}

func (r *run) adopt(state *checkpoint) error {
	if len(state.Members) != len(r.members) || state.Standing.Epoch < 0 ||
		slices.ContainsFunc(state.Members, func(p position) bool { return p.Batch < 0 || p.Steps < 0 }) {
		return errors.New("its counts are out of range")
	}
	r.standing = state.Standing
	for i, m := range r.members {
		m.position, m.optimiser.Steps = state.Members[i], state.Members[i].Steps
		if err := m.optimiser.Restore(state.tensors, parser.MemberPrefix(i)); err != nil {
			return err
		}
		if r.BestEpoch > 0 {
			best, err := r.corpus.contents.Architecture.Take(state.tensors, bestPrefix+parser.MemberPrefix(i))
			if err != nil {
				return err
			}
			r.best = append(r.best, best)
		}
	}
	return nil
}

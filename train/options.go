package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/purport/purport/attention"
	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/internal/training/recipe"
)

// Options says how to train. The zero value is the default preset on all cores.
type Options struct {
	// Preset is "default", the best model that trains in seconds; "paper", the
	// published one; or "best". It fills in what the fields below leave zero.
	Preset string
	// Encoder is "lstm", the default, or a pretrained one to put beneath it: "minilm",
	// "mpnet", "multilingual", the id of such a model on the Hugging Face hub, or a
	// folder. Only an encoder that is not in the hub's cache yet needs the network.
	Encoder string
	// Decoder is "seq" or "tree" for a network, "memory", or "both" for the memory and
	// "seq". The default, "auto", chooses from the data; see Report.Decoder.
	Decoder string
	// Attention replaces the published mechanism with your own.
	Attention attention.Mechanism
	// Pairs is the number of paraphrase pairs to mine. A pointer to 0 turns
	// paraphrase attention off.
	Pairs *int
	// Hidden is the width of the states, and Layers the depth of the encoder and of
	// the decoder.
	Hidden, Layers int
	// Batch is the number of examples in a batch, and Epochs that of passes over them.
	Batch, Epochs int
	// Members is the number of networks in the ensemble.
	Members int
	// Rate is the highest learning rate.
	Rate float64
	// Seed decides all that is random. The same seed, data and machine give the
	// same model, on any number of threads. The command's default is 1.
	Seed uint64
	// Precision is that of matrix products, "f32", "bf16" or "int8". By default networks
	// train in bf16, and an encoder is tuned in int8. A processor that lacks one uses f32.
	// Unless it is f32, networks parse in eight bits.
	Precision string
	// Recipe replaces any settings of the preset, last of all, such as "dropout": 0.2.
	// Their names are those under "recipe" in a model file's settings.
	Recipe map[string]any

	// Dev, if given, picks the epoch whose weights are kept, and tunes the confidence.
	Dev []data.Example
	// OffTopic has sentences that fit no form. Those like them get the doubt "off_topic", or no
	// call where forms are tool calls.
	OffTopic []string
	// Tools are those that the forms call; without them, their schemas are inferred. With
	// them, there need be no examples.
	Tools []data.Tool
	// Lexicon lists the names to replace by placeholders.
	Lexicon *data.Lexicon
	// Vectors gives words their first embeddings. With Stem, they must be of stems.
	Vectors *data.Vectors
	// Stem names the language to stem words in, if any.
	Stem string
	// Unordered lists the operators whose children may come in any order. Nil means
	// "and" and "or".
	Unordered []string
	// NoInducedNames keeps training from finding names in the examples where there is
	// no lexicon.
	NoInducedNames bool
	// OmitExamples keeps the training set out of the model. Whoever gets the file can
	// otherwise read it, but teaching and explaining need it.
	OmitExamples bool

	// Device is "cpu", the default, or "cuda".
	Device string
	// Threads is the most cores to use. Zero means all.
	Threads int
	// Checkpoint is a path to save the state of training at, from time to time and
	// when the context ends. The caller removes it once the model is safe.
	Checkpoint string
	// Resume continues from Checkpoint, to the same weights as an unbroken run. The
	// examples and options must be that run's, apart from Device, Threads, Precision,
	// OmitExamples and the callbacks.
	Resume bool
	// Ready, if set, is called before the first network trains, with the size in bytes
	// that the model's file will have, to within a kilobyte. Its error ends the run.
	Ready func(fileSize int64) error
	// Progress, if set, is called after each epoch.
	Progress func(Progress)
	// Downloading, if set, is told how many bytes of an encoder's file have arrived.
	Downloading func(file string, done, total int64)
	// Warn, if set, is told before the first epoch what looks wrong with the data,
	// such as a lexicon that fits none of it, and later of a checkpoint that it cannot save.
	Warn func(string)
}

// Progress describes an epoch that has ended.
type Progress struct {
	Epoch  int     `json:"epoch"` // counted from 1
	Epochs int     `json:"epochs"`
	Loss   float64 `json:"loss"` // the mean for an example
	// DevAccuracy is nil if there is no development set.
	DevAccuracy *float64 `json:"dev_accuracy,omitempty"`
	// Tuning marks the epochs of a pretrained encoder, which come before any network's.
	Tuning bool `json:"tuning,omitempty"`
}

// Limits on a run.
const (
	maxBatch  = 4096
	maxEpochs = 100_000
	maxPairs  = 10_000_000
)

// Check reports options that no data could be trained with.
func (o Options) Check() error {
	switch {
	case !slices.Contains([]string{"", "auto", "seq", "tree", "memory", "both"}, o.Decoder):
		return fmt.Errorf("there is no decoder %q; use auto, seq, tree, memory or both", o.Decoder)
	case o.Decoder == "memory" && o.shapesNetwork():
		return errors.New("the memory has no network to take --hidden, --epochs, --preset paper or the like; leave them out, or use --decoder both")
	case o.Device != "" && o.Device != "cpu" && o.Device != "cuda":
		return fmt.Errorf("there is no device %q; use cpu or cuda", o.Device)
	case o.Resume && o.Checkpoint == "":
		return errors.New("there is no checkpoint to resume from; name one in Options.Checkpoint")
	}
	_, err := o.recipe(recipe.Data{Examples: 1})
	return err
}

// recipe returns the preset's recipe with the options' changes.
func (o Options) recipe(d recipe.Data) (recipe.Recipe, error) {
	r, err := recipe.New(o.Preset, d, o.Decoder == "tree")
	if err != nil {
		return r, err
	}
	o.chooseDecoder(&r, d)
	if o.Hidden != 0 {
		r.Resize(o.Hidden)
	}
	if o.Pairs != nil {
		r.Pairs = *o.Pairs
	}
	r.Layers, r.Batch, r.Epochs = cmp.Or(o.Layers, r.Layers), cmp.Or(o.Batch, r.Batch), cmp.Or(o.Epochs, r.Epochs)
	r.Seed, r.Rate, r.Precision = o.Seed, cmp.Or(float32(o.Rate), r.Rate), cmp.Or(device.Precision(o.Precision), r.Precision)
	if r.TuneEpochs > 0 {
		r.TunePrecision = cmp.Or(device.Precision(o.Precision), r.TunePrecision)
	}
	r.Members = cmp.Or(o.Members, r.Members)
	if err := r.Override(o.Recipe); err != nil {
		return r, err
	}
	return r, checkRecipe(r)
}

func checkRecipe(r recipe.Recipe) error {
	for _, p := range []device.Precision{r.Precision, cmp.Or(r.TunePrecision, r.Precision)} {
		if p != device.Float32 && p != device.BFloat16 && p != device.Int8 {
			return fmt.Errorf("there is no precision %q; use f32, bf16 or int8", p)
		}
	}
	switch a := r.Augmentation; {
	case min(a.Recombine, a.Concatenate, a.Shuffle, a.DropRare, a.DropAny, r.Recall, r.Rerank, float64(min(r.Dropout, r.Smoothing))) < 0,
		max(a.Recombine, a.Concatenate, r.Rerank) > 100, max(r.Dropout, r.Smoothing) >= 1, r.Recall > 1, r.Beam < 1, r.Beam > parser.MaxBeam:
		return errors.New("the recipe's dropout, smoothing, augmentation, beam or reranking is out of range")
	case r.TuneEpochs < 0 || r.TuneEpochs > maxEpochs || r.TuneEpochs > 0 && (r.TuneLayers < 1 || !(r.TuneRate > 0)):
		return errors.New("the recipe's tuning is out of range")
	case r.Batch < 1 || r.Batch > maxBatch:
		return fmt.Errorf("the batch size must be between 1 and %d, not %d", maxBatch, r.Batch)
	case r.Epochs < 1 || r.Epochs > maxEpochs:
		return fmt.Errorf("the number of epochs must be between 1 and %d, not %d", maxEpochs, r.Epochs)
	case r.Members < 1 && !r.Memory || r.Members < 0 || r.Members > parser.MaxMembers:
		return fmt.Errorf("the number of members must be between 1 and %d, not %d", parser.MaxMembers, r.Members)
	case r.Pairs < 0 || r.Pairs > maxPairs:
		return fmt.Errorf("the number of pairs must be between 0 and %d, not %d", maxPairs, r.Pairs)
	case !(r.Rate > 0) || r.Rate-r.Rate != 0:
		return fmt.Errorf("the rate must be a positive number, not %v", r.Rate)
	}
	return architecture(r).Check()
}

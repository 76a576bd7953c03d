package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/files/atomicfile"
	"github.com/purport/purport/internal/language/text"
	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/train"
)

type trainFlags struct {
	dataFlags
	options                                               train.Options
	output, dev, devForms, vectors, vectorsStem, offTopic string
	pairs                                                 int
}

func newTrainCommand() *cobra.Command {
	var f trainFlags
	cmd := withAction(&cobra.Command{
		Use:   "train [FILE] -o MODEL",
		Short: "Train a model from a file of sentences and their logical forms",
		Long: `Train a model from a file of sentences and their logical forms.

The model file holds the training examples, so sharing it shares them; see
--omit-examples. Ctrl-C leaves MODEL.checkpoint, and the same command with
--resume ends at the same weights as an unbroken run.`,
		Example: `  purport train examples.tsv --lexicon names.tsv -o home.safetensors
  purport train intents.csv --encoder minilm -o intents.safetensors
  purport train calls.jsonl --tools tools.json --encoder minilm -o assistant.safetensors`,
		Args: cobra.MaximumNArgs(1),
	}, f.run)
	f.register(cmd)
	flags, o := cmd.Flags(), &f.options
	flags.StringVarP(&f.output, "output", "o", "", "`MODEL` file to write")
	flags.StringVar(&f.dev, "dev", "", "`file` of examples that picks the best epoch")
	flags.StringVar(&f.devForms, "dev-forms", "", "`file` with one form a line, if --dev has one sentence a line")
	flags.StringVar(&f.offTopic, "off-topic", "", "`file` of sentences that fit no form, one a line")
	flags.StringVar(&f.vectors, "vectors", "", "`file` of GloVe or word2vec vectors to start the words from")
	flags.StringVar(&f.vectorsStem, "stem-vectors", "", "stem the vectors' words in this `language`, for sentences that come stemmed")
	flags.StringVar(&o.Preset, "preset", "default", "default, paper or best; the other flags override it")
	flags.StringVar(&o.Decoder, "decoder", "auto", "seq, tree, memory or both; auto chooses from the examples")
	flags.StringVar(&o.Encoder, "encoder", "lstm", "lstm, or a pretrained one: minilm, mpnet, multilingual, or the `NAME` of a hub model or a folder")
	flags.IntVar(&f.pairs, "pairs", 0, "paraphrase pairs to mine; 0 turns paraphrase attention off")
	flags.IntVar(&o.Hidden, "hidden", 0, "width of the states")
	flags.IntVar(&o.Layers, "layers", 0, "LSTM layers in the encoder and in the decoder")
	flags.IntVar(&o.Batch, "batch", 0, "examples in a batch")
	flags.IntVar(&o.Epochs, "epochs", 0, "passes over the examples")
	flags.IntVar(&o.Members, "members", 0, "networks in the ensemble")
	flags.Float64Var(&o.Rate, "rate", 0, "highest learning rate")
	flags.Uint64Var(&o.Seed, "seed", 1, "seed of all that is random")
	flags.StringVar(&o.Precision, "precision", "", "f32, bf16 or int8, for matrix products (default bf16 where the processor has it, and int8 to tune an encoder)")
	flags.BoolVar(&o.Resume, "resume", false, "continue from MODEL.checkpoint")
	flags.BoolVar(&o.OmitExamples, "omit-examples", false, "keep the training examples out of the model file")
	registerDevice(cmd, &o.Device)
	requireFlags(cmd, "output")
	return cmd
}

func (f *trainFlags) run(c *call, args []string) (err error) {
	input := strings.Join(args, "")
	if input == "" && f.pipeline.tools == "" {
		return usagef("name a FILE of examples, or --tools")
	}
	if err := f.check(c, input); err != nil {
		return err
	}
	var examples []data.Example
	if input != "" {
		if examples, err = f.file.read(c, input); err != nil {
			return err
		}
	}
	if err := f.readOptions(c, input); err != nil {
		return err
	}
	ctx, interrupt := context.WithCancel(c.Context())
	defer interrupt()
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	f.options.Ready = func(fileSize int64) error {
		// Until now there was nothing to save, and Ctrl-C ended the process at once.
		context.AfterFunc(c.interruptible(), interrupt)
		// From now on the heap is mostly buffers that live for the whole run and hold no
		// pointers, so collecting early costs little and keeps the process near their size.
		debug.SetGCPercent(5)
		return atomicfile.CheckRoom(f.output, fileSize)
	}
	progress, endProgress := c.trainingProgress()
	downloading, endDownload := c.downloadProgress()
	f.options.Progress, f.options.Downloading = progress, downloading
	f.options.Warn = func(warning string) { c.warnf("%s", warning) }
	m, report, err := train.Train(ctx, examples, f.options)
	endDownload()
	endProgress()
	if errors.Is(err, context.Canceled) {
		if _, err := os.Stat(f.options.Checkpoint); err != nil {
			return errors.New("interrupted before any network began; nothing was saved")
		}
		return fmt.Errorf("interrupted; %s holds the state, and the same command with --resume continues", f.options.Checkpoint)
	} else if err != nil {
		return err
	}
	defer m.Close()
	if err := m.Save(f.output); err != nil {
		return err
	}
	_ = os.Remove(f.options.Checkpoint) // usually there is none

	if c.json {
		c.printJSON(report)
		return nil
	}
	f.summarise(c, report)
	return nil
}

// fewExamples is the number below which a pretrained encoder is worth its download.
const fewExamples = 2000

func (f *trainFlags) summarise(c *call, r train.Report) {
	switch {
	case r.Examples == 0:
		c.printf("Learned the tools from their names and descriptions in %.1f s, on the %s.\n", r.Seconds, r.Device)
	case r.Decoder == "memory":
		c.printf("Remembered %d examples in %.1f s, on the %s.\n", r.Examples, r.Seconds, r.Device)
	default:
		c.printf("Trained on %d examples for %d epochs in %.1f s, on the %s.\n", r.Examples, r.Epochs, r.Seconds, r.Device)
	}
	if r.DevAccuracy != nil {
		c.printf("Kept epoch %d, which has %.1f%% of %s right with a beam of 1.\n", r.BestEpoch, 100**r.DevAccuracy, f.dev)
	}
	c.printf("Wrote %s, whose decoder is %s.\n", f.output, map[string]string{
		"seq":    fmt.Sprintf("a sequence network (%d parameters)", r.Parameters),
		"tree":   fmt.Sprintf("a tree network (%d parameters)", r.Parameters),
		"memory": fmt.Sprintf("a memory (%d vectors)", r.Remembered),
		"both":   fmt.Sprintf("both a memory (%d vectors) and a network (%d parameters)", r.Remembered, r.Parameters),
	}[r.Decoder])
	if r.Examples < fewExamples && !c.Flags().Changed("encoder") {
		c.printf("With so few examples, --encoder minilm understands more wordings. It downloads 90 MB once.\n")
	}
}

// check finds what would waste a run, before it starts.
func (f *trainFlags) check(c *call, input string) error {
	for _, name := range []string{"hidden", "layers", "batch", "epochs", "members", "rate"} {
		if flag := c.Flags().Lookup(name); flag.Changed && flag.Value.String() == "0" {
			return usagef("--%s must be above 0", name)
		}
	}
	if f.dev == "" && f.devForms != "" {
		return usagef("--dev-forms needs --dev")
	}
	if f.vectors == "" && f.vectorsStem != "" {
		return usagef("--stem-vectors needs --vectors")
	}
	if _, err := text.Stemmer(f.vectorsStem); err != nil {
		return usagef("--stem-vectors: %w", err)
	}
	if c.Flags().Changed("pairs") {
		f.options.Pairs = &f.pairs
	}
	f.options.Threads, f.options.Checkpoint = c.threads, f.output+".checkpoint"
	if err := f.options.Check(); err != nil {
		return usageError{err}
	}
	if err := refuseOverwrite("-o", f.output, input, f.file.FormsFile, f.dev, f.devForms, f.offTopic, f.vectors, f.pipeline.lexicon, f.pipeline.tools); err != nil {
		return err
	}
	if _, err := os.Stat(f.options.Checkpoint); err == nil && !f.options.Resume {
		return fmt.Errorf("%s holds an unfinished run; add --resume to continue it, or delete it", f.options.Checkpoint)
	}
	if err := atomicfile.Check(f.output); err != nil {
		return err
	}
	return parser.CheckOutput(f.output)
}

// readOptions reads the files that the flags name.
func (f *trainFlags) readOptions(c *call, examples string) error {
	o := &f.options
	prepared, err := f.pipeline.options(examples)
	if err != nil {
		return err
	}
	o.Tools = prepared.Tools
	o.Lexicon, o.Stem, o.Unordered, o.NoInducedNames = prepared.Lexicon, prepared.Stem, prepared.Unordered, prepared.NoInducedNames
	if f.dev != "" {
		if o.Dev, err = f.file.readWith(c, f.dev, f.devForms, "--dev-forms"); err != nil {
			return err
		}
	}
	if f.offTopic != "" {
		if o.OffTopic, err = data.ReadSentences(f.offTopic); err != nil {
			return err
		}
	}
	if f.vectors != "" {
		o.Vectors, err = data.ReadVectors(f.vectors, data.VectorOptions{Stem: cmp.Or(f.vectorsStem, o.Stem)})
	}
	return err
}

// refuseOverwrite reports an output that is one of the command's inputs.
func refuseOverwrite(flag, output string, inputs ...string) error {
	target, err := os.Stat(output)
	for _, input := range inputs {
		if source, sourceErr := os.Stat(input); err == nil && sourceErr == nil && os.SameFile(target, source) {
			return usagef("%s would overwrite the input %s; name another file", flag, input)
		}
	}
	return nil
}

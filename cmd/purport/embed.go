package main

import (
	"context"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/purport/purport/encoder"
	"github.com/purport/purport/encoder/pretrained"
	"github.com/purport/purport/internal/language/pipeline"
	"github.com/purport/purport/internal/threads"
	"github.com/purport/purport/model"
)

func newEmbedCommand() *cobra.Command {
	var name, modelPath string
	var options encoder.Options
	cmd := withAction(&cobra.Command{
		Use:   "embed [SENTENCE...]",
		Short: "Print the vector of each sentence, from a pretrained encoder",
		Long: `Print the vector of each argument, or of each line of standard input, as a JSON
list on a line of its own. The vectors are those of sentence-transformers.

An encoder is downloaded once, into the Hugging Face hub's usual cache.`,
		Example: `  purport embed --precision int8 "dim the kitchen lights"`,
	}, func(c *call, args []string) error {
		if !slices.Contains([]string{"f32", "bf16", "int8"}, options.Precision) {
			return usagef("there is no precision %q; use f32, bf16 or int8", options.Precision)
		}
		if modelPath != "" && c.Flags().Changed("encoder") {
			return usagef("name either --encoder or --model, not both")
		}
		progress, end := c.downloadProgress()
		options.Threads, options.Progress = c.threads, progress
		e, err := openEmbedder(c.Context(), name, modelPath, options)
		end()
		if err != nil {
			return err
		}
		defer e.Close()
		return c.embed(e, args)
	})
	cmd.Flags().StringVar(&name, "encoder", "minilm", "minilm, mpnet, multilingual, or the `NAME` of a hub model or a folder")
	cmd.Flags().StringVarP(&modelPath, "model", "m", "", "use the pretrained encoder inside this `MODEL` file")
	cmd.Flags().StringVar(&options.Precision, "precision", "f32", "f32, bf16 or int8")
	registerDevice(cmd, &options.Device)
	return cmd
}

func openEmbedder(ctx context.Context, name, modelPath string, o encoder.Options) (*encoder.Embedder, error) {
	if modelPath == "" {
		return pretrained.Open(ctx, name, o)
	}
	m, err := model.Load(modelPath)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	return m.Embedder(o)
}

func (c *call) embed(e *encoder.Embedder, args []string) error {
	const linesPerThread = 256
	var readErr error
	sentences := slices.Values(args)
	if len(args) == 0 {
		sentences = inputLines(c.InOrStdin(), pipeline.MaxSentenceBytes, &readErr)
	}
	for batch := range waiting(c.Context(), sentences, linesPerThread*threads.Limit(c.threads)) {
		vectors, err := e.Embed(c.Context(), batch...)
		if err != nil {
			return err
		}
		for _, vector := range vectors {
			c.printJSON(vector)
		}
		if c.failed != nil {
			return c.failed
		}
	}
	if err := c.Context().Err(); err != nil {
		return err
	}
	return readErr
}

// waiting yields the lines that have arrived, up to a limit, as soon as there is one.
func waiting(ctx context.Context, lines iter.Seq[string], limit int) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		queue := make(chan string, limit)
		go func() {
			defer close(queue)
			for line := range lines {
				select {
				case queue <- line:
				case <-ctx.Done():
					return
				}
			}
		}()
		for first := range queue {
			batch := []string{first}
			for len(batch) < limit && len(queue) > 0 {
				batch = append(batch, <-queue)
			}
			if !yield(batch) {
				return
			}
		}
	}
}

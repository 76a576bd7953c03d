package model

import (
	"context"
	"iter"

	"github.com/purport/purport/internal/cores"
)

// aheadPerThread is how many sentences a stream reads beyond the one it waits for.
const aheadPerThread = 16

// ParseAll parses a stream of sentences, several at once. It yields each result as
// soon as it and all before it are ready. A sentence that fails yields its error,
// and the stream goes on. If the context ends, so does the stream, with its error.
//
// The sentences are read on another goroutine. If the loop ends early, that one
// ends when its next sentence arrives.
func (m *Model) ParseAll(ctx context.Context, sentences iter.Seq[string], o Options) iter.Seq2[Result, error] {
	type job struct {
		result Result
		err    error
		done   chan struct{}
	}
	threads := cores.Limit(o.Threads)
	return func(yield func(Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		ordered, running := make(chan *job, aheadPerThread*threads), make(chan struct{}, threads)
		go func() {
			defer close(ordered)
			for sentence := range sentences {
				j := &job{done: make(chan struct{})}
				select {
				case ordered <- j:
				case <-ctx.Done():
					return
				}
				running <- struct{}{}
				go func() {
					if j.err = ctx.Err(); j.err == nil {
						j.result, j.err = m.ParseWith(sentence, o)
					}
					<-running
					close(j.done)
				}()
			}
		}()
		// No parse outlives the loop, so that the model may be closed.
		defer func() {
			cancel()
			for range threads {
				running <- struct{}{}
			}
			for range threads {
				<-running
			}
		}()
		for {
			var j *job // stays nil at the end of the sentences, or of the context
			select {
			case j = <-ordered:
			case <-ctx.Done():
			}
			if j != nil {
				<-j.done
			}
			if err := ctx.Err(); err != nil {
				yield(Result{}, err)
				return
			}
			if j == nil || !yield(j.result, j.err) {
				return
			}
		}
	}
}

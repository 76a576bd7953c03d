package model

import (
	"context"
	"iter"
	"runtime"
)

// aheadPerThread is how many sentences a stream reads beyond the one it waits for.
const aheadPerThread = 16

// ParseAll parses a stream of sentences on the given number of threads, or all
// cores for 0. It yields each result as soon as it and all before it are ready.
// A sentence that fails yields its error, and the stream goes on. If the context
// ends, the stream ends with its error.
//
// The sentences are read on another goroutine. If the loop ends early, that one
// ends when its next sentence arrives.
func (m *Model) ParseAll(ctx context.Context, sentences iter.Seq[string], o Options, threads int) iter.Seq2[Result, error] {
	type job struct {
		result Result
		err    error
		done   chan struct{}
	}
	if cores := runtime.GOMAXPROCS(0); threads <= 0 || threads > cores {
		threads = cores
	}
	return func(yield func(Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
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
		wanted := true
		for j := range ordered {
			<-j.done
			if wanted = yield(j.result, j.err); !wanted {
				break
			}
		}
		if wanted && ctx.Err() != nil {
			yield(Result{}, ctx.Err())
		}
		// No parse outlives the loop, so that the model may be closed.
		cancel()
		for range threads {
			running <- struct{}{}
		}
		for range threads {
			<-running
		}
	}
}

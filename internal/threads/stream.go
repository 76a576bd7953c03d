package threads

import (
	"context"
	"iter"
)

// aheadPerThread is how many items a stream reads beyond the one it waits for.
const aheadPerThread = 16

// Stream maps the items, several at once, and yields each result as soon as it and
// all before it are ready. If the context ends, so does the stream, with its error.
// The items are read on another goroutine.
func Stream[Item, Result any](ctx context.Context, items iter.Seq[Item], threads int, do func(Item) (Result, error)) iter.Seq2[Result, error] {
	type job struct {
		result Result
		err    error
		done   chan struct{}
	}
	threads = Limit(threads)
	return func(yield func(Result, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		ordered, running := make(chan *job, aheadPerThread*threads), make(chan struct{}, threads)
		go func() {
			defer close(ordered)
			for item := range items {
				j := &job{done: make(chan struct{})}
				select {
				case ordered <- j:
				case <-ctx.Done():
					return
				}
				running <- struct{}{}
				go func() {
					if j.err = ctx.Err(); j.err == nil {
						j.result, j.err = do(item)
					}
					<-running
					close(j.done)
				}()
			}
		}()
		// No call outlives the loop, so that what it uses may be closed.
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
			var j *job // stays nil at the end of the items, or of the context
			select {
			case j = <-ordered:
			case <-ctx.Done():
			}
			if j != nil {
				<-j.done
			}
			if err := ctx.Err(); err != nil {
				yield(*new(Result), err)
				return
			}
			if j == nil || !yield(j.result, j.err) {
				return
			}
		}
	}
}

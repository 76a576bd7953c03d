package server

import (
	"context"

	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

// parsesPerThread are under way at once. All but one are paused, in a batch for the encoder.
const parsesPerThread = 6

// parseOnThread parses once there is a thread. Parses that wait together go through a
// pretrained encoder together. It fails with the context's error, or with an *apiError.
func (s *Server) parseOnThread(ctx context.Context, m *model.Model, sentence string, o model.Options) (model.Result, error) {
	pausing := parser.Wrap[model.Model](parser.Of(m).Pausing(s.parseThreads.pause))
	return holding(ctx, s.parses, func() (model.Result, error) {
		return holding(ctx, s.parseThreads, func() (model.Result, error) {
			result, err := pausing.ParseWith(sentence, o)
			if err != nil {
				return result, parseFault(err)
			}
			s.metrics.sentences.Inc()
			return result, nil
		})
	})
}

// pause implements pretrained.Pause for one who holds the semaphore.
func (s semaphore) pause(done <-chan struct{}) {
	s.release()
	if done != nil {
		<-done
	}
	s <- struct{}{}
}

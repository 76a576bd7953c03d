package server

import (
	"context"

	"github.com/purport/purport/internal/parser"
	"github.com/purport/purport/model"
)

// So many parses for each thread are under way at once, most of them paused in a batch for the
// encoder. A batch holds up its first parse, so there are none until a crowd is waiting.
const parsesPerThread, crowdPerThread = 6, 4

// parseOnThread parses once there is a thread. Parses that wait together go through a
// pretrained encoder together. It fails with the context's error, or with an *apiError.
func (s *Server) parseOnThread(ctx context.Context, m *model.Model, sentence string, o model.Options) (model.Result, error) {
	pausing := parser.Wrap[model.Model](parser.Of(m).Pausing(s.pause))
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

// pause implements pretrained.Pause for a parse that has a thread.
func (s *Server) pause(done <-chan struct{}) {
	if done == nil && len(s.parses) < crowdPerThread*cap(s.parseThreads) {
		return
	}
	s.parseThreads.release()
	if done != nil {
		<-done
	}
	s.parseThreads <- struct{}{}
}

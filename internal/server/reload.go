package server

import (
	"context"
	"net/http"
	"os"
	"time"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/model"
)

// idleAfter is how long without a request makes a user too idle to keep a model in
// memory that two reloads have replaced.
const idleAfter = time.Minute

// A generation is a model that is or was in service.
type generation struct {
	model  *model.Model
	hash   string
	number int // counts from 1
}

// install puts a model in service, once it is ready for its first lesson. The one that
// it replaces stays, for the users whose lessons are not yet replayed.
func (s *Server) install(m *model.Model) {
	if err := finetune.Prepare(m); err != nil {
		s.config.Log.Warn("the model may not be able to learn", "error", err)
	}
	g := &generation{model: m, hash: m.Hash(), number: 1}
	if old := s.current.Load(); old != nil {
		g.number = old.number + 1
		s.previous.Store(old)
		s.toolSets.Clear()
		s.cache.removeIf(func(p profile) bool { return !p.reaches(old) && time.Since(p.asOf) > idleAfter })
	}
	s.current.Store(g)
	s.metrics.modelInfo.Reset()
	s.metrics.modelInfo.WithLabelValues(g.hash).Set(1)
}

// ReloadOn loads the model's file again at each signal, until the context ends.
func (s *Server) ReloadOn(ctx context.Context, signals <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			_, _ = s.reload(ctx, s.config.ModelPath) // it logs its failure
		}
	}
}

func (s *Server) reloadOnRequest(r *request) (any, error) {
	g, err := s.reload(r.Context(), s.config.ModelPath)
	if err != nil {
		return nil, err
	}
	r.generation = g
	return s.health(r)
}

// reload switches to the model in a file. Requests under way finish with the old
// model, which stays in service if the file is bad.
func (s *Server) reload(ctx context.Context, path string) (*generation, error) {
	return holding(ctx, s.reloading, func() (*generation, error) {
		if path == "" {
			const message = "the model has no file to reload; start the server with -m"
			s.config.Log.Warn(message)
			return nil, &apiError{http.StatusConflict, "reload_failed", message}
		}
		m, err := model.LoadWith(path, s.config.Loading)
		old := s.current.Load()
		if err != nil {
			s.metrics.failedReloads.Inc()
			s.config.Log.Error("reload failed; the old model stays", "model", old.hash, "error", err)
			return nil, &apiError{http.StatusConflict, "reload_failed", "the old model stays: " + err.Error()}
		}
		if m.Hash() != old.hash {
			s.install(m)
		}
		s.metrics.reloads.Inc()
		s.config.Log.Info("reloaded", "model", m.Hash())
		return s.current.Load(), nil
	})
}

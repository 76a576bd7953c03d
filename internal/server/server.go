// Package server is the HTTP service: one shared model, each user's lessons on top
// of it, and a web page. The store holds all state, so replicas are independent.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/store"
	"github.com/purport/purport/model"
)

// The defaults of Config.
const (
	DefaultMaxLessons = 100
	DefaultQueue      = 1024
	DefaultCacheBytes = 256 << 20
	DefaultTimeout    = 30 * time.Second
)

// Config says how to serve. Zero values mean the defaults.
type Config struct {
	// Token, if not empty, is the bearer token that the API asks for.
	Token string
	// Threads is how many sentences are parsed at once. Half as many lessons are.
	Threads int
	// MaxLessons limits each user's lessons.
	MaxLessons int
	// Queue limits the parse requests under way, and a sixteenth of it the others.
	Queue int
	// CacheBytes limits the memory for users' lessons.
	CacheBytes int
	// Timeout limits the time to read a request, and again to answer it.
	Timeout time.Duration

	Log *slog.Logger
	// LogSentences logs every parse and lesson, with its user and text.
	LogSentences bool
}

// A Server answers the API's requests. It is safe for concurrent use.
type Server struct {
	config  Config
	store   *store.Store
	current atomic.Pointer[generation]
	handler http.Handler
	metrics metrics

	// Each of these bounds the requests under way, running or waiting.
	parseQueue, lessonQueue, replayQueue semaphore
	// Each of these bounds the threads at work.
	parseThreads, teachThreads semaphore
	writers                    userLocks
}

// New returns a server of a model that is on the CPU. The caller closes the store.
func New(m *model.Model, lessons *store.Store, c Config) *Server {
	c.Threads = cmp.Or(c.Threads, runtime.GOMAXPROCS(0))
	c.MaxLessons = cmp.Or(c.MaxLessons, DefaultMaxLessons)
	c.Queue = cmp.Or(c.Queue, DefaultQueue)
	c.CacheBytes = cmp.Or(c.CacheBytes, DefaultCacheBytes)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	s := &Server{
		config: c, store: lessons, writers: newUserLocks(),
		parseQueue:   make(semaphore, c.Queue),
		lessonQueue:  make(semaphore, max(1, c.Queue/16)),
		replayQueue:  make(semaphore, max(1, c.Queue/2)),
		parseThreads: make(semaphore, c.Threads),
		teachThreads: make(semaphore, max(1, c.Threads/2)),
	}
	s.install(m)
	s.handler = s.newMux()
	return s
}

// install puts a model in service, once it is ready for its first lesson.
func (s *Server) install(m *model.Model) {
	if err := finetune.Prepare(m); err != nil {
		s.config.Log.Warn("the model may not be able to learn", "error", err)
	}
	s.current.Store(&generation{model: m, hash: m.Hash(), cache: newCache(s.config.CacheBytes)})
}

// ReloadOn loads the model's file again at each signal, until the context ends.
func (s *Server) ReloadOn(ctx context.Context, signals <-chan os.Signal, path string) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
		}
		if path == "" {
			s.config.Log.Warn("the model has no file to reload")
		} else {
			s.reload(path)
		}
	}
}

// reload switches to the model in a file. Requests under way finish with the old
// model, which stays in service if the file is bad.
func (s *Server) reload(path string) {
	m, err := model.Load(path)
	old := s.current.Load()
	if err != nil {
		s.metrics.failedReloads.Add(1)
		s.config.Log.Error("reload failed; the old model stays", "model", old.hash, "error", err)
		return
	}
	if m.Hash() != old.hash {
		s.install(m)
	}
	s.metrics.reloads.Add(1)
	s.config.Log.Info("reloaded", "model", m.Hash())
}

// ErrNeedsToken is Listen's refusal to open a server without a token to other machines.
var ErrNeedsToken = errors.New("an address that is not loopback needs a bearer token")

// Listen opens an address for Serve. Without a token it must be a loopback address.
func Listen(address, token string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q, which should be HOST:PORT: %w", address, err)
	}
	if token == "" && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("cannot listen on %q: %w", address, ErrNeedsToken)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --addr", err)
	}
	return listener, nil
}

// Serve answers requests until the context ends, and then finishes those under way.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	timeout := s.config.Timeout
	server := &http.Server{
		Handler: s, ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelError),
		MaxHeaderBytes: 32 << 10, ReadHeaderTimeout: min(timeout, 5*time.Second),
		ReadTimeout: timeout, WriteTimeout: 2 * timeout, IdleTimeout: 2 * time.Minute,
	}
	s.config.Log.Info("listening", "url", "http://"+listener.Addr().String(), "model", s.current.Load().hash)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.config.Log.Info("stopping")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.WriteTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		return errors.Join(fmt.Errorf("some requests did not finish: %w", err), server.Close())
	}
	return nil
}

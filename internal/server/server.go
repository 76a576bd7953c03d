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
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/purport/purport/floating"
	"github.com/purport/purport/internal/language/doubt"
	"github.com/purport/purport/internal/server/chat"
	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/model"
)

// The defaults of Config.
const (
	DefaultMaxLessons = 100
	DefaultMaxLearned = 3000
	DefaultCheckShare = 0.02
	DefaultQueue      = 1024
	DefaultCacheBytes = 256 << 20
	DefaultTimeout    = 30 * time.Second
)

// Config says how to serve. Zero values mean the defaults.
type Config struct {
	// ModelPath, if not empty, is the file that a reload reads.
	ModelPath string
	// Loading says how.
	Loading model.LoadOptions
	// Token, if not empty, is the bearer token that the API asks for.
	Token string
	// Threads is how many sentences are parsed at once. Half as many lessons are.
	Threads int
	// MaxLessons limits each user's lessons.
	MaxLessons int
	// Queue limits the parse requests under way, and a sixteenth of it both the users
	// with other requests and each one's requests.
	Queue int
	// CacheBytes limits the memory for users' lessons.
	CacheBytes int
	// Timeout limits the time to read a request, and again to answer it.
	Timeout time.Duration
	// MinConfidence is the least at which a chat request is answered with calls.
	MinConfidence float64
	// Fallback, if not nil, gets the chat requests that are not answered here.
	Fallback *chat.Fallback
	// Learn makes lessons of the fallback's calls, up to MaxLearned for each user and for all. It
	// also has the fallback check CheckShare of the sure answers, for which zero means none.
	Learn      bool
	MaxLearned int
	CheckShare float64
	Instructor Instructor

	Log *slog.Logger
	// LogSentences logs every parse and lesson, with its user and text.
	LogSentences bool
}

// A Server answers the API's requests. It is safe for concurrent use.
type Server struct {
	config  Config
	store   *store.Store
	handler http.Handler
	metrics metrics

	current, previous atomic.Pointer[generation]
	reloading         semaphore
	cache             *cache
	loads             singleflight.Group
	toolSets          *chat.ToolCache
	started           time.Time
	learner           learner

	// Each of these bounds the work under way, running or waiting.
	parseQueue semaphore
	users      activeUsers
	replays    replays
	// Chat requests have their own, so that a slow fallback holds up no parse.
	chatQueue, largeBodies semaphore
	// Each of these bounds the threads at work.
	parseThreads semaphore
	parses       semaphore // that have begun
	teachers     teachers
}

// New returns a server of a model that is on the CPU. The caller closes the store.
func New(m *model.Model, lessons *store.Store, c Config) *Server {
	c.Threads = cmp.Or(c.Threads, runtime.GOMAXPROCS(0))
	c.MaxLessons = cmp.Or(c.MaxLessons, DefaultMaxLessons)
	c.MaxLearned, c.Learn = cmp.Or(c.MaxLearned, DefaultMaxLearned), c.Learn && c.Fallback != nil
	c.Queue = cmp.Or(c.Queue, DefaultQueue)
	c.CacheBytes = cmp.Or(c.CacheBytes, DefaultCacheBytes)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.MinConfidence = cmp.Or(c.MinConfidence, doubt.ActsAt)
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	if c.Instructor.Model == nil {
		c.Instructor.Model = floating.Default()
	}
	s := &Server{
		config: c, store: lessons, cache: newCache(c.CacheBytes), reloading: make(semaphore, 1),
		parseQueue:   make(semaphore, c.Queue),
		users:        activeUsers{queue: make(semaphore, max(1, c.Queue/16)), byName: map[string]*activeUser{}},
		replays:      replays{queue: make(semaphore, max(2, c.Queue)), byUser: map[string]*replay{}},
		parses:       make(semaphore, parsesPerThread*c.Threads),
		parseThreads: make(semaphore, c.Threads),
		teachers:     newTeachers(max(1, c.Threads/2)),
	}
	s.chatQueue, s.largeBodies = make(semaphore, c.Queue), make(semaphore, maxLargeBodies)
	s.toolSets, s.started = chat.NewToolCache(), time.Now()
	s.learner.checks = make(semaphore, maxChecks)
	s.metrics = s.newMetrics()
	s.install(m)
	s.handler = s.newMux()
	return s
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
	settled := make(chan struct{})
	go func() { s.Settle(); close(settled) }()
	select {
	case <-settled:
	case <-time.After(timeout / 6): // what is not learned now is when it is next asked
	}
	return nil
}

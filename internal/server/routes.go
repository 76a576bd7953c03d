package server

import (
	"context"
	"log/slog"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/purport/purport/internal/server/chat"
)

// A route is one operation of the OpenAPI description.
type route struct {
	method, path string
	// queue, if not nil, admits the requests. Those about lessons are admitted by user.
	queue semaphore
	// public routes reveal nothing of users, and need no token.
	public bool
	// status is that of success. The handler returns the body, or nil for none.
	status  int
	handler func(*request) (any, error)
}

// A request's reply names its generation: the one in service when it came, unless its
// user's lessons are on another.
type request struct {
	*http.Request
	*generation
	user string // the one that the path names, or else everyone
	// A relayed reply goes straight to the writer, and is not bound by the server's timeout.
	writer  *statusWriter
	untimed context.Context
}

func (s *Server) routes() []route {
	return []route{
		{"POST", "/v1/parse", s.parseQueue, false, http.StatusOK, s.parseOne},
		{"POST", "/v1/parse/batch", s.parseQueue, false, http.StatusOK, s.parseBatch},
		{"POST", "/v1/instruct", s.parseQueue, false, http.StatusOK, s.instruct},
		{"POST", "/v1/users/{user}/lessons", nil, false, http.StatusCreated, s.teach},
		{"GET", "/v1/users/{user}/lessons", nil, false, http.StatusOK, s.listLessons},
		{"DELETE", "/v1/users/{user}/lessons/{id}", nil, false, http.StatusNoContent, s.forget},
		{"DELETE", "/v1/users/{user}", nil, false, http.StatusNoContent, s.eraseUser},
		{"GET", "/v1/learned", nil, false, http.StatusOK, s.listLessons},
		{"DELETE", "/v1/learned/{id}", nil, false, http.StatusNoContent, s.forget},
		{"DELETE", "/v1/learned", nil, false, http.StatusNoContent, s.eraseUser},
		{"GET", "/v1/overview", s.parseQueue, false, http.StatusOK, s.overview},
		{"POST", completionsPath, s.chatQueue, false, http.StatusOK, s.complete},
		{"GET", modelsPath, s.chatQueue, false, http.StatusOK, s.listModels},
		{"POST", "/v1/reload", s.parseQueue, false, http.StatusOK, s.reloadOnRequest},
		{"GET", "/metrics", nil, false, http.StatusOK, s.exposeMetrics},
		{"GET", "/livez", nil, true, http.StatusOK, s.health},
		{"GET", "/readyz", nil, true, http.StatusOK, s.health},
		{"GET", "/openapi.json", nil, true, http.StatusOK, embedded("openapi.json")},
		{"GET", "/", nil, true, http.StatusOK, embedded("index.html")},
		{"GET", "/assets/{name}", nil, true, http.StatusOK, asset},
	}
}

var errNoRoute = &apiError{http.StatusNotFound, "not_found", "there is nothing at this path; /openapi.json lists the routes"}

func (s *Server) newMux() *http.ServeMux {
	mux, methods := http.NewServeMux(), map[string][]string{}
	for _, r := range s.routes() {
		pattern := r.path
		if pattern == "/" {
			pattern = "/{$}"
		}
		mux.Handle(r.method+" "+pattern, s.handle(r))
		methods[pattern] = append(methods[pattern], r.method)
	}
	// The mux's own refusals would not be JSON.
	for pattern, allowed := range methods {
		allow := strings.Join(allowed, ", ")
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", allow)
			s.refuseAt(pattern, w, s.current.Load(), &apiError{http.StatusMethodNotAllowed, "method_not_allowed", "this path takes " + allow})
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { s.current.Load().refuse(w, errNoRoute) })
	return mux
}

// ServeHTTP answers one request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The mux would redirect /v1/users/ann/../bob, and the client then erase bob.
	if escaped := r.URL.EscapedPath(); escaped != path.Clean(escaped) {
		s.current.Load().refuse(w, errNoRoute)
		return
	}
	s.handler.ServeHTTP(w, r)
}

func (s *Server) handle(route route) http.HandlerFunc {
	name := route.method + " " + route.path
	latencies := s.metrics.latencies.WithLabelValues(name)
	bodyLimit := int64(maxBodyBytes)
	if route.path == completionsPath {
		bodyLimit = chat.MaxBodyBytes
	}
	return func(w http.ResponseWriter, r *http.Request) {
		started, code := time.Now(), ""
		ctx, cancel := context.WithTimeout(r.Context(), s.config.Timeout)
		defer cancel()
		call := &request{r.WithContext(ctx), s.current.Load(), r.PathValue("user"), &statusWriter{ResponseWriter: w}, r.Context()}
		call.Body = http.MaxBytesReader(w, r.Body, bodyLimit)
		// A relay that breaks off ends the handler with a panic.
		defer func() {
			elapsed, status := time.Since(started), call.writer.status
			latencies.Observe(elapsed.Seconds())
			s.metrics.requests.WithLabelValues(name, strconv.Itoa(status)).Inc()
			// Reads that succeed are too many to log. Paths hold users' names, and
			// refusals quote their sentences, so neither is logged.
			if status != http.StatusOK {
				s.config.Log.LogAttrs(ctx, slog.LevelInfo, "request", slog.String("route", name), slog.Int("status", status),
					slog.String("code", code), slog.Float64("seconds", elapsed.Seconds()))
			}
		}()
		body, err := s.run(route, call)
		status := route.status
		if _, tried := body.(triedReply); tried {
			status = http.StatusOK
		}
		if _, sent := body.(relayed); err == nil && !sent {
			err = call.reply(call.writer, status, body)
		}
		if err != nil {
			code = s.refuseAt(route.path, call.writer, call.generation, err)
		}
	}
}

// A statusWriter remembers the status that was sent.
type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController flush and set deadlines.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (s *Server) run(route route, r *request) (any, error) {
	if err := s.guard(r.Request, route.public); err != nil {
		return nil, err
	}
	if route.queue != nil {
		if err := route.queue.try(); err != nil {
			return nil, err
		}
		defer route.queue.release()
	}
	if err := checkUser(r.user); err != nil {
		return nil, err
	}
	return route.handler(r)
}

// health succeeds without the store too, since parsing goes on: were every replica
// to turn unready, an outage of the database would become one of the service.
func (s *Server) health(r *request) (any, error) {
	return struct {
		Model   string `json:"model"`
		StoreUp bool   `json:"store_up"`
	}{r.hash, s.store.Up()}, nil
}

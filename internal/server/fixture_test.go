package server

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

const (
	probe      = "kill the kitchen lights"
	kitchenOff = "(turn_off (lights kitchen:room))"
	kitchenOn  = "(turn_on (lights kitchen:room))"
	killBody   = `{"pairs": [{"new": "kill the hall lights", "known": "turn off the hall lights"}]}`
)

var (
	check = servetest.Check

	killIsOff   = data.Pair{New: "kill the hall lights", Known: "turn off the hall lights"}
	killIsOn    = data.Pair{New: "kill the hall lights", Known: "turn on the hall lights"}
	zoltUnlocks = data.Pair{New: "zolt the main door", Known: "unlock the main door"}

	// Both models know the sample's lights, and only the first its doors.
	firstModel  = sync.OnceValue(func() *model.Model { return trainOn("(turn_o", "lock (door") })
	secondModel = sync.OnceValue(func() *model.Model { return trainOn("(turn_o") })
)

// trainOn returns a small model of the sample's lines that hold any of some texts.
func trainOn(texts ...string) *model.Model {
	var examples []data.Example
	for line := range strings.Lines(sample.Train) {
		sentence, form, _ := strings.Cut(strings.TrimSpace(line), "\t")
		for _, text := range texts {
			if strings.Contains(form, text) {
				examples = append(examples, data.Example{Sentence: sentence, Form: form})
				break
			}
		}
	}
	lexicon := must(data.ParseLexicon("sample", strings.NewReader(sample.Lexicon)))
	greedy := map[string]any{"beam": 1, "rerank": 0}
	m, _, err := train.Train(context.Background(), examples, train.Options{Recipe: greedy, Lexicon: lexicon, Hidden: 48, Members: 1, Pairs: new(0), Threads: 1})
	return must(m, err)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// nthPair teaches that the nth invented word means "turn off".
func nthPair(n int) data.Pair {
	return data.Pair{New: servetest.Word(n) + " the hall lights", Known: killIsOff.Known}
}

func newSQLite(t *testing.T) string { return filepath.Join(t.TempDir(), "lessons.db") }

func saved(t *testing.T, m *model.Model) string {
	path := filepath.Join(t.TempDir(), "model.safetensors")
	check(t, m.Save(path))
	return path
}

// A replica is a server on loopback, with a client that holds every exchange to the
// OpenAPI description.
type replica struct {
	*servetest.Client
	t      *testing.T
	server *Server
	stop   func()
}

func start(t *testing.T, c Config) *replica { return startOn(t, newSQLite(t), firstModel(), c) }

func startOn(t *testing.T, location string, m *model.Model, c Config) *replica {
	t.Helper()
	lessons, err := store.Open(t.Context(), location)
	check(t, err)
	listener, err := Listen("127.0.0.1:0", c.Token)
	check(t, err)
	r := &replica{Client: servetest.NewClient("http://" + listener.Addr().String()), t: t, server: New(m, lessons, c)}
	transport := r.HTTP.Transport.(*http.Transport)
	r.HTTP.Transport = describedTransport{t, transport}

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- r.server.Serve(ctx, listener) }()
	r.stop = sync.OnceFunc(func() {
		transport.CloseIdleConnections()
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() {
		r.stop()
		check(t, lessons.Close())
	})
	return r
}

// expect sends a request, and checks the reply's status and that its body has a text.
func (r *replica) expect(status int, text, method, path, body string, headers ...string) servetest.Reply {
	r.t.Helper()
	reply, err := r.Do(method, path, body, headers...)
	if err != nil || reply.Status != status || !strings.Contains(string(reply.Body), text) {
		r.t.Errorf("%s %.80s %.80s: got %d %.300s (%v), want %d and %q", method, path, body, reply.Status, reply.Body, err, status, text)
	}
	return reply
}

func (r *replica) teach(user string, pair data.Pair) int {
	r.t.Helper()
	lesson, err := r.Teach(user, pair)
	if err != nil {
		r.t.Error(err)
	}
	return lesson.ID
}

// meaning returns the form that a user has taught for the probe, or "" if it has an unknown word.
func meaning(p servetest.Parse) string {
	if len(p.UnknownWords) > 0 {
		return ""
	}
	return p.Form
}

func (r *replica) expectMeaning(user, form, status string) {
	r.t.Helper()
	if got, err := r.Parse(user, probe); err != nil || meaning(got) != form || got.Lessons != status || (got.Confidence == 0) != (status == "unavailable") {
		r.t.Errorf("%q: got %+v (%v), want %q with %q lessons", user, got, err, form, status)
	}
}

func (r *replica) expectMetric(series string, want float64) {
	r.t.Helper()
	if got, err := r.Metric(series); err != nil || got != want {
		r.t.Errorf("%s is %v (%v), want %v", series, got, err, want)
	}
}

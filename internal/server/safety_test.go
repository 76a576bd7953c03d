package server

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/purport/purport/internal/server/servetest"
)

func TestOtherAddressesNeedAToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(address, ""); !errors.Is(err, ErrNeedsToken) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestToken(t *testing.T) {
	r := start(t, Config{Token: "sesame"})
	for _, route := range r.server.routes() {
		path := strings.NewReplacer("{user}", "ann", "{id}", "1", "{name}", "main.js").Replace(route.path)
		if route.public {
			r.expect(200, "", route.method, path, "")
			continue
		}
		for _, header := range []string{"", "Bearer", "Bearer sesam", "Bearer sesame2", "Basic sesame"} {
			r.expect(401, "token", route.method, path, killBody, "Authorization", header)
		}
	}
	r.expect(201, "", "POST", "/v1/users/ann/lessons", killBody, "Authorization", "bearer sesame", "Host", "parser.example")
}

func TestOtherOriginsCannotTeachOrErase(t *testing.T) {
	r := start(t, Config{})
	r.expect(201, "", "POST", "/v1/users/ann/lessons", killBody, "Origin", r.URL, "Sec-Fetch-Site", "same-origin")
	for _, headers := range [][]string{
		{"Sec-Fetch-Site", "cross-site"},
		{"Sec-Fetch-Site", "same-site"},
		{"Origin", "http://other.example"},
		{"Origin", "null"},
		{"Host", "rebound.example", "Origin", "http://rebound.example", "Sec-Fetch-Site", "same-origin"},
	} {
		r.expect(403, "forbidden", "POST", "/v1/users/ann/lessons", killBody, headers...)
		r.expect(403, "forbidden", "DELETE", "/v1/users/ann", "", headers...)
	}
	r.expect(403, "forbidden", "GET", "/v1/users/ann/lessons", "", "Host", "localhost.example")
	r.expect(200, "kill", "GET", "/v1/users/ann/lessons", "", "Host", "localhost:1")
	if n := len(must(r.Lessons("ann"))); n != 1 {
		t.Errorf("there are %d lessons, want 1", n)
	}
	if policy := r.expect(200, "<html", "GET", "/", "").Header.Get("Content-Security-Policy"); !strings.Contains(policy, "frame-ancestors 'none'") {
		t.Errorf("other pages may frame this one: %q", policy)
	}
}

func TestLimitOnLessons(t *testing.T) {
	r := start(t, Config{MaxLessons: 1})
	r.teach("ann", zoltUnlocks)
	r.expect(429, "too_many_lessons", "POST", "/v1/users/ann/lessons", killBody)
	r.teach("bob", killIsOff)
	r.expect(204, "", "DELETE", "/v1/users/ann/lessons/1", "")
	r.teach("ann", killIsOff)
}

func TestFullQueueAndGracefulStop(t *testing.T) {
	r := start(t, Config{Threads: 1, Queue: 1})
	check(t, r.server.teachers.threads.try())
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		r.teach("ann", killIsOff)
	}()
	servetest.Eventually(t, "the lesson waits", func() bool { return len(r.server.users.queue) == 1 })
	if r.expect(429, "busy", "POST", "/v1/users/bob/lessons", killBody).Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	r.expectMeaning("ann", "", "current") // teaching holds up no parse
	check(t, r.server.parseQueue.try())
	r.expect(429, "busy", "POST", "/v1/parse", `{"sentence": "a"}`)
	r.expect(200, "", "GET", "/livez", "")

	go r.stop()
	servetest.Eventually(t, "the server stops listening", func() bool {
		_, err := r.Do("GET", "/livez", "")
		return err != nil
	})
	r.server.teachers.threads.release()
	<-answered
}

func TestTimeouts(t *testing.T) {
	r := start(t, Config{Threads: 1, Timeout: 500 * time.Millisecond})
	check(t, r.server.parseThreads.try())
	r.expect(503, "timeout", "POST", "/v1/parse", `{"sentence": "a"}`)

	stalled, err := net.Dial("tcp", strings.TrimPrefix(r.URL, "http://"))
	check(t, err)
	defer func() { _ = stalled.Close() }()
	check(t, stalled.SetDeadline(time.Now().Add(time.Minute)))
	must(io.WriteString(stalled, "POST /v1/parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"))
	if _, err := io.ReadAll(stalled); err != nil {
		t.Errorf("the server kept a stalled connection: %v", err)
	}
}

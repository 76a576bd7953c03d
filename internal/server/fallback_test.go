package server

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/internal/server/chat"
	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/internal/transformer/transformertest"
	"github.com/purport/purport/train"
)

const (
	fallbackKey = "sk-fallback"
	// Its odd spaces and extra field show that it comes back untouched.
	fallbackReply = `{"id":"f",  "object":"chat.completion","created":1,"model":"big","extra":"<>","choices":[{"index":0,"finish_reason":"tool_calls",
		"message":{"role":"assistant","content":null,"tool_calls":[{"id":"a","type":"function","function":{"name":"play","arguments":"{\"music\":\"ska\"}"}}]}}]}`
)

var smallTalk = chatBody("", "tell me a joke")

// answerAsFallback gives one call, streamed in pieces if the request asks for that.
func answerAsFallback(w http.ResponseWriter, r *http.Request) {
	var body struct{ Stream bool }
	if _ = json.NewDecoder(r.Body).Decode(&body); !body.Stream {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, fallbackReply)
		return
	}
	for _, choice := range []string{
		`"delta":{"role":"assistant","tool_calls":[{"index":0,"id":"a","type":"function","function":{"name":"play","arguments":"{\"music\":"}}]}`,
		`"delta":{"tool_calls":[{"index":0,"function":{"arguments":"\"ska\"}"}}]}`,
		`"delta":{},"finish_reason":"tool_calls"`,
	} {
		sendEvent(w, `{"id":"f","object":"chat.completion.chunk","created":1,"model":"big","choices":[{"index":0,`+choice+`}]}`)
	}
	sendEvent(w, "[DONE]")
}

func sendEvent(w http.ResponseWriter, event string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: %s\n\n", event)
	w.(http.Flusher).Flush()
}

func newFallback(t testing.TB, model string, timeout time.Duration, handler http.HandlerFunc) *chat.Fallback {
	behind := httptest.NewServer(handler)
	t.Cleanup(behind.Close)
	return must(chat.NewFallback(behind.URL+"/v1/", model, fallbackKey, timeout))
}

func startCascade(t *testing.T, c Config, handler http.HandlerFunc) *replica {
	c.MinConfidence, c.Fallback = modestConfidence, newFallback(t, "", 0, handler)
	return startOn(t, newSQLite(t), callingModel(), c)
}

// open returns a reply before its body has arrived.
func (r *replica) open(ctx context.Context, body string) *http.Response {
	response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(ctx, "POST", r.URL+completionsPath, strings.NewReader(body))))
	check(r.t, err)
	r.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func TestFallbackGetsWhatIsNotAnsweredHere(t *testing.T) {
	received := make(chan string, 1)
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	t.Cleanup(func() { _ = log.Close() })
	config := Config{Token: "sesame", LogSentences: true, Log: slog.New(slog.NewTextHandler(log, nil))}
	r := startCascade(t, config, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != completionsPath || r.Header.Get("Authorization") != "Bearer "+fallbackKey || strings.Contains(fmt.Sprint(r.Header), "sesame") {
			t.Errorf("the fallback got %s with %v", r.URL, r.Header)
		}
		received <- string(must(io.ReadAll(r.Body)))
		w.Header().Set("Set-Cookie", "a=b")
		w.Header().Set(answeredByHeader, byLocal) // as another purport would
		answerAsFallback(w, r)
	})
	secrets := []string{"Authorization", "Bearer sesame", "Cookie", "a=sesame", "X-Api-Key", "sesame"}
	forwarded := [][2]string{
		{"no_tool", " " + smallTalk + "\n"},
		{"doubt", chatBody("", "")},
		{"tool_result", chatBody(toolSpoke)},
		{"unsupported", chatBody(picture)},
		{"unsupported", chatBody(`"n":2`, "dim the hall")},
		{"unsupported", chatBody(`"tools":[{"type":"custom"}]`, "dim the hall")},
		{"unsupported", chatBody("", strings.Repeat("dim ", 300))},
		{"incomplete", chatBody(`"tool_choice":"required"`, "book a table")},
		{"incomplete", chatBody("", "I am in Leeds", "How nice.", "book a table")},
		{"incomplete", chatBody("", "halve the lights", "In which room?", "the living room")},
		{"incomplete", chatBody("", "remind me to call", "When?", "at 7 am tomorrow")},
	}
	for _, c := range forwarded {
		reply := r.expect(200, "", "POST", completionsPath+"?key=sesame", c[1], secrets...)
		if h := reply.Header; string(reply.Body) != fallbackReply || !slices.Equal(h[answeredByHeader], []string{byFallback}) || h.Get("Purport-Reason") != c[0] || h["Set-Cookie"] != nil {
			t.Fatalf("%.200s: got %s with %v, want the fallback's reply for the reason %q", c[1], reply.Body, h, c[0])
		}
		if got := <-received; got != c[1] {
			t.Errorf("the fallback got %s, not %s", got, c[1])
		}
	}
	for _, texts := range [][]string{{"hello", "How can I help?", "dim the hall"}, {"book a table"}} {
		if reply := r.expect(200, "", "POST", completionsPath, chatBody("", texts...), secrets...); reply.Header.Get(answeredByHeader) != byLocal || len(received) > 0 {
			t.Errorf("%q was not answered here", texts)
		}
	}
	for _, series := range []string{`requests_total{answered_by="local",reason="sure"} 1`, `requests_total{answered_by="fallback",reason="unsupported"} 4`, `calls_total{answered_by="local"} 1`} {
		r.expect(200, "purport_chat_"+series+"\n", "GET", "/metrics", "", secrets...)
	}
	r.stop()
	if logged := string(must(os.ReadFile(log.Name()))); strings.Contains(logged, fallbackKey) || strings.Count(logged, "ska") != len(forwarded) {
		t.Errorf("the log must have each of the fallback's calls, and not its key:\n%s", logged)
	}
}

func TestFallbackModel(t *testing.T) {
	r := startOn(t, newSQLite(t), callingModel(), Config{Fallback: newFallback(t, "big", 0, func(w http.ResponseWriter, r *http.Request) {
		if got, want := string(must(io.ReadAll(r.Body))), chatBody(`"model":"big"`, "tell me a joke"); got != want {
			t.Errorf("the fallback got %s, not %s", got, want)
		}
		answerAsFallback(w, r)
	})})
	r.expect(200, "ska", "POST", completionsPath, smallTalk)
	r.expect(200, `"id":"purport"`, "GET", modelsPath, "")

	startCascade(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"object":"list","data":[],"asked":"%s %s"}`, r.Method, r.URL)
	}).expect(200, "GET /v1/models", "GET", modelsPath, "")
}

func TestFallbackFailures(t *testing.T) {
	const limited = `{"error":{"message":"slow down","type":"tokens","param":null,"code":"rate_limit_exceeded"}}`
	r := startCascade(t, Config{}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "17")
		w.WriteHeader(http.StatusTooManyRequests)
		_, _ = io.WriteString(w, limited)
	})
	if reply := r.expect(429, limited, "POST", completionsPath, smallTalk); reply.Header.Get("Retry-After") != "17" {
		t.Errorf("the headers are %v", reply.Header)
	}
	startCascade(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}).expect(502, "redirects", "POST", completionsPath, smallTalk)
	startCascade(t, Config{}, func(http.ResponseWriter, *http.Request) {
		panic(http.ErrAbortHandler)
	}).expect(502, "fallback_unavailable", "POST", completionsPath, smallTalk)
	startOn(t, newSQLite(t), callingModel(), Config{Fallback: newFallback(t, "", 20*time.Millisecond, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})}).expect(504, "--fallback-timeout", "POST", completionsPath, smallTalk)

	broken := startCascade(t, Config{}, func(w http.ResponseWriter, _ *http.Request) {
		sendEvent(w, "{}")
		panic(http.ErrAbortHandler)
	})
	if body, err := io.ReadAll(broken.open(t.Context(), smallTalk).Body); err == nil {
		t.Errorf("a stream that broke off seemed whole: %s", body)
	}
}

func TestFallbackStreamsBeyondTheTimeoutUntilTheCallerLeaves(t *testing.T) {
	const timeout = 250 * time.Millisecond
	heard, cancelled := make(chan struct{}), make(chan struct{})
	r := startCascade(t, Config{Timeout: timeout, Queue: 1}, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		sendEvent(w, "first")
		<-heard
		time.Sleep(3 * timeout)
		sendEvent(w, "second")
		<-r.Context().Done()
		close(cancelled)
	})
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	events := bufio.NewReader(r.open(ctx, smallTalk).Body)
	first, _ := events.ReadString('t')
	close(heard)
	if second, err := events.ReadString('c'); first+second != "data: first\n\ndata: sec" {
		t.Errorf("got %q and %q (%v)", first, second, err)
	}
	r.expect(429, "busy", "POST", completionsPath, smallTalk)
	r.expect(200, "hall", "POST", "/v1/parse", `{"sentence":"dim the hall"}`)
	leave()
	<-cancelled
}

func TestOpenAIsGoClient(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the client")
	}
	inModule := func(arguments ...string) (string, error) {
		command := exec.Command("go", arguments...)
		command.Dir = filepath.Join("chat", "testdata", "goclient")
		output, err := command.CombinedOutput()
		return string(output), err
	}
	if output, err := inModule("list", "-deps"); err != nil {
		servetest.Missing(t, "the module github.com/openai/openai-go: "+output)
	}
	r := startOn(t, newSQLite(t), callingModel(), Config{Token: "sesame", MinConfidence: modestConfidence, Fallback: newFallback(t, "big", 0, answerAsFallback)})
	want := "model: purport\n"
	for _, reply := range []string{
		`tool_calls "" dim{"room":"hall"} dim{"room":"kitchen"}`,
		`stop "What should I use for \"room\" (hall, study or kitchen)?"`,
		`tool_calls "" play{"music":"ska"}`,
	} {
		want += "whole: " + reply + "\nstreamed: " + reply + "\n"
	}
	want += "refused: 400 invalid_request_error messages\n"
	// The client is large, and compiles much faster unoptimised.
	got, err := inModule("run", "-gcflags=github.com/openai/...=-N -l -dwarf=false", ".", r.URL+"/v1", "sesame", "dim the hall and dim the kitchen", "dim the lights", "tell me a joke")
	if err != nil || got != want {
		t.Errorf("got (%v)\n%swant\n%s", err, got, want)
	}
}

// BenchmarkForwarding times a request that is parsed, doubted and forwarded, and the same one sent direct.
func BenchmarkForwarding(b *testing.B) {
	direct := httptest.NewServer(http.HandlerFunc(answerAsFallback))
	defer direct.Close()
	lessons := must(store.Open(b.Context(), filepath.Join(b.TempDir(), "lessons.db")))
	defer func() { _ = lessons.Close() }()
	m, _, err := train.Train(b.Context(), sample.Calls(), train.Options{Tools: sample.Tools(), Encoder: transformertest.Pretrained(b, "minilm")})
	check(b, err)
	through := httptest.NewServer(New(m, lessons, Config{MinConfidence: 1, Fallback: must(chat.NewFallback(direct.URL, "big", "", 0))}))
	defer through.Close()
	many := sample.Tools()
	for i := len(many); i < 150; i++ {
		many = append(many, data.Tool{Name: servetest.Word(i), Description: fmt.Sprintf("Tell the state of machine %d", i), Parameters: many[i%4].Parameters})
	}
	sentences := []string{"what is the weather like in Lisbon tomorrow", "put on something quiet for dinner", "could you make the study a bit darker", "book a table in Leeds for two on Friday"}
	b.Run("the parse alone", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			must(m.Parse(sentences[i%len(sentences)]))
		}
	})
	for _, c := range []struct{ name, url, fields string }{
		{"direct", direct.URL, ""},
		{"4 tools", through.URL, ""},
		{"4 tools, streamed", through.URL, `"stream":true`},
		{"150 tools", through.URL, `"tools":` + servetest.JSON(asFunctions(many...))},
		{"not parsed", through.URL, toolSpoke},
	} {
		b.Run(c.name, func(b *testing.B) {
			client, sent := servetest.NewClient(c.url), 0
			var bodies []string
			for _, sentence := range sentences {
				bodies = append(bodies, chatBody(c.fields, sentence))
			}
			send := func() {
				if reply, err := client.Do("POST", completionsPath, bodies[sent%len(bodies)]); !strings.Contains(string(reply.Body), "ska") {
					b.Fatalf("got %s (%v)", reply.Body, err)
				}
				sent++
			}
			for send(); b.Loop(); {
				send()
			}
		})
	}
}

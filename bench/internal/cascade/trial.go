package cascade

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/language/calls"
	"github.com/purport/purport/internal/language/dates"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/server"
	"github.com/purport/purport/internal/server/chat"
	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/model"
	"github.com/purport/purport/train"
)

// A trial is one stream.
type trial struct {
	Options
	set, fallback string
	seed          int
	examples      []data.Example
	tools         []data.Tool
}

func (t trial) do(ctx context.Context) (stream Stream, err error) {
	stream = Stream{Set: t.set, Fallback: t.fallback}
	m, _, err := train.Train(ctx, nil, train.Options{Tools: t.tools, Encoder: "minilm", Threads: 1})
	if err != nil {
		return stream, err
	}
	dir, err := os.MkdirTemp("", "purport-cascade")
	if err != nil {
		return stream, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	lessons, err := store.Open(ctx, filepath.Join(dir, "lessons.db"))
	if err != nil {
		return stream, err
	}
	defer func() { err = errors.Join(err, lessons.Close()) }()

	var answer atomic.Pointer[string] // the stand-in's to the request under way
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(completion(*answer.Load())) }))
	defer standIn.Close()
	address := standIn.URL
	if t.fallback == actual {
		address = t.Fallback
	}
	fallback, err := chat.NewFallback(address, t.FallbackModel, t.FallbackKey, 0)
	if err != nil {
		return stream, err
	}
	s := server.New(m, lessons, server.Config{Threads: 1, Fallback: fallback, Learn: true, CheckShare: server.DefaultCheckShare, CacheBytes: 1 << 30})
	random := rand.New(rand.NewPCG(uint64(t.seed), 1))
	for _, e := range t.examples {
		if answer.Store(&e.Form); t.fallback == noisy && random.IntN(10) == 0 {
			answer.Store(new(t.mistake(e, random)))
		}
		request, err := t.send(ctx, s, fallback, e)
		if err != nil {
			return stream, err
		}
		stream.Requests = append(stream.Requests, request)
	}
	stream.Lessons, err = learned(ctx, lessons)
	return stream, err
}

// mistake returns a wrong call that the sentence explains as well as the right one, so that it
// is learned: the right one without an argument, or else another tool's.
func (t trial) mistake(e data.Example, random *rand.Rand) string {
	parsed, _ := calls.Parse(e.Form) // the tools were checked against them
	if names := slices.Sorted(maps.Keys(parsed[0].Arguments)); len(names) > 0 && random.IntN(2) == 0 {
		delete(parsed[0].Arguments, names[random.IntN(len(names))])
		return schema.Print(parsed)
	}
	others := slices.DeleteFunc(slices.Clone(t.tools), func(tool data.Tool) bool { return tool.Name == parsed[0].Name })
	return schema.Print([]calls.Call{{Name: others[random.IntN(len(others))].Name, Arguments: map[string]any{}}})
}

// send waits until the server has learned what it will, as it would between real requests.
func (t trial) send(ctx context.Context, s *server.Server, fallback *chat.Fallback, e data.Example) (r Request, err error) {
	tools := make([]any, len(t.tools))
	for i, tool := range t.tools {
		tools[i] = map[string]any{"type": "function", "function": tool}
	}
	fields := map[string]any{"model": "purport", "tools": tools, "messages": []any{map[string]string{"role": "user", "content": e.Sentence}}}
	if t.fallback == actual { // a small model would rather chat
		fields["tool_choice"], fields["temperature"], fields["max_tokens"] = "required", 0, 128
	}
	body := schema.Print(fields)
	request, reply := httptest.NewRequestWithContext(ctx, "POST", "http://127.0.0.1/v1/chat/completions", strings.NewReader(body)), httptest.NewRecorder()
	if e.Turn != nil {
		request.Header.Set("Purport-Now", dates.FormatNow(e.Turn.Now))
	}
	began := time.Now()
	s.ServeHTTP(reply, request)
	r.Seconds, r.Local = float32(time.Since(began).Seconds()), reply.Header().Get("Purport-Answered-By") == "local"
	if s.Settle(); reply.Code != http.StatusOK && (r.Local || t.fallback != actual) || ctx.Err() != nil {
		return r, errors.Join(ctx.Err(), fmt.Errorf("%q got %d: %.200s", e.Sentence, reply.Code, reply.Body))
	}
	want, _ := calls.Parse(e.Form)
	if r.Right = calls.Same(callsOf(reply.Body.Bytes()), want); reply.Header().Get("Purport-Reason") == string(chat.Question) {
		r.Right = calls.Same(parsedBy(ctx, s, e), want) // the gold call lacks what is asked for, if that was right
	}
	if r.FallbackRight, r.FallbackSeconds = r.Right, r.Seconds; t.fallback != actual {
		r.FallbackRight, r.FallbackSeconds = false, 0
	} else if r.Local {
		decoded, err := chat.Decode([]byte(body))
		if err != nil {
			return r, err
		}
		began := time.Now()
		made, _ := fallback.Ask(ctx, decoded) // a failure is a wrong answer
		parsed, _ := calls.Parse(schema.Print(made))
		r.FallbackRight, r.FallbackSeconds = calls.Same(parsed, want), float32(time.Since(began).Seconds())
	}
	return r, nil
}

func parsedBy(ctx context.Context, s *server.Server, e data.Example) []calls.Call {
	body := map[string]string{"sentence": e.Sentence}
	if e.Turn != nil {
		body["now"] = dates.FormatNow(e.Turn.Now)
	}
	reply := httptest.NewRecorder()
	s.ServeHTTP(reply, httptest.NewRequestWithContext(ctx, "POST", "http://127.0.0.1/v1/parse", strings.NewReader(schema.Print(body))))
	var result model.Result
	_ = json.Unmarshal(reply.Body.Bytes(), &result) // a refusal has no calls
	parsed, _ := calls.Parse(result.Form)
	return parsed
}

// A wireReply is the part of OpenAI's that has the calls.
type wireReply struct {
	Choices [1]struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Calls []wireCall `json:"tool_calls"`
		} `json:"message"`
	} `json:"choices"`
}

type wireCall struct {
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

func completion(form string) []byte {
	var reply wireReply
	parsed, _ := calls.Parse(form)
	choice := &reply.Choices[0]
	for _, c := range parsed {
		call := wireCall{Type: "function"}
		call.Function.Name, call.Function.Arguments = c.Name, schema.Print(c.Arguments)
		choice.FinishReason, choice.Message.Calls = "tool_calls", append(choice.Message.Calls, call)
	}
	return []byte(schema.Print(reply))
}

func callsOf(body []byte) (all []calls.Call) {
	var reply wireReply
	_ = json.Unmarshal(body, &reply) // what is no reply has no calls
	for _, c := range reply.Choices[0].Message.Calls {
		decoded, _ := schema.Decode([]byte(c.Function.Arguments))
		arguments, _ := decoded.(map[string]any)
		all = append(all, calls.Call{Name: c.Function.Name, Arguments: arguments})
	}
	return all
}

func learned(ctx context.Context, s *store.Store) (int, error) {
	record, err := s.Get(ctx, "", store.None)
	lessons := new(finetune.Lessons)
	if err == nil && record.Lessons != nil {
		err = lessons.UnmarshalBinary(record.Lessons)
	}
	return len(lessons.List()), err
}

package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/server/servetest"
)

// answering is a fallback that makes whatever call it holds, as a tool's name and its arguments.
type answering struct{ atomic.Pointer[string] }

func (a *answering) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	name, arguments, _ := strings.Cut(*a.Load(), "{")
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"id":"f","object":"chat.completion","created":1,"model":"big","choices":[{"index":0,"finish_reason":"tool_calls","message":{"role":"assistant",
		"content":null,"tool_calls":[{"id":"a","type":"function","function":{"name":%q,"arguments":%q}}]}}]}`, name, "{"+arguments)
}

type pupil struct {
	*replica
	fallback *answering
}

func startLearning(t *testing.T, location string, c Config) pupil {
	fallback := new(answering)
	c.Learn, c.Fallback = true, newFallback(t, "", 0, fallback.ServeHTTP)
	return pupil{startOn(t, location, callingModel(), c), fallback}
}

// ask has the fallback ready with a call, and waits for what is learned. It reports whether the answer was local.
func (p pupil) ask(fallback, fields string, texts ...string) (said string, local bool) {
	p.t.Helper()
	p.fallback.Store(&fallback)
	calls := func() float64 {
		forwarded, _ := p.Metric(`chat_calls_total{answered_by="fallback"}`) // it is absent at first
		return forwarded
	}
	before := calls()
	said, reason := p.chat(chatBody(fields, texts...))
	local = reason == "sure" || reason == "question"
	// The caller may have the reply before the server has concluded.
	servetest.Eventually(p.t, "the exchange is concluded", func() bool { return local || calls() > before })
	p.server.Settle()
	return said, local
}

func (p pupil) learned(path string) []finetune.Lesson {
	var reply struct{ Lessons []finetune.Lesson }
	check(p.t, json.Unmarshal(p.expect(200, "", "GET", path, "").Body, &reply))
	return reply.Lessons
}

const (
	gloom    = "bring gloom upon the hall"
	ann, bob = `"user":"ann"`, `"user":"bob"`
)

func TestWhatTheFallbackAnswersIsLearnedForAll(t *testing.T) {
	location := newSQLite(t)
	p := startLearning(t, location, Config{})
	if _, local := p.ask(dimHall, "", gloom); local {
		t.Fatal("it knew that already")
	}
	for _, fields := range []string{"", ann} {
		if said, local := p.ask("play{}", fields, "Bring gloom upon the garage, please"); !local || said != `dim{"room":"garage"}` {
			t.Errorf("%s: got %s, local: %v", fields, said, local)
		}
	}
	if said, local := startLearning(t, location, Config{}).ask("play{}", "", gloom); !local || said != dimHall {
		t.Errorf("another replica: got %s, local: %v", said, local)
	}
	if list := p.learned("/v1/learned"); len(list) != 1 || !list[0].Observed || list[0].Examples[0].Sentence != gloom {
		t.Fatalf("got %+v", list)
	}
	p.expect(204, "", "DELETE", "/v1/learned/1", "")
	if _, local := p.ask("nothing{}", "", gloom); local {
		t.Error("it was not forgotten")
	}
	var o overview
	if check(t, json.Unmarshal(p.expect(200, "", "GET", "/v1/overview", "").Body, &o)); *o.Chat != (chatCounts{Learning: true, Local: 2, Forwarded: 2}) {
		t.Errorf("got %+v", o.Chat)
	}
}

func TestNothingThatOneUserTypedReachesAnother(t *testing.T) {
	p := startLearning(t, newSQLite(t), Config{})
	p.ask(`play{"music":"ska"}`, "", "blast out ska")
	p.ask(dimHall, ann, gloom)
	for _, c := range []struct {
		fields, sentence string
		local            bool
	}{{ann, gloom, true}, {ann, "blast out ska", true}, {bob, gloom, false}, {"", gloom, false}} {
		if _, local := p.ask("nothing{}", c.fields, c.sentence); local != c.local {
			t.Errorf("%+v: local is %v", c, local)
		}
	}
	if len(p.learned("/v1/learned")) != 1 || len(p.learned("/v1/users/ann/lessons")) != 1 {
		t.Error("the lessons are not where they belong")
	}
}

func TestOnlyACallThatItsSentenceExplainsIsLearned(t *testing.T) {
	p := startLearning(t, newSQLite(t), Config{})
	prompted := `"messages":[{"role":"system","content":"The user is in the hall."},{"role":"user","content":"bring gloom upon us"}]`
	p.ask(dimHall, prompted)
	p.ask(`play{"music":"ska"}`, "", "what is ska", "A kind of music.", "go on, blast that out")
	p.ask(`play{"music":"ska"}`, "", "blast something out")
	p.ask(`dim{"room":"moon"}`, "", "bring gloom upon the moon")
	p.ask(`play{}`, `"messages":[{"role":"system","content":"The usual is music."},{"role":"user","content":"the usual"}]`)
	p.ask(`launch{}`, "", "bring gloom")
	if list := p.learned("/v1/learned"); len(list) > 0 || must(p.Metric(`learning_total{outcome="unfit"}`)) != 6 {
		t.Errorf("got %+v", list)
	}
}

func TestAToolOfTheRequestIsLearnedToo(t *testing.T) {
	p := startLearning(t, newSQLite(t), Config{})
	p.ask(`feed_cat{"grams":40}`, newTool, "give tiddles 40 of kibble")
	if said, local := p.ask("nothing{}", newTool, "give tiddles 25 of kibble"); !local || said != `feed_cat{"grams":25}` {
		t.Errorf("got %s, local: %v", said, local)
	}
}

func TestADisagreementWithdrawsTheLesson(t *testing.T) {
	p := startLearning(t, newSQLite(t), Config{CheckShare: 1})
	p.ask(dimHall, "", gloom)
	p.ask(dimHall, "", gloom)
	if p.ask("play{}", ann, gloom); len(p.learned("/v1/learned")) != 1 {
		t.Error("an agreement, or one user's disagreement, withdrew it")
	}
	if said, local := p.ask("play{}", "", gloom); !local || said != dimHall || len(p.learned("/v1/learned")) > 0 {
		t.Errorf("got %s, local: %v, and %+v", said, local, p.learned("/v1/learned"))
	}
	if agreed, disagreed := must(p.Metric(`checks_total{result="agreed"}`)), must(p.Metric(`checks_total{result="disagreed"}`)); agreed != 1 || disagreed != 2 {
		t.Errorf("%v agreed and %v did not", agreed, disagreed)
	}
}

func TestLearnedLessonsAreBoundedAndTaughtOnesStay(t *testing.T) {
	p := startLearning(t, newSQLite(t), Config{MaxLearned: 3, MaxLessons: 2, MinConfidence: 1})
	teach := func(sentence string) {
		p.expect(201, "", "POST", "/v1/users/ann/lessons", `{"examples":[{"sentence":"`+sentence+`","form":{"name":"play","arguments":{}}}]}`)
	}
	teach(gloom)
	p.ask(dimHall, ann, gloom)
	for n := range 5 {
		p.ask(dimHall, ann, servetest.Word(n)+" the hall")
	}
	teach("make a noise")
	if list := p.learned("/v1/users/ann/lessons"); len(list) != 5 || list[0].Observed || list[1].Examples[0].Sentence != servetest.Word(2)+" the hall" {
		t.Errorf("got %+v", list)
	}
}

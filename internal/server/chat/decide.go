package chat

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/model"
)

// A Reason says why a request was answered here, or why it should not be.
type Reason string

// The reasons. The first two are answers.
const (
	Sure        Reason = "sure"
	Question    Reason = "question"
	Doubt       Reason = "doubt"
	NoTool      Reason = "no_tool"
	Incomplete  Reason = "incomplete" // the sentence lacks something that a language model may know
	ToolResult  Reason = "tool_result"
	Unsupported Reason = "unsupported"
)

// What is said where there is no fallback.
const (
	sayAgain    = "I am not sure what you mean. "
	askAgain    = "Could you put it another way?"
	sayNoTool   = "I have no tool for that. What else can I do for you?"
	sayDropped  = "All right, I will leave that."
	sayOnlyText = "I can only read text. Could you put it in words?"
	sayOnlyOne  = "I can do one thing at a time. Which comes first?"
	sayDone     = "Done."
)

// maxQuestions bounds the earlier sentences that a request has parsed again.
const maxQuestions = 8

// A Decision is what a model makes of a request.
type Decision struct {
	Reason Reason
	// Reply is the best that can be said here, whatever the reason.
	Reply Reply
	// Sentence is the last message, if that is the user's and is text alone.
	Sentence string
	// Follows says that the conversation has earlier messages, instructions apart.
	Follows bool
	// Tools are the request's, and Result is the sentence's parse, if it came to one.
	Tools  []data.Tool
	Result model.Result

	// prompted says that the request has any other message. The model has the request's tools.
	prompted bool
	tools    *toolSet
	model    *model.Model
}

// Answers reports whether the reply is as good as a fallback's would be.
func (d Decision) Answers() bool { return d.Reason == Sure || d.Reason == Question }

// A Decider decides on one request.
type Decider struct {
	// Model has the lessons of the request's user.
	Model *model.Model
	Cache *ToolCache
	Now   time.Time
	// MinConfidence is the least at which a parse is no doubt.
	MinConfidence float64
	// Parse lets the server share out its threads.
	Parse func(m *model.Model, sentence string, o model.Options) (model.Result, error)
}

// Decide returns an error, and the reason Unsupported, where nothing can be said here.
func (d Decider) Decide(ctx context.Context, r *Request) (Decision, error) {
	messages := r.conversation()
	decision := Decision{Reason: Unsupported, Follows: len(messages) > 1}
	if err := r.unsupported(); err != nil {
		return decision, err
	}
	last := len(messages) - 1
	if last >= 0 && messages[last].Role == "tool" {
		return Decision{Reason: ToolResult, Reply: Reply{Text: results(messages)}, Follows: true}, nil
	} else if last < 0 || messages[last].Role != "user" {
		return decision, needsFallback("messages", "a conversation that ends with neither the user's message nor a tool's")
	}
	sentence, whole := messages[last].text()
	if !whole {
		decision.Reply.Text = sayOnlyText
		return decision, nil
	}
	decision.Sentence = sentence
	tools, err := d.Cache.get(ctx, d.Model, r.Tools)
	if err != nil {
		return decision, err
	}
	for _, name := range r.allowed {
		if tools.byName[name] == nil {
			return decision, invalidf("tool_choice", `"tool_choice" names %.60q, which is not among the "tools"`, name)
		}
	}
	if decision.Tools = tools.definitions; len(tools.definitions) == 0 || r.mode == "none" {
		decision.Reason, decision.Reply.Text = NoTool, sayNoTool
		return decision, nil
	}

	d.Model = tools.over(d.Model)
	decision.prompted, decision.tools, decision.model = len(r.Messages) > 1, tools, d.Model
	talk := dialogue{Decider: d, request: r, tools: tools}
	own := talk.recall(messages[:last])
	adrift := !own && talk.pending == nil // the sentence may go on with something unknown
	if err := talk.hear(sentence, &decision); err != nil {
		return decision, err
	}
	if decision.Reason == Question && (!own || !r.takesText()) ||
		decision.Reason == Sure && adrift && tools.onlyValues(sentence, decision.Reply.Calls) {
		decision.Reason = Incomplete
	}
	return decision, nil
}

// results returns the text of the tools' messages at a conversation's end, so that an
// agent's loop ends even where no language model can word them.
func results(messages []message) string {
	var texts []string
	for i := len(messages) - 1; i >= 0 && messages[i].Role == "tool"; i-- {
		if text, _ := messages[i].text(); strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	if slices.Reverse(texts); texts == nil {
		return sayDone
	}
	return strings.Join(texts, "\n")
}

// A dialogue is the calls that wait for an argument, and the question that asked for it.
type dialogue struct {
	Decider
	request *Request
	tools   *toolSet

	pending  []data.Call
	asked    []string
	question string
}

// recall finds the pending calls by hearing again the sentences that drew the last
// questions, so the server keeps no state. It reports whether those are all the history.
func (d *dialogue) recall(history []message) (own bool) {
	first := len(history)
	for ; first >= 2 && len(history)-first < 2*maxQuestions; first -= 2 {
		said, asked := history[first-2], history[first-1]
		text, _ := asked.text()
		if said.Role != "user" || asked.Role != "assistant" || len(asked.ToolCalls) > 0 || !strings.Contains(text, questionStart) {
			break
		}
	}
	own = first == 0
	for i := first; i < len(history); i += 2 {
		sentence, _ := history[i].text()
		asked, _ := history[i+1].text()
		var again Decision
		if d.hear(sentence, &again) != nil || again.Reply.Text != strings.TrimSpace(asked) {
			d.pending, d.asked, own = nil, nil, false
		}
	}
	return own
}

// hear sets a decision's reason, reply and result, and goes on to the next turn.
func (d *dialogue) hear(sentence string, decision *Decision) (err error) {
	turn := &data.Turn{Now: d.Now, Pending: d.pending, Asked: d.asked}
	if decision.Result, err = d.Parse(d.Model, sentence, model.Options{Turn: turn}); err == nil {
		decision.Reason, decision.Reply = d.answer(decision.Result)
	}
	return err
}

func (d *dialogue) answer(result model.Result) (Reason, Reply) {
	sure, r := result.Confidence >= d.MinConfidence && result.Calls != nil, d.request
	withheld := func(c data.Call) bool {
		return d.tools.byName[c.Name] == nil || r.allowed != nil && !slices.Contains(r.allowed, c.Name)
	}
	switch {
	case !sure && d.pending != nil:
		return Doubt, Reply{Text: sayAgain + d.question}
	case !sure && len(result.Doubts) > 0 && len(result.Doubts[0].Words) > 0:
		return Doubt, Reply{Text: "I am not sure what you mean: " + result.Doubts[0].Message + ". " + askAgain}
	case !sure:
		return Doubt, Reply{Text: sayAgain + askAgain}
	case len(result.Calls) == 0 && d.pending != nil:
		return NoTool, Reply{Text: sayDropped}
	case len(result.Calls) == 0 || slices.ContainsFunc(result.Calls, withheld):
		return NoTool, Reply{Text: sayNoTool}
	case len(result.Calls) > 1 && r.Parallel != nil && !*r.Parallel:
		return Unsupported, Reply{Text: sayOnlyOne}
	}
	var reply Reply
	for _, c := range result.Calls {
		tool := d.tools.byName[c.Name]
		whole, lacking := complete(tool, c)
		if lacking != nil {
			d.pending, d.asked, d.question = result.Calls, lacking[:1], question(tool, lacking[0])
			return Question, Reply{Text: d.question}
		}
		reply.Calls = append(reply.Calls, whole)
	}
	return Sure, reply
}

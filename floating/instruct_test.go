package floating

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purport/purport/floating/world"
	"github.com/purport/purport/internal/language/doubt"
)

// request is to the home of testdata, or to a built-in application, on a Wednesday.
func request(t *testing.T, name, instruction string) Request {
	t.Helper()
	r := Request{Instruction: instruction, Now: time.Date(2027, 3, 10, 9, 30, 0, 0, time.UTC)}
	var err error
	if name != "home" {
		var state world.State
		r.App, state = sample(t, name)
		r.State, err = json.Marshal(state)
	} else if r.App, err = world.ReadApplication("testdata/home.yaml"); err == nil {
		r.State, err = os.ReadFile("testdata/home.json")
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// answer returns the calls of a reply, or the kind of its first doubt.
func answer(t *testing.T, m *Model, r Request) string {
	t.Helper()
	reply, err := m.Instruct(t.Context(), r)
	if err != nil {
		t.Fatalf("%q: %v", r.Instruction, err)
	}
	if acts := reply.Confidence >= doubt.ActsAt; acts != (len(reply.Doubts) == 0) || acts != (len(reply.Calls) > 0) || acts != (reply.Status == "ok") {
		t.Errorf("%q: the reply contradicts itself: %+v", r.Instruction, reply)
	}
	if len(reply.Doubts) > 0 {
		return reply.Doubts[0].Kind
	}
	var calls []string
	for _, call := range reply.Calls {
		calls = append(calls, call.Call)
	}
	return strings.Join(calls, " ")
}

func expect(t *testing.T, m *Model, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		if got := answer(t, m, request(t, c[0], c[1])); got != c[2] {
			t.Errorf("%q gave %s; want %s", c[1], got, c[2])
		}
	}
}

func TestAnInstructionNeverBecomesAnother(t *testing.T) {
	expect(t, Default(), [][3]string{
		{"file", "you must not delete the thesis", "negation"},
		{"file", "whatever happens, never delete the thesis", "negation"},
		{"file", "stop deleting the notes", "negation"},
		{"file", "don't forget to delete the thesis", "removeFiles({e4})"},
		{"file", "delete the thesis, not the notes", "removeFiles({e4})"},
		{"file", "delete the thesis but keep the notes", "removeFiles({e4})"},
		{"file", "keep the notes and delete the rest", "removeFiles({e1, e3, e4})"},
		{"file", "keep the notes", "negation"},
		{"file", "can I delete the thesis?", "question"},
		{"file", "delete the thesis?", "question"},
		{"file", "maybe delete the thesis", "question"},
		{"file", "could you delete the thesis?", "removeFiles({e4})"},
		{"file", "delete the thesis or the notes", "ambiguous"},
		{"file", "delete some files", "ambiguous"},
		{"file", "delete the thesis backup", "unused_words"},
		{"file", "copy the thesis to the Desktop", "off_topic"},
		{"calendar", "cancel the team lunch if it rains", "condition"},
		{"calendar", "cancel the team lunch after I call", "condition"},
		{"workforce", "raise Rosa's salary by 10%", "updateSalary(e3, 84700)"},
		{"workforce", "fire everyone hired after 2020", "unused_words"},
		{"workforce", "fire everyone with more than 3 warnings", "unused_words"},
		{"messenger", "remove the mute from the first group", "nothing_to_do"},
		{"messenger", "remove the mute from the second group", "unmuteChatGroups({e2})"},
		{"messenger", "remove Sami from the third group", "unsupported"},
		{"lighting", "leave the kitchen light on", "negation"},
		{"lighting", "turn on the hall", "ambiguous"},
		{"lighting", "turn off the kitchen and leave the others on", "turnLightOff({e1})"},
		{"container", "take away the longest container", "removeContainers({e2})"},
		{"home", "kitchen lights out", "nothing_to_do"},
		{"home", "study lights out", "turnOffLights({l3})"},
		{"home", "turn off the fans", "unused_words"},
		{"home", "turn off the study heater", "unused_words"},
		{"home", "open the garage door in 5 minutes", "condition"},
		{"home", "open the front door", "not_allowed"},
		{"home", "lock the front door", "nothing_to_do"},
		{"home", "set the spot to 150", "not_allowed"},
		{"home", "turn it off", "unknown_name"},
	})
}

func TestAmountsRangesTimesAndLists(t *testing.T) {
	expect(t, Default(), [][3]string{
		{"workforce", "cut Sami's salary by 4k", "updateSalary(e4, 60000)"},
		{"workforce", "take $500 off Sami's salary", "updateSalary(e4, 63500)"},
		{"workforce", "double Sami's salary", "updateSalary(e4, 128000)"},
		{"workforce", "fire everyone who earns less than Rosa", "fireEmployees({e4})"},
		{"workforce", "fire the employees whose manager's manager is Noor", "fireEmployees({e4})"},
		{"workforce", "set Sami's salary to the maximum", "unknown_name"},
		{"list", "remove the numbers between 8 and 21", "remove({e1, e2, e4})"},
		{"home", "set the spot to the maximum", "setBrightness({l1}, 100)"},
		{"home", "turn the study light down by 10%", "setBrightness({l3}, 50)"},
		{"home", "turn off the lights upstairs", "turnOffLights({l2, l3})"},
		{"home", "raise the fees of mowing and ironing by 10%", "setFee({c1}, 13.75) setFee({c2}, 8.8)"},
		{"home", "cancel the chores with a fee from 8 to 20", "cancelChores({c1, c2})"},
		{"home", "cancel tomorrow's chore", "cancelChores({c1})"},
		{"home", "cancel the chores due next week", "cancelChores({c2})"},
		{"home", "cancel all chores after March", "cancelChores({c3})"},
		{"home", "reschedule mowing to next Friday at 3pm", "rescheduleChore(c1, 2027-03-19T15:00:00Z)"},
		{"home", "move ironing to tomorrow", "rescheduleChore(c2, 2027-03-11T18:00:00Z)"},
		{"home", "move ironing to half past five", "rescheduleChore(c2, 2027-03-16T17:30:00Z)"},
		{"home", "reschedule mowing to in two hours", "rescheduleChore(c1, 2027-03-10T11:30:00Z)"},
		{"home", "postpone the gutters by a week", "rescheduleChore(c3, 2027-04-09T10:00:00Z)"},
		{"home", "tag mowing as outdoor and noisy", "tagChore(c1, [outdoor noisy])"},
	})
}

func TestSeveralUtterances(t *testing.T) {
	m := Default()
	expect(t, m, [][3]string{
		{"lighting", "turn off the kitchen and turn on the hall on floor 1", "turnLightOff({e1}) turnLightOn({e2})"},
		{"home", "turn on the spot, then set it to 20", "turnOnLights({l1}) setBrightness({l1}, 20)"},
		{"home", "set the spot to 10 and the study light to 20", "setBrightness({l1}, 10) setBrightness({l3}, 20)"},
		{"home", "lock the garage door and the back door", "lockDoor(d2) lockDoor(d3)"},
		{"home", "turn on the spot and open the front door", "not_allowed"},
		{"home", "turn on the spot and feed the cat", "unused_words"},
	})
	for _, c := range [][3]string{
		{"turn off the study lamp", "set it to 5", "setBrightness({l3}, 5)"},
		{"turn off the study lamp", "and the other one", "turnOffLights({l2})"},
		{"set the lamps to 10", "turn them off", "turnOffLights({l2, l3})"},
		{"set the lamps to 10", "turn it off", "ambiguous"},
		{"set the lamps to 10", "the spot too", "setBrightness({l1}, 10)"},
		{"cancel mowing", "cancel the others", "cancelChores({c2, c3})"},
		{"cancel mowing", "turn it off", "unused_words"},
	} {
		first, _ := m.Instruct(t.Context(), request(t, "home", c[0]))
		second := request(t, "home", c[1])
		second.Previous, _ = json.Marshal(first)
		if got := answer(t, m, second); got != c[2] {
			t.Errorf("%q after %q gave %s; want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestAReplyHasAStateOnlyIfTheMethodSaysWhatItDoes(t *testing.T) {
	for instruction, want := range map[string]string{
		"lock the back door":                       `{"status":"ok","call":"lockDoor(d3)","method":"lockDoor","arguments":["d3"],`,
		"open the back door":                       `"props":{"locked":false,"name":"back door","open":true}`,
		"open the back door and turn on the spot":  `{"status":"ok","confidence":`,
		"open the back door and lock the garage":   `}],"unused_words":[],"doubts":[]}`,
		"open the back door unless it is freezing": `"calls":[],`,
	} {
		reply, _ := Default().Instruct(t.Context(), request(t, "home", instruction))
		if got, _ := json.Marshal(reply); !strings.Contains(string(got), want) {
			t.Errorf("%q gave %s", instruction, got)
		}
	}
}

func TestBadRequestsAreErrors(t *testing.T) {
	for want, spoil := range map[string]func(*Request){
		"has no name":         func(r *Request) { r.App = nil },
		"state does not suit": func(r *Request) { r.State = nil },
		"not a JSON object":   func(r *Request) { r.Previous = []byte("7") },
		`no method "fly"`:     func(r *Request) { r.Previous = []byte(`{"method": "fly"}`) },
		"a list of the types": func(r *Request) { r.Previous = []byte(`[{"method": "lockDoor", "arguments": []}]`) },
		"or forget it":        func(r *Request) { r.Lessons = Lessons{{Application: "home", Words: "x", Method: "fly"}} },
	} {
		r := request(t, "home", "lock it")
		spoil(&r)
		if _, err := Default().Instruct(t.Context(), r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// groups is an embedder for which the texts of a group are the same, and all others unlike.
type groups struct {
	texts [][]string
	err   error
}

func (g groups) Embed(_ context.Context, texts ...string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vector, seed := make([]float32, 256), text
		for _, group := range g.texts {
			if strings.Contains("|"+strings.Join(group, "|")+"|", "|"+text+"|") {
				seed = group[0]
			}
		}
		var key [32]byte
		copy(key[:], seed)
		for i, random := 0, rand.New(rand.NewChaCha8(key)); i < len(vector); i++ {
			vector[i] = float32(random.NormFloat64())
		}
		vectors = append(vectors, vector)
	}
	return vectors, g.err
}

var alike = groups{texts: [][]string{{"lock", "fasten", "unfasten"}, {"light", "bulb"}, {"brightness", "glow"}, {"bedroom", "boudoir"}}}

func TestAnEncoderMatchesWordsByMeaning(t *testing.T) {
	cases := [][3]string{
		{"home", "fasten the back door", "lockDoor(d3)"},
		{"home", "turn off the study bulb", "turnOffLights({l3})"},
		{"home", "set the glow of the spot to 5", "setBrightness({l1}, 5)"},
		{"home", "turn off the boudoir light", "turnOffLights({l2})"},
	}
	for _, c := range cases {
		if got := answer(t, Default(), request(t, c[0], c[1])); got == c[2] {
			t.Errorf("%q needs no encoder", c[1])
		}
	}
	expect(t, Default().WithEncoder(alike), append(cases,
		[3]string{"home", "unfasten the back door", "off_topic"},
		[3]string{"home", "turn off the bulbs", "unknown_name"}))
	failure := errors.New("out of memory")
	if _, err := Default().WithEncoder(groups{err: failure}).Instruct(t.Context(), request(t, "home", cases[0][1])); !errors.Is(err, failure) {
		t.Error(err)
	}
}

// Word salad reaches the corners of amounts, times and references. Goroutines share the model.
func TestAnyWordsGiveAReply(t *testing.T) {
	words := strings.Fields(`turn set raise lock cancel move tag postpone double halve rename on off to by from between and or then , . ; : - " ' 's ? + %
		$ not no without except keep it them the other one too same a an another half third maximum more less than cheaper most top 0 2 10 -3 2020 1e308
		99999999999999999999 5kg 3pm 9:00 tomorrow Friday next week March 31st hours in back out of because if please saying bulb fasten
		spot lamp lights study upstairs door back mowing chores fee due tags locked unlocked running I'd é`)
	m := Default().WithEncoder(alike)
	var group sync.WaitGroup
	for seed := range uint64(4) {
		r := request(t, "home", "")
		r.Previous = []byte([]string{"", `{"method": "setBrightness", "arguments": [["l2"], 5]}`, `{"method": "lockDoor", "arguments": ["gone"]}`,
			`{"method": "tagChore", "arguments": ["c1", ["a"]]}`}[seed])
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 3 * *salads {
				r.Instruction = words[random.IntN(len(words))]
				for range random.IntN(10) {
					r.Instruction += " " + words[random.IntN(len(words))]
				}
				reply, err := m.Instruct(t.Context(), r)
				if _, encodeErr := json.Marshal(reply); encodeErr != nil || err != nil && !strings.Contains(err.Error(), "is empty") ||
					err == nil && (len(reply.Calls) == 0) == (len(reply.Doubts) == 0) {
					t.Errorf("%q: %+v, %v", r.Instruction, reply, errors.Join(err, encodeErr))
				}
			}
		})
	}
	group.Wait()
}

func TestPropertiesAreNotTakenForTheirLookalikes(t *testing.T) {
	app, err := world.DecodeApplication("wine.yaml", strings.NewReader(`{name: cellar, root: {wines: "[]Wine"},
  entities: {Wine: {name: string, ageInYears: int, price: float, rating: int}}, methods: [{name: setPrice, params: ["[]Wine", float]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	state := []byte(`[{"id": 1, "name": "Rioja", "ageInYears": 9, "price": 20, "rating": 3}, {"id": 2, "name": "Soave", "ageInYears": 1, "price": 8, "rating": 4}]`)
	for instruction, want := range map[string]string{
		"set the price to 30 for wines older than 3": "setPrice({1}, 30)",
		"reprice the worst rated wine at 15":         "setPrice({1}, 15)",
		"set the rating of the Rioja to 5":           "unused_words",
	} {
		if got := answer(t, Default(), Request{App: app, State: state, Instruction: instruction}); got != want {
			t.Errorf("%q gave %s; want %s", instruction, got, want)
		}
	}
}

package floating

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/floating/apps"
	"github.com/purport/purport/floating/world"
)

func sample(t testing.TB, name string) (*world.Application, world.State) {
	t.Helper()
	app, err := apps.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	state, err := apps.Sample(app)
	if err != nil {
		t.Fatal(err)
	}
	return app, state
}

var publishedModel = sync.OnceValues(func() (*Model, error) {
	return Train(context.Background(), seedExamples(), Options{Parser: Chart, Beam: 50})
})

func bothModels(t testing.TB) map[Parser]*Model {
	t.Helper()
	published, err := publishedModel()
	if err != nil {
		t.Fatal(err)
	}
	wide := published.file
	wide.Options.Beam = defaultBeam
	return map[Parser]*Model{Phrasal: Default(), Chart: newModel(wide)}
}

func TestDefaultServesApplicationsThatItNeverSaw(t *testing.T) {
	model := Default()
	for _, c := range [][3]string{
		{"lighting", "turn off the lights on the second floor", "turnLightOff({e3, e4, e5})"},
		{"lighting", "Turn the kitchn and bathroom lights off.", "turnLightOff({e1, e4})"},
		{"lighting", "turn on every light except the hall on floor 1", "turnLightOn({e1, e3, e4, e5})"},
		{"lighting", "turn on the hall on the top floor", "turnLightOn({e5})"},
		{"calendar", "cancel the 9:00 on Monday and the 6pm on Tuesday", "removeEvents({e3, e4})"},
		{"calendar", "make my first event on June 2nd purple", "setEventColor({e4}, PURPLE)"},
		{"calendar", "delete everything after the team lunch", "removeEvents({e1, e3})"},
		{"container", "remove the two longest containers", "removeContainers({e2, e4})"},
		{"container", "load the second container from the bottom", "loadContainers({e3})"},
		{"file", "move the biggest file from Desktop to Archive", "moveFiles({e3}, e6)"},
		{"file", "delete the pdf", "removeFiles({e1})"},
		{"list", "remove 2, 8, 13 and 34", "remove({e1, e3, e4, e5})"},
		{"list", "remove the numbers greater than 20", "remove({e2, e5})"},
		{"list", "move the top number to the bottom", "moveToEnd(e1)"},
		{"messenger", "mute the group with Noor and Sami", "muteChatGroups({e3})"},
		{"messenger", "start a chat with Rosa and Noor", "createChatGroup({e4, e6})"},
		{"messenger", "delete the muted groups", "deleteChatGroups({e2})"},
		{"workforce", "set Sami's salary to $70,000", "updateSalary(e4, 70000)"},
		{"workforce", "change Rosa's manager from Noor to Pavel", "assignEmployeesToNewManager({e3}, e2)"},
	} {
		app, state := sample(t, c[0])
		if result, err := model.Parse(app, state, c[1]); err != nil || result.String() != c[2] {
			t.Errorf("%q gave %s (%s), %v; want %s", c[1], result, result.Form, err, c[2])
		}
	}
}

func TestDoubts(t *testing.T) {
	model := Default()
	for _, c := range [][3]string{
		{"lighting", "sing me a song", "no word of the instruction names a method"},
		{"lighting", "is the hall light on?", "a question"},
		{"lighting", "don't turn off the kitchen", "says not to act"},
		{"lighting", "turn on the kitchen", "changes nothing"},
		{"lighting", "turn off the garage lights", `"garage"`},
		{"lighting", "turn off everything except the garage", `"garage"`},
		{"lighting", "turn off the bedroom on floor 7", `both "7"`},
		{"lighting", "turn off the kitchen and turn on the hall on floor 1", "one instruction at a time"},
		{"calendar", "cancel everything tomorrow", `"tomorrow"`},
		{"list", "remove 3", "not a value"},
		{"list", "move 2", "the best calls disagree"},
		{"workforce", "fire Rosa and Bob", `nothing is known as "Bob"`},
		{"workforce", "fire Noor", "Pavel still reports to Noor"},
	} {
		app, state := sample(t, c[0])
		if result, err := model.Parse(app, state, c[1]); !errors.As(err, new(*Doubt)) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q gave %s, %v; want a doubt with %q", c[1], result.Form, err, c[2])
		}
	}
	app, state := sample(t, "workforce")
	if result, _ := model.Parse(app, state, "fire Rosa because she resigned"); !slices.Equal(result.Unused, []string{"because", "resigned"}) {
		t.Errorf("the unused words are %q", result.Unused)
	}
}

func TestBadInputGivesAnErrorAndChangesNothing(t *testing.T) {
	const instruction = "turn off the kitchen"
	run := func(run func(world.Props, []any) error) func(*world.Application, world.State) string {
		return func(app *world.Application, _ world.State) string {
			app.Methods[0].Run, app.Methods[1].Run = run, run
			return instruction
		}
	}
	for want, spoil := range map[string]func(*world.Application, world.State) string{
		"the instruction is empty": func(*world.Application, world.State) string { return " \t?. " },
		"the limit is 128":         func(*world.Application, world.State) string { return strings.Repeat("off ", 200) },
		"the limit is 4096":        func(*world.Application, world.State) string { return strings.Repeat("a", 1<<20) },
		"want the type int": func(_ *world.Application, s world.State) string {
			s.Root.List("rooms")[0].Props["floor"] = int64(1)
			return instruction
		},
		"item 2: want the type Room, not null": func(_ *world.Application, s world.State) string {
			s.Root.List("rooms")[1] = nil
			return instruction
		},
		"panicked: fuse": run(func(root world.Props, _ []any) error {
			clear(root.List("rooms")[0].Props)
			panic("fuse")
		}),
		"leaves no valid state": run(func(root world.Props, _ []any) error {
			root["rooms"] = append(root.List("rooms"), nil)
			return nil
		}),
	} {
		for parser, model := range bothModels(t) {
			app, state := sample(t, "lighting")
			text := spoil(app, state)
			before := state.Fingerprint()
			if _, err := model.Parse(app, state, text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", parser, err, want)
			}
			if state.Fingerprint() != before {
				t.Errorf("%s: %q changed the state", parser, want)
			}
		}
	}
}

// Word salad reaches the corners of the readers. Goroutines share the models.
func TestAnyWordsGiveAValidCallOrADoubt(t *testing.T) {
	words := strings.Fields(`remove move set turn add rename on off to from of the all except and or , . - " ' 's : than at after least most not
		first last top middle second 2 3 0 -1 two 99999999999999999999 2.5 9:00 3pm June 2nd Monday largest oldest weirdest one only called
		hall Noor Rosa notes Archive RED loaded muted manager floor é 😀 un- o clock Ines backups kx301 Mira`)
	var scenes []Example
	for _, app := range apps.All() {
		_, state := sample(t, app.Name)
		scenes = append(scenes, Example{App: app, Initial: state})
	}
	scenes = append(scenes, slices.CompactFunc(seedExamples(), func(a, b Example) bool { return a.App == b.App })...)
	var group sync.WaitGroup
	for parser, model := range bothModels(t) {
		for i, scene := range scenes {
			group.Go(func() {
				random := rand.New(rand.NewPCG(uint64(i), 0))
				for range map[Parser]int{Phrasal: *salads, Chart: *salads / 20}[parser] {
					text := "x"[:random.IntN(2)]
					for range 1 + random.IntN(12) {
						text += " " + words[random.IntN(len(words))]
					}
					result, err := model.Parse(scene.App, scene.Initial, text)
					if err == nil && (result.Confidence <= 0 || result.State.Fingerprint() == scene.Initial.Fingerprint()) ||
						err != nil && !errors.As(err, new(*Doubt)) && !strings.Contains(err.Error(), "is empty") {
						t.Errorf("%s, %q: %v, %v", parser, text, result.Call, err)
					}
				}
			})
		}
	}
	group.Wait()
}

var salads = flag.Int("salads", 100, "random instructions to each application")

// hotel has 1,000 rooms on 50 floors.
func hotel(t testing.TB) (*world.Application, world.State) {
	app, _ := sample(t, "lighting")
	rooms := make([]*world.Entity, 1000)
	for i := range rooms {
		rooms[i] = &world.Entity{ID: fmt.Sprint("r", i), Type: "Room", Props: world.Props{
			"roomName": fmt.Sprint("suite", i), "floor": 1 + i/20, "lightMode": world.Enum([]string{"ON", "ON", "OFF"}[i%3]),
		}}
	}
	return app, world.State{Root: world.Props{"rooms": rooms}}
}

const hotelInstruction = "turn off the lights on floors 2, 7 and 30 except suite21 and suite130"

func TestAThousandEntitiesStayWithinBounds(t *testing.T) {
	app, state := hotel(t)
	calls, run := 0, app.Methods[1].Run
	app.Methods[1].Run = func(root world.Props, args []any) error { calls++; return run(root, args) }
	for parser, model := range bothModels(t) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		calls = 0
		result, err := model.Parse(app, state, hotelInstruction)
		runtime.ReadMemStats(&after)
		if parser == Phrasal && (err != nil || len(result.Args[0].([]*world.Entity)) != 58) {
			t.Errorf("got %s, %v", result.Form, err)
		}
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; calls > 502 || allocated > 512 {
			t.Errorf("%s made %d calls and allocated %d MiB", parser, calls, allocated)
		}
	}
}

func BenchmarkThousandEntities(b *testing.B) {
	app, state := hotel(b)
	for parser, model := range bothModels(b) {
		b.Run(string(parser), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = model.Parse(app, state, hotelInstruction)
			}
		})
	}
}

func TestFormsShowHowArgumentsAreSelected(t *testing.T) {
	for _, c := range [][3]string{
		{"list", "remove 2, 8 and 13", "remove(R[ListElement.value].2 ∪ R[ListElement.value].8 ∪ R[ListElement.value].13)"},
		{"lighting", "turn off floor 2 except the bedroom", `turnLightOff(R[Room.floor].2 \ (R[Room.floor].2 ∩ R[Room.roomName]."bedroom"))`},
		{"file", "delete the two largest files on the Desktop",
			`removeFiles(argmax(Directory.childFiles.R[Directory.name]."Desktop", File.sizeInBytes, take 2))`},
	} {
		app, state := sample(t, c[0])
		if result, err := Default().Parse(app, state, c[1]); result.Form != c[2] {
			t.Errorf("%q gave %s, %v", c[1], result.Form, err)
		}
	}
}

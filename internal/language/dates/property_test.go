package dates

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purport/purport/internal/language/text"
)

// checkAny holds for every sentence: phrases are in order, and readings are well formed.
func checkAny(t *testing.T, sentence string, now time.Time, s Settings) {
	t.Helper()
	tokens := text.Tokenize(sentence)
	FieldsAt(tokens)
	ClockAt(tokens)
	for kind, layout := range [...]string{Date: time.DateOnly, Time: time.TimeOnly, DateTime: time.RFC3339, Duration: ""} {
		end := 0
		for _, p := range Find(sentence, tokens, Kind(kind)) {
			if p.From < end || p.To <= p.From || p.To > len(tokens) {
				t.Fatalf("%q: tokens %d to %d after %d", sentence, p.From, p.To, end)
			}
			end = p.To
			for _, value := range p.Resolve(now, s) {
				_, isDuration := Seconds(value)
				if _, err := time.Parse(layout, value); err != nil && !isDuration {
					t.Fatalf("%q gave %q", sentence, value)
				}
			}
		}
	}
}

func paris(t testing.TB) time.Time {
	t.Helper()
	now, err := ParseNow("2027-03-27T02:30:00[Europe/Paris]")
	if err != nil {
		t.Fatal(err)
	}
	return now
}

func TestRandomSentences(t *testing.T) {
	words := strings.Fields(strings.Join([]string{monthNames, weekdayNames, unitNames, joiners, rangeWords, links,
		"the the of of in a an next last this same time half quarter past ago from now end mid weekend easter eve tonight",
		"today evening night midnight am pm utc est pacific + / . ' @ one twenty first second hundred point oh é",
		"0 1 2 5 12 13 29 31 3rd 31st 99 645 2027 9999999 1.5 5:30 23:59:59 3/4 2/29 2027-03-28 20270101"}, " "))
	words = append(words, slices.Sorted(maps.Keys(spellings))[:20]...)
	random, now := rand.New(rand.NewPCG(1, 2)), paris(t)
	for range 5000 {
		var sentence strings.Builder
		for range 1 + random.IntN(8) {
			sentence.WriteString(words[random.IntN(len(words))] + []string{" ", " ", " ", " ", "", "-"}[random.IntN(6)])
		}
		s := Settings{random.IntN(2) == 0, random.IntN(2) == 0, random.IntN(60) - 20}
		checkAny(t, sentence.String(), now.AddDate(0, 0, random.IntN(800)), s)
	}
}

func TestEveryDayReadsBack(t *testing.T) {
	now := paris(t)
	for d := dayOf(2027, 12, 1); d.Year() < 2029; d = d.AddDate(0, 0, 1) {
		for _, layout := range []string{time.DateOnly, "Monday, January 2, 2006", "2 Jan 2006", "1/2/06", "02-Jan-06"} {
			sentence := d.Format(layout)
			found := Find(sentence, text.Tokenize(sentence), Date)
			if len(found) != 1 || found[0].Resolve(now, Settings{})[0] != d.Format(time.DateOnly) {
				t.Fatalf("%q was not read", sentence)
			}
		}
	}
}

func TestEveryRegionHasItsOffset(t *testing.T) {
	for _, r := range regions {
		region := zone{region: r.name}.location()
		_, january := dayOf(2024, 1, 1).In(region).Zone()
		_, july := dayOf(2024, 7, 1).In(region).Zone()
		if min(january, july) != int(r.hours*hourSeconds) {
			t.Errorf("%s is not %v hours from UTC", r.name, r.hours)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"next Friday at 5", "2027-03-28T02:30:00+01:00", "1h30 before noon on 3/4 EST", "the last Friday of May '27"} {
		f.Add(seed, 0)
	}
	now := paris(f)
	f.Fuzz(func(t *testing.T, sentence string, n int) {
		checkAny(t, sentence, now, Settings{n&1 != 0, n&2 != 0, n >> 2})
	})
}

// The time for a token must not grow with the sentence, even where rules nest.
func BenchmarkFind(b *testing.B) {
	for _, phrase := range []string{"please book a table", "a day after Friday", "1 hour before the", "one two 3 4"} {
		for name, repeats := range map[string]int{"64": 16, "256": 64} {
			sentence := strings.Repeat(phrase+" ", repeats)
			tokens := text.Tokenize(sentence)
			b.Run(phrase+"/"+name, func(b *testing.B) {
				for b.Loop() {
					Find(sentence, tokens, DateTime)
				}
			})
		}
	}
}

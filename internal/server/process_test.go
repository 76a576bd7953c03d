package server

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/internal/server/store"
)

// The tests in this file run the real binary. 'make serve-test' sets their flags.
var (
	binary   = flag.String("binary", "", "the purport binary")
	kills    = flag.Int("kills", 100, "rounds of kill -9")
	users    = flag.Int("users", 10_000, "users with 10 lessons each")
	requests = flag.Int("requests", 1_000_000, "requests over which memory must be flat")
	reloads  = flag.Int("reloads", 100, "reloads among those requests")
)

func needBinary(t *testing.T) {
	if *binary == "" || runtime.GOOS != "linux" {
		t.Skip("skipped: 'make serve-test' runs it, on Linux")
	}
}

func launch(t *testing.T, flags ...string) *servetest.Process {
	p, err := servetest.Start(*binary, append(flags, "--timeout=5m")...) // a busy machine must not fail these tests
	check(t, err)
	t.Cleanup(func() { _ = p.End(os.Kill) })
	return p
}

// inParallel calls work with each of 0 to n-1.
func inParallel(t *testing.T, n int, work func(i int) error) {
	t.Helper()
	var group errgroup.Group
	var next atomic.Int64
	for range 32 {
		group.Go(func() (err error) {
			for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
				err = work(i)
			}
			return err
		})
	}
	check(t, group.Wait())
}

// parsesAs reports a parse that lacks the user's nth lesson.
func parsesAs(p *servetest.Process, user string, n int) error {
	got, err := p.Parse(user, servetest.Word(n)+" the kitchen lights")
	if err == nil && meaning(got) != kitchenOff {
		return fmt.Errorf("%s lacks lesson %d: %+v", user, n, got)
	}
	return err
}

func TestProcessKilledLosesNoAcknowledgedLesson(t *testing.T) {
	needBinary(t)
	fallback := new(answering)
	fallback.Store(new(dimHall))
	behind := httptest.NewServer(fallback)
	defer behind.Close()
	flags := []string{"-m", saved(t, callingModel()), "--store", newSQLite(t), "--fallback", behind.URL, "--learn", "--min-confidence", "1"}
	random := rand.New(rand.NewPCG(1, 2))
	var acknowledged sync.Map // each user's count
	var total atomic.Int64
	for round := range *kills {
		p, enough := launch(t, flags...), total.Load()+1+random.Int64N(20)
		var teachers sync.WaitGroup
		for teacher := range 4 {
			teachers.Go(func() {
				for n := 0; ; n++ {
					user := fmt.Sprint(round, teacher, n/10)
					// What is learned goes into the same record as what is taught.
					_, _ = p.Do("POST", completionsPath, chatBody(`"user":"`+user+`"`, "gloom "+dimPair(n%10).New)) // the lesson fails too
					if _, err := p.Teach(user, dimPair(n%10)); err != nil {
						return
					}
					acknowledged.Store(user, n%10+1)
					total.Add(1)
				}
			})
		}
		servetest.Eventually(t, "teaching is under way", func() bool { return total.Load() >= enough })
		_ = p.End(os.Kill)
		teachers.Wait()
	}
	p := launch(t, flags...)
	learned := 0
	for user, count := range acknowledged.Range {
		kept := must(p.Lessons(user.(string)))
		learned += len(kept)
		kept = slices.DeleteFunc(kept, func(l finetune.Lesson) bool { return l.Observed })
		learned -= len(kept)
		for n := range count.(int) {
			if !slices.ContainsFunc(kept, func(l finetune.Lesson) bool { return l.Pairs[0] == dimPair(n) }) {
				t.Errorf("user %q lost lesson %d", user, n)
			}
		}
		if got := must(p.Parse(user.(string), dimPair(count.(int)-1).New)); len(got.Calls) != 1 || got.Calls[0].Name != "dim" {
			t.Errorf("user %q gets %s", user, got.Form)
		}
	}
	check(t, p.End(syscall.SIGTERM))
	if t.Logf("%d lessons were acknowledged and %d learned over %d kills", total.Load(), learned, *kills); learned == 0 {
		t.Error("nothing was learned meanwhile")
	}
}

// dimPair teaches that the nth invented word means "dim".
func dimPair(n int) data.Pair {
	return data.Pair{New: servetest.Word(n) + " the hall", Known: "dim the hall"}
}

func TestProcessHoldsManyUsers(t *testing.T) {
	needBinary(t)
	const lessons, taught = 10, 20
	location := newSQLite(t)
	p := launch(t, "-m", saved(t, firstModel()), "--store", location)
	inParallel(t, taught*lessons, func(i int) error {
		_, err := p.Teach(fmt.Sprint(i%taught), nthPair(i))
		return err
	})
	// The other users get copies of those records, which share nothing once loaded.
	rows := must(store.Open(t.Context(), location))
	defer func() { check(t, rows.Close()) }()
	for user := taught; user < *users; user++ {
		check(t, rows.Put(t.Context(), fmt.Sprint(user), store.None, must(rows.Get(t.Context(), fmt.Sprint(user%taught), store.None))))
	}
	inParallel(t, 2**users, func(i int) error { return parsesAs(p, fmt.Sprint(i%*users), i%*users%taught) })

	_, peak, err := p.ResidentMiB()
	check(t, err)
	cached, estimate, live := must(p.Metric("cache_users")), must(p.Metric("cache_bytes")), must(p.Metric("heap_live_bytes"))
	t.Logf("%.0f users cached: at most %.0f MiB resident; %.0f MiB live, estimated at %.0f", cached, peak, live/(1<<20), estimate/(1<<20))
	if int(cached) != *users || peak >= 500 {
		t.Errorf("want all %d users in under 500 MiB", *users)
	}
}

func TestProcessMemoryIsFlat(t *testing.T) {
	needBinary(t)
	const taught = 16
	path := saved(t, firstModel())
	p := launch(t, "-m", path, "--store", newSQLite(t))
	for user := range taught {
		must(p.Teach(fmt.Sprint(user), nthPair(user)))
	}
	var resident []float64
	each := *requests / *reloads
	for round := range *reloads {
		next := secondModel()
		if round%2 == 1 {
			next = firstModel()
		}
		check(t, next.Save(path))
		inParallel(t, each, func(i int) (err error) {
			if i == each/2 { // no request may fail across the reload
				if err := p.Signal(syscall.SIGHUP); err != nil {
					return err
				}
			}
			if i%10 == 0 {
				_, err = p.Parse(fmt.Sprint("stranger", round*each+i), nthPair(round*each+i).New)
				return err
			}
			return parsesAs(p, fmt.Sprint(i%taught), i%taught)
		})
		servetest.Eventually(t, "the model changes", func() bool { return must(p.Parse("", "")).Model == next.Hash() })
		now, _, err := p.ResidentMiB()
		check(t, err)
		if resident = append(resident, now); len(resident)%10 == 0 {
			t.Logf("%.1f MiB after %d requests", now, len(resident)*each)
		}
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	fifth := len(resident) / 5
	early, late := median(resident[fifth:2*fifth]), median(resident[4*fifth:])
	t.Logf("over %d requests and %d reloads: %.1f MiB resident in the second fifth, %.1f in the last", *requests, *reloads, early, late)
	if late > 1.1*early {
		t.Errorf("memory grew: %.0f", resident)
	}
}

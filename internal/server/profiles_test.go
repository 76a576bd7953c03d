package server

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/internal/testkit"
)

func TestNoLessonChangesAnothersParse(t *testing.T) {
	r := start(t, Config{CacheBytes: 8 << 10}) // so small that users evict each other
	untaught := servetest.JSON(must(r.Parse("", probe)).Result)
	var group sync.WaitGroup
	for i := range 6 {
		user, pair, form := fmt.Sprint("user", i), killIsOff, kitchenOff
		if i%2 == 1 {
			pair, form = killIsOn, kitchenOn
		}
		group.Go(func() {
			for range 5 {
				r.teach(user, pair)
				r.expectMeaning(user, form, "current")
				r.expect(204, "", "DELETE", servetest.UserPath(user), "")
			}
		})
		group.Go(func() {
			for j := range 20 {
				got, err := r.Parse(strings.Repeat("bystander", j%2), probe)
				if err != nil || servetest.JSON(got.Result) != untaught {
					t.Errorf("got %+v (%v), want %s", got, err, untaught)
				}
			}
		})
	}
	group.Wait()
}

func TestCacheKeepsToItsLimitAndToTheLatest(t *testing.T) {
	now := time.Now()
	c := newCache(3 * profile{}.bytes("a"))
	for _, user := range []string{"a", "b", "a", "c", "d"} {
		c.put(user, profile{asOf: now, revision: 2})
	}
	if _, kept := c.get("b"); kept || c.bytes != c.limit {
		t.Errorf("the cache has %q in %d bytes", c.profiles.Keys(), c.bytes)
	}
	if got := c.put("a", profile{asOf: now.Add(-time.Second), revision: 1}); got.revision != 2 {
		t.Error("an earlier read replaced a later one")
	}
	c.put("a", profile{asOf: now, revision: 2, count: 1, on: &generation{hash: "new", number: 2}})
	got := c.put("a", profile{asOf: now.Add(time.Second), revision: 2, count: 1, on: &generation{hash: "old", number: 1}})
	if got.on.hash != "new" || !got.asOf.After(now) {
		t.Errorf("a check that a replay overtook left %+v", got)
	}
	c.put("huge", profile{storedBytes: c.limit})
	if _, kept := c.get("huge"); !kept {
		t.Error("lessons that fill the cache would be read again for each parse")
	}
	c.put("b", profile{})
	if users, size := c.size(); size > c.limit {
		t.Errorf("%d users take %d bytes", users, size)
	}
}

func TestGoldenDatabaseServesItsLessonsOnALaterModel(t *testing.T) {
	golden := must(os.ReadFile("store/testdata/v1.db"))
	r := startOn(t, testkit.File(t, "copy.db", string(golden)), firstModel(), Config{})
	r.expectMeaning("ann", kitchenOff, "current")
	if id := r.teach("ann", zoltUnlocks); id != 8 || len(must(r.Lessons("ann"))) != 7 {
		t.Errorf("lesson %d joined %+v", id, must(r.Lessons("ann")))
	}
}

func TestUnreadableLessonsAreKept(t *testing.T) {
	r := start(t, Config{})
	check(t, r.server.store.Put(t.Context(), "ann", store.None, store.Record{Revision: 1, Lessons: []byte("from the future")}))
	r.expectMeaning("ann", "", "unavailable")
	r.expect(500, "internal", "POST", "/v1/users/ann/lessons", killBody)
	if record := must(r.server.store.Get(t.Context(), "ann", store.None)); record.Revision != 1 {
		t.Error("they were overwritten")
	}
	r.expect(204, "", "DELETE", "/v1/users/ann", "")
	r.teach("ann", killIsOff)
}

// testReplicas runs two replicas on different models, as in the middle of a roll-out.
func testReplicas(t *testing.T, location string) (a, b *replica) {
	a, b = startOn(t, location, firstModel(), Config{}), startOn(t, location, secondModel(), Config{})
	b.expectMeaning("ann", "", "current")
	a.teach("ann", killIsOff)
	time.Sleep(freshFor)
	b.expectMeaning("ann", kitchenOff, "current")
	a.expectMeaning("ann", kitchenOff, "current")
	a.expectMetric("replays_total", 0)

	const each = 8
	var group sync.WaitGroup
	for i := range 2 * each {
		group.Go(func() { []*replica{a, b}[i%2].teach("bob", nthPair(i)) })
	}
	group.Wait()
	ids, sentences := map[int]bool{}, map[string]bool{}
	for _, lesson := range must(a.Lessons("bob")) {
		ids[lesson.ID], sentences[lesson.Pairs[0].New] = true, true
	}
	if len(ids) != 2*each || len(sentences) != 2*each {
		t.Errorf("%d concurrent lessons left %d ids and %d sentences", 2*each, len(ids), len(sentences))
	}
	return a, b
}

func TestReplicasOnSQLite(t *testing.T) { testReplicas(t, newSQLite(t)) }

func TestReplicasOnPostgresThroughAnOutage(t *testing.T) {
	database := servetest.NewPostgres(t)
	a, b := testReplicas(t, database.URL("postgres"))
	a.teach("cat", killIsOn)
	database.Crash()
	time.Sleep(freshFor)
	a.expectMeaning("cat", kitchenOn, "stale")
	b.expectMeaning("cat", "", "unavailable")
	b.expectMeaning("", "", "")
	a.expect(503, "store_unavailable", "POST", "/v1/users/cat/lessons", killBody)
	a.expect(503, "store_unavailable", "DELETE", "/v1/users/cat", "")
	servetest.Eventually(t, "both see the outage", func() bool { return !a.server.store.Up() && !b.server.store.Up() })
	a.expect(200, `"store_up":false`, "GET", "/readyz", "")

	database.Start()
	servetest.Eventually(t, "both recover", func() bool { return a.server.store.Up() && b.server.store.Up() })
	b.expectMeaning("cat", kitchenOn, "current")
	a.teach("cat", zoltUnlocks)
}

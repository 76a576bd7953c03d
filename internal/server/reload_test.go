package server

import (
	"bytes"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/model"
)

var thirdModel = sync.OnceValue(func() *model.Model { return trainOn("(turn_off (lights") })

func startReloadable(t *testing.T) *replica {
	return start(t, Config{ModelPath: saved(t, firstModel())})
}

func (r *replica) reload(m *model.Model) {
	r.t.Helper()
	check(r.t, m.Save(r.server.config.ModelPath))
	r.expect(200, m.Hash(), "POST", "/v1/reload", "")
}

// stopTeaching keeps all lessons and replays waiting, until resume.
func (r *replica) stopTeaching() (resume func()) {
	threads := r.server.teachers.threads
	for range cap(threads) {
		check(r.t, threads.acquire(r.t.Context()))
	}
	resume = sync.OnceFunc(func() {
		for range cap(threads) {
			threads.release()
		}
	})
	r.t.Cleanup(resume)
	return resume
}

// modelOf checks that a user's parse has their lesson, and returns the model that made it.
func (r *replica) modelOf(user string) string {
	r.t.Helper()
	reply := r.expect(200, `"lessons_status":"current"`, "POST", "/v1/parse", servetest.JSON(map[string]string{"user": user, "sentence": probe}))
	hash := reply.Header.Get("Purport-Model")
	if body := string(reply.Body); !strings.Contains(body, hash) || !strings.Contains(body, kitchenOff) || !strings.Contains(body, `"unknown_words":[]`) {
		r.t.Fatalf("%s got %s from the model %s", user, body, hash)
	}
	return hash
}

func (r *replica) emptyCache() { r.server.cache.removeIf(func(profile) bool { return true }) }

func TestReload(t *testing.T) {
	start(t, Config{}).expect(409, "-m", "POST", "/v1/reload", "")
	r := startReloadable(t)
	r.teach("ann", zoltUnlocks)
	r.teach("ann", killIsOff)
	check(t, os.Truncate(r.server.config.ModelPath, 5000))
	r.expect(409, "model.safetensors", "POST", "/v1/reload", "")
	r.expect(200, firstModel().Hash(), "GET", "/readyz", "")
	r.expectMetric(`reloads_total{result="failed"}`, 1)

	r.reload(secondModel())
	r.expect(200, secondModel().Hash(), "GET", "/readyz", "")
	r.expectMetric("replays_total", 0)
	if got := must(r.Lessons("ann")); len(got) != 2 || !strings.Contains(got[0].Problem, "door") || got[1].Problem != "" {
		t.Errorf("only the lesson on doors should have a problem: %+v", got)
	}
	servetest.Eventually(t, "the replay is stored", func() bool {
		return bytes.Contains(must(r.server.store.Get(t.Context(), "ann", store.None)).Lessons, []byte(secondModel().Hash()))
	})
	r.emptyCache()
	if r.modelOf("ann") != secondModel().Hash() {
		t.Error("the stored replay was not used")
	}
	r.expectMetric("replays_total", 1)

	r.reload(firstModel())
	if got := must(r.Lessons("ann")); len(got) != 2 || got[0].Problem != "" {
		t.Errorf("the old model should bring the lesson back: %+v", got)
	}
}

func TestUsersKeepTheOldModelUntilTheirLessonsAreReplayed(t *testing.T) {
	r, users := startReloadable(t), []string{"uncached", "cached"}
	for _, user := range users {
		r.emptyCache()
		r.teach(user, killIsOff)
	}
	must(r.Parse("untaught", probe))
	resume := r.stopTeaching()
	for _, m := range []*model.Model{secondModel(), thirdModel()} {
		r.reload(m)
		for _, user := range users {
			if r.modelOf(user) != firstModel().Hash() {
				t.Errorf("%s left the first model", user)
			}
		}
		if got := must(r.Parse("untaught", probe)); got.Model != m.Hash() {
			t.Errorf("a user without lessons got %+v", got)
		}
	}
	resume()
	for _, user := range users {
		servetest.Eventually(t, user+" is on the new model", func() bool { return r.modelOf(user) == thirdModel().Hash() })
	}
	r.expectMetric("degraded_parses_total", 0)
}

func TestALateReplayBringsBackNoErasedUser(t *testing.T) {
	r := startReloadable(t)
	r.teach("ann", killIsOff)
	resume := r.stopTeaching()
	r.reload(secondModel())
	r.modelOf("ann")
	r.expect(204, "", "DELETE", "/v1/users/ann", "")
	resume()
	servetest.Eventually(t, "the replay ends", func() bool { return len(r.server.replays.queue) == 0 })
	r.expectMetric("replays_total", 1)
	r.expectMeaning("ann", "", "current")
	r.expect(200, `"lessons":[]`, "GET", "/v1/users/ann/lessons", "")
}

func TestIdleUsersKeepNoModelInMemory(t *testing.T) {
	r := startReloadable(t)
	r.teach("ann", killIsOff)
	idle, _ := r.server.cache.get("ann")
	idle.asOf = idle.asOf.Add(-2 * idleAfter)
	r.emptyCache()
	r.server.cache.put("ann", idle)
	r.reload(secondModel())
	r.reload(thirdModel())
	r.expectMetric("cache_users", 0)
	if r.modelOf("ann") != thirdModel().Hash() {
		t.Error("the lessons were not replayed")
	}
}

func TestAParseWithoutItsLessonsIsNeverConfident(t *testing.T) {
	location := newSQLite(t)
	startOn(t, location, firstModel(), Config{}).teach("ann", killIsOff)
	r := startOn(t, location, secondModel(), Config{Timeout: 3 * time.Second})
	resume := r.stopTeaching()
	r.expect(200, `"form":"","confidence":0,"unknown_words":[],"doubts":[{"kind":"ambiguous","words":[],"message":"your lessons could not be read just now"}],`+
		`"corrections":[],"n_best":[{"form":"`+kitchenOn+`","confidence":0}]}]`, "POST", "/v1/parse/batch",
		`{"user": "ann", "sentences": ["turn on the kitchen lights"], "min_confidence": 0.01, "n_best": 1}`)
	resume()
	servetest.Eventually(t, "the replay that it began ends", func() bool { return must(r.Metric("replays_total")) == 1 })
}

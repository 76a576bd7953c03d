package server

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTeachingByForm(t *testing.T) {
	const path, lesson = "/v1/users/ann/lessons", `{"examples": [{"sentence": "water the hall", "form": "(water hall:room)"}]`
	r := start(t, Config{})
	var tried triedReply
	check(t, json.Unmarshal(r.expect(200, "", "POST", path, lesson+`, "dry_run": true}`).Body, &tried))
	if len(tried.Changes) == 0 || !strings.HasPrefix(tried.Changes[0].After, "(water ") || len(must(r.Lessons("ann"))) > 0 {
		t.Errorf("a dry run gave %+v, or was saved", tried)
	}
	for range 2 {
		r.expect(201, "", "POST", path, lesson+"}", "Idempotency-Key", "once")
	}
	r.expect(422, "refused", "POST", path, lesson+`, "only_this": true}`, "Idempotency-Key", "once")
	if got := must(r.Parse("ann", "water the kitchen")).Form; got != "(water kitchen:room)" || len(must(r.Lessons("ann"))) != 1 {
		t.Errorf("got %s, and %+v", got, must(r.Lessons("ann")))
	}
	r.expect(422, "refused", "POST", path, `{"examples": [{"sentence": "water it", "form": "(water"}]}`)
	r.expect(400, "bad_request", "POST", path, `{"examples": [{"sentence": "water it"}]}`)
	r.expect(400, "bad_request", "POST", path, lesson+`, "pairs": [{"new": "a", "known": "b"}]}`)
	r.expect(413, "too_large", "POST", path, `{"examples": [`+strings.Repeat(`{"sentence": "a", "form": "(b)"},`, 1000)+`{}]}`)
}

package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/server/servetest"
	"github.com/purport/purport/model"
)

func TestParsesAsTheLibraryDoes(t *testing.T) {
	r := start(t, Config{})
	sentences := []string{"turn on the kitchen lights", probe, "", strings.Repeat("a ", 300), `<b>"it's"</b> ../`}
	options := model.Options{NBest: 3, MinConfidence: 0.5, Explain: true}
	request := map[string]any{"sentences": sentences, "n_best": 3, "min_confidence": 0.5, "explain": true}
	var batch struct{ Results []parsed }
	check(t, json.Unmarshal(r.expect(200, firstModel().Hash(), "POST", "/v1/parse/batch", servetest.JSON(request)).Body, &batch))
	delete(request, "sentences")
	for i, sentence := range sentences {
		want, err := firstModel().ParseWith(sentence, options)
		if got := batch.Results[i]; servetest.JSON(got.Result) != servetest.JSON(want) || (got.Error != nil) != (err != nil) {
			t.Errorf("in a batch %q gave %+v, want %+v", sentence, got, want)
		}
		if request["sentence"] = sentence; err == nil {
			r.expect(200, strings.TrimSuffix(servetest.JSON(want), "}"), "POST", "/v1/parse", servetest.JSON(request))
		}
	}
	r.expect(200, `"results":[]`, "POST", "/v1/parse/batch", "\ufeff{\"sentences\": []}\r\n")
}

func TestTeachListForgetErase(t *testing.T) {
	r := start(t, Config{})
	r.expectMeaning("ann", "", "current")
	r.expect(200, `"lessons":[]`, "GET", "/v1/users/ann/lessons", "")
	id := r.teach("ann", killIsOff)
	r.teach("ann", zoltUnlocks)
	r.expectMeaning("ann", kitchenOff, "current")
	r.expectMeaning("", "", "")
	r.expect(200, `"lessons":[1]`, "POST", "/v1/parse/batch", `{"user": "ann", "explain": true, "sentences": ["`+probe+`"]}`)

	path := fmt.Sprint("/v1/users/ann/lessons/", id)
	r.expect(404, "no lesson", "DELETE", "/v1/users/bob/lessons/1", "")
	r.expect(204, "", "DELETE", path, "")
	r.expect(404, "no lesson", "DELETE", path, "")
	r.expectMeaning("ann", "", "current")
	if left := must(r.Lessons("ann")); len(left) != 1 || left[0].Pairs[0] != zoltUnlocks {
		t.Errorf("the lessons left are %+v", left)
	}

	r.teach("ann", killIsOn)
	r.expectMeaning("ann", kitchenOn, "current")
	r.expect(204, "", "DELETE", "/v1/users/ann", "")
	r.expectMeaning("ann", "", "current")
	r.expect(200, `"lessons":[]`, "GET", "/v1/users/ann/lessons", "")
}

func TestBadRequests(t *testing.T) {
	r := start(t, Config{})
	const parse, batch, lessons = "/v1/parse", "/v1/parse/batch", "/v1/users/ann/lessons"
	for _, c := range []struct {
		method, path, body string
		status             int
		says               string
	}{
		{"POST", parse, ``, 400, "JSON object"},
		{"POST", parse, `null`, 400, "JSON object"},
		{"POST", parse, `{}`, 400, "sentence"},
		{"POST", parse, `{"sentence": "a"`, 400, "EOF"},
		{"POST", parse, `{"sentence": "a"} {}`, 400, "goes on"},
		{"POST", parse, `{"sentence": "a", "usr": "ann"}`, 400, "usr"},
		{"POST", parse, `{"sentence": "a", "user": 7}`, 400, `\"user\" cannot be a JSON number`},
		{"POST", parse, "{\"sentence\": \"\xff\"}", 400, "UTF-8"},
		{"POST", parse, `{"sentence": "a", "user": "a\u0000"}`, 400, "control"},
		{"POST", parse, `{"sentence": "a", "user": "\ud800"}`, 400, "UTF-8"},
		{"POST", parse, `{"sentence": "a", "user": ".."}`, 400, "another name"},
		{"POST", parse, `{"sentence": "a", "n_best": 17}`, 400, "n_best"},
		{"POST", parse, `{"sentence": "a", "min_confidence": 2}`, 400, "min_confidence"},
		{"POST", parse, `{"sentence": "` + strings.Repeat("a ", 300) + `"}`, 413, "300 words"},
		{"POST", parse, strings.Repeat(" ", maxBodyBytes+1), 413, "bytes"},
		{"POST", batch, `{}`, 400, "sentences"},
		{"POST", batch, servetest.JSON(map[string]any{"sentences": make([]string, maxBatch+1)}), 413, "257 sentences"},
		{"POST", lessons, `{"pairs": []}`, 400, "pairs"},
		{"POST", lessons, `{"pairs": [{"new": "a"}]}`, 400, "pair 1"},
		{"POST", lessons, servetest.JSON(map[string]any{"pairs": slices.Repeat([]data.Pair{killIsOn}, 101)}), 413, "101 pairs"},
		{"POST", lessons, `{"pairs": [{"new": "kill the lights", "known": "zap the lights"}]}`, 422, "zap"},
		{"GET", "/v1/users/%ff/lessons", "", 400, "UTF-8"},
		{"GET", servetest.UserPath(strings.Repeat("a", 257)) + "/lessons", "", 400, "257 bytes"},
		{"DELETE", lessons + "/first", "", 404, "no lesson"},
		{"DELETE", "/v1/users/ann/../bob", "", 404, "not_found"},
		{"GET", "/assets/..%2Fopenapi.json", "", 404, "not_found"},
		{"GET", "/v2", "", 404, "not_found"},
		{"GET", parse, "", 405, "POST"},
	} {
		r.expect(c.status, c.says, c.method, c.path, c.body)
	}
	r.expect(200, `"lessons":[]`, "GET", lessons, "")
}

func TestNamesAndSentencesStayText(t *testing.T) {
	r := start(t, Config{})
	users := []string{"<script>alert(1)</script>", `"'; DROP TABLE purport_users; --`, "../", "../bob", "a/lessons", "%2F", "a?b#c", "安 ", "Bob"}
	for i, user := range users {
		pair := data.Pair{New: `<script>"` + servetest.Word(i) + `'</script> ../ the hall lights`, Known: killIsOff.Known}
		r.teach(user, pair)
		reply := r.expect(200, "", "GET", servetest.UserPath(user)+"/lessons", "")
		if got := must(r.Lessons(user)); len(got) != 1 || !reflect.DeepEqual(got[0].Pairs, []data.Pair{pair}) || bytes.ContainsRune(reply.Body, '<') {
			t.Errorf("%q has %s", user, reply.Body)
		}
	}
	r.expect(200, `"lessons":[]`, "GET", "/v1/users/bob/lessons", "")
}

func TestLogsHoldNoUsersTextUnlessAsked(t *testing.T) {
	for _, asked := range []bool{false, true} {
		var log bytes.Buffer
		r := start(t, Config{Log: slog.New(slog.NewJSONHandler(&log, nil)), LogSentences: asked})
		r.teach("annika", killIsOff)
		r.expectMeaning("annika", kitchenOff, "current")
		r.expect(422, "zap", "POST", "/v1/users/annika/lessons", `{"pairs": [{"new": "kill it", "known": "zap it"}]}`)
		r.stop()
		holdsText := regexp.MustCompile("annika|kill|zap|kitchen").Match(log.Bytes())
		if holdsText != asked || !strings.Contains(log.String(), `"status":422`) {
			t.Errorf("with LogSentences %v, the log is\n%s", asked, &log)
		}
	}
}

func TestMetrics(t *testing.T) {
	r := start(t, Config{})
	r.expectMeaning("ann", "", "current")
	r.expect(400, "", "POST", "/v1/parse", "")
	r.expectMetric(`requests_total{route="POST /v1/parse",status="400"}`, 1)
	r.expectMetric(`request_seconds_bucket{route="POST /v1/parse",le="+Inf"}`, 2)
	r.expectMetric("sentences_total", 1)
	r.expectMetric("cache_users", 1)

	for _, bound := range strings.Fields("0.0005 0.001 0.0025 0.005 0.01 0.025 0.05 0.1 0.25 1 5") {
		r.expectMetric(`request_seconds_bucket{route="GET /livez",le="`+bound+`"}`, 0)
	}
	for _, series := range strings.Fields(`degraded_parses_total replays_total reloads_total{result="ok"} reloads_total{result="failed"}
		queued{queue="parse"} queued{queue="lesson"} queued{queue="replay"} store_up cache_bytes heap_live_bytes goroutines`) {
		if _, err := r.Metric(series); err != nil {
			t.Error(err)
		}
	}
	r.expectMetric(`model_info{model="`+r.expect(200, "", "GET", "/livez", "").Header.Get("Purport-Model")+`"}`, 1)

	sample, family := regexp.MustCompile(`^\w+(\{\w+="[^"]*"(,\w+="[^"]*")*\})? [0-9.e+-]+\n$`), "none"
	for line := range strings.Lines(string(r.expect(200, "", "GET", "/metrics", "").Body)) {
		if strings.HasPrefix(line, "# ") {
			family = strings.Fields(line)[2]
		} else if !sample.MatchString(line) || !strings.HasPrefix(line, family) {
			t.Errorf("%q is no sample of %s", line, family)
		}
	}
}

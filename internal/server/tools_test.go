package server

import (
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/train"
)

func TestAConversationOfToolCalls(t *testing.T) {
	m, _, err := train.Train(t.Context(), sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory"})
	check(t, err)
	r := startOn(t, newSQLite(t), m, Config{})
	r.teach("ann", data.Pair{New: "zap the hall", Known: "dim the hall"})
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"sentence":"book a table for two on 3/4","now":"2027-01-04T09:00:00Z","dates":{"day_first":true}}`,
			`{"day":"2027-04-03","people":2}}],"missing":[{"call":0,"argument":"city"}]`},
		{200, `{"sentence":"in Fresno","pending":[{"name":"book_table","arguments":{"people":2}}],"asked":["city"]}`, `{"city":"Fresno","people":2}}],"missing":[]`},
		{200, `{"sentence":"zap the study","user":"ann"}`, `"calls":[{"name":"dim","arguments":{"room":"study"}}]`},
		{200, `{"sentence":"thank you"}`, `"calls":[]`},
		{400, `{"sentence":"two","pending":[{"name":"hail"}]}`, "no tool"},
		{400, `{"sentence":"wake me","now":"noon"}`, "noon"},
	} {
		r.expect(c.status, c.want, "POST", "/v1/parse", c.body)
	}
	r.expect(200, `"at":"2027-01-05T07:00:00+01:00"`, "POST", "/v1/parse/batch", `{"sentences":["wake me at 7 am tomorrow"],"now":"2027-01-04T09:00:00+01:00"}`)
}

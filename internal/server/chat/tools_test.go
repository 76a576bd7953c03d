package chat

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/language/schema"
	"github.com/purport/purport/internal/sample"
	"github.com/purport/purport/train"
)

func TestToolsAreBuiltOnceAndBounded(t *testing.T) {
	m, _, err := train.Train(t.Context(), sample.Calls(), train.Options{Tools: sample.Tools(), Decoder: "memory"})
	if err != nil {
		t.Fatal(err)
	}
	cache := NewToolCache()
	get := func(tool data.Tool) *toolSet {
		set, err := cache.get(t.Context(), m, json.RawMessage(`[{"function":`+schema.Print(tool)+`}]`))
		if err != nil {
			t.Fatal(err)
		}
		return set
	}
	reordered := sample.Tools()[0]
	decoded, _ := schema.Decode(reordered.Parameters)
	if reordered.Parameters = json.RawMessage(schema.Print(decoded)); get(reordered).over(m) != m {
		t.Error("a tool that the model has was added again")
	}
	first := get(data.Tool{Name: "new"})
	if first.over(m) == m || get(data.Tool{Name: "new"}) != first {
		t.Error("a new tool must be added, and only once")
	}
	const size = maxToolsBytes - 100
	for i := range maxCachedBytes/(schemaGrowth*size) + 1 {
		get(data.Tool{Name: fmt.Sprint("large", i), Parameters: json.RawMessage(`{"title":"` + strings.Repeat("a", size) + `"}`)})
	}
	if cache.bytes > maxCachedBytes || get(data.Tool{Name: "new"}) == first {
		t.Errorf("the cache has %d bytes, and must have dropped its oldest", cache.bytes)
	}
}

func TestNullFillsOnlyWhatTakesIt(t *testing.T) {
	tools, err := schema.CompileAll([]data.Tool{{Name: "order", Parameters: json.RawMessage(`{"properties":{"items":{"type":"array","items":{
		"required":["note","dish_name"],"properties":{"note":{"type":["string","null"]},"dish_name":{"type":"string"}}}}}}`)}})
	if err != nil {
		t.Fatal(err)
	}
	call, lacking := complete(tools[0], data.Call{Name: "order", Arguments: json.RawMessage(`{"items":[{}]}`)})
	if string(call.Arguments) != `{"items":[{"note":null}]}` || len(lacking) != 1 || question(tools[0], lacking[0]) != `What should I use for "items dish name"?` {
		t.Errorf("got %s, which lacks %q", call.Arguments, lacking)
	}
}

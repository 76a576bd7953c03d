package server

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A description is openapi.json, ready to judge exchanges.
type description struct {
	operations map[string]map[string]any // by "METHOD /path"
	matcher    *http.ServeMux

	mutex    sync.Mutex
	compiler *jsonschema.Compiler
}

var described = sync.OnceValue(func() *description {
	document := must(jsonschema.UnmarshalJSON(bytes.NewReader(must(web.ReadFile("web/openapi.json")))))
	d := &description{operations: map[string]map[string]any{}, matcher: http.NewServeMux(), compiler: jsonschema.NewCompiler()}
	must(0, d.compiler.AddResource("openapi.json", document))
	for path, item := range dig(document, "paths").(map[string]any) {
		for method, operation := range item.(map[string]any) {
			if method != "parameters" {
				name := strings.ToUpper(method) + " " + path
				d.operations[name] = operation.(map[string]any)
				d.matcher.Handle(name, http.NotFoundHandler())
			}
		}
	}
	return d
})

func dig(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func (d *description) validate(reference any, body []byte) error {
	if reference == nil {
		return nil
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	if err != nil {
		return err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return must(d.compiler.Compile("openapi.json" + reference.(string))).Validate(value)
}

// judge reports how an exchange departs from the description.
func (d *description) judge(request *http.Request, response *http.Response, body []byte) error {
	if response.Header.Get("Purport-Model") == "" {
		return fmt.Errorf("the reply names no model")
	}
	_, name := d.matcher.Handler(request)
	listed := dig(d.operations[name], "responses", fmt.Sprint(response.StatusCode))
	if listed == nil && !slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed}, response.StatusCode) {
		return fmt.Errorf("%q has no status %d", name, response.StatusCode)
	}
	if response.StatusCode >= 400 && slices.Contains([]string{completionsPath, modelsPath}, request.URL.Path) {
		return d.validate("#/components/schemas/ChatRefusal", body)
	} else if response.StatusCode >= 400 {
		return d.validate("#/components/schemas/Refusal", body)
	}
	kind, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	if len(body) > 0 && dig(listed, "content", kind) == nil {
		return fmt.Errorf("%q has no content of type %q", name, kind)
	}
	if schema := dig(d.operations[name], "requestBody", "content", "application/json", "schema", "$ref"); schema != nil {
		if err := d.validate(schema, must(io.ReadAll(must(request.GetBody())))); err != nil {
			return fmt.Errorf("the server accepted: %w", err)
		}
	}
	return d.validate(dig(listed, "content", kind, "schema", "$ref"), body)
}

// describedTransport fails a test on any exchange that the description does not allow.
type describedTransport struct {
	t    *testing.T
	next http.RoundTripper
}

func (d describedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := d.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	if err := described().judge(request, response, body); err != nil {
		d.t.Errorf("%s %s departs from openapi.json: %v", request.Method, request.URL, err)
	}
	return response, err
}

func TestDescriptionListsTheRoutes(t *testing.T) {
	var names []string
	for _, route := range new(Server).routes() {
		name := route.method + " " + route.path
		names = append(names, name)
		if _, public := described().operations[name]["security"]; public != route.public {
			t.Errorf("%s: the description is wrong about the token", name)
		}
	}
	slices.Sort(names)
	if listed := slices.Sorted(maps.Keys(described().operations)); !slices.Equal(names, listed) {
		t.Errorf("the routes are %q, but the description has %q", names, listed)
	}
}

func TestDescriptionRefusesAStrayField(t *testing.T) {
	request := &http.Request{Method: "GET", URL: &url.URL{Path: "/livez"}}
	response := &http.Response{StatusCode: 200, Header: http.Header{"Purport-Model": {"a"}, "Content-Type": {"application/json"}}}
	check(t, described().judge(request, response, []byte(`{"model": "a", "store_up": true}`)))
	if described().judge(request, response, []byte(`{"model": "a", "store_up": true, "stray": 1}`)) == nil {
		t.Error("it was accepted")
	}
}

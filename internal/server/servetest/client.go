package servetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/purport/purport/data"
	"github.com/purport/purport/finetune"
	"github.com/purport/purport/model"
)

// A Client calls one server. It is safe for concurrent use.
type Client struct {
	URL  string
	HTTP *http.Client
}

// NewClient returns a client that keeps its connections, and follows no redirect.
func NewClient(url string) *Client {
	return &Client{url, &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 128, DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       2 * time.Minute,
	}}
}

// A Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do sends a request with the headers given as name, value, name, value.
func (c *Client) Do(method, path, body string, headers ...string) (Reply, error) {
	request, err := http.NewRequest(method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := c.HTTP.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	return Reply{response.StatusCode, response.Header, content}, err
}

// JSON encodes a value that is known to encode.
func JSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func call[T any](c *Client, method, path, body string, status int) (result T, err error) {
	reply, err := c.Do(method, path, body)
	if err != nil {
		return result, err
	}
	if reply.Status != status {
		return result, fmt.Errorf("%s %s: status %d: %s", method, path, reply.Status, reply.Body)
	}
	err = json.Unmarshal(reply.Body, &result)
	return result, err
}

// A Parse is the reply to one sentence.
type Parse struct {
	model.Result
	Model   string `json:"model"`
	Lessons string `json:"lessons_status"`
}

// Parse parses a sentence as a user, or as nobody for "".
func (c *Client) Parse(user, sentence string) (Parse, error) {
	return call[Parse](c, "POST", "/v1/parse", JSON(map[string]string{"user": user, "sentence": sentence}), http.StatusOK)
}

// UserPath returns the path that names a user.
func UserPath(user string) string { return "/v1/users/" + url.PathEscape(user) }

// Teach returns no error only if the server acknowledged the lesson.
func (c *Client) Teach(user string, pairs ...data.Pair) (finetune.Lesson, error) {
	return call[finetune.Lesson](c, "POST", UserPath(user)+"/lessons", JSON(map[string]any{"pairs": pairs}), http.StatusCreated)
}

// Lessons lists a user's lessons.
func (c *Client) Lessons(user string) ([]finetune.Lesson, error) {
	list, err := call[struct{ Lessons []finetune.Lesson }](c, "GET", UserPath(user)+"/lessons", "", http.StatusOK)
	return list.Lessons, err
}

// Metric returns the value of a series, named with its labels but without "purport_".
func (c *Client) Metric(series string) (float64, error) {
	reply, err := c.Do("GET", "/metrics", "")
	if err != nil {
		return 0, err
	}
	_, rest, found := bytes.Cut(reply.Body, []byte("\npurport_"+series+" "))
	if !found {
		return 0, fmt.Errorf("there is no metric %s", series)
	}
	value, _, _ := bytes.Cut(rest, []byte("\n"))
	return strconv.ParseFloat(string(value), 64)
}

// Word returns a word of no language, a different one for each n.
func Word(n int) string {
	word := "zq"
	for ; n > 0; n /= 26 {
		word += string(rune('a' + n%26))
	}
	return word + "k"
}

package server

import (
	"embed"
	"path"
)

//go:embed web/openapi.json web/index.html web/assets
var web embed.FS

// embedded returns a handler that sends a file of the folder web.
func embedded(name string) func(*request) (any, error) {
	return func(*request) (any, error) {
		content, err := web.ReadFile("web/" + name) // which refuses ".."
		if err != nil {
			return nil, errNoRoute
		}
		return document{contentType(name), content}, nil
	}
}

func asset(r *request) (any, error) { return embedded("assets/" + r.PathValue("name"))(r) }

// contentType does without package mime, whose answers vary with the machine.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	default:
		return "application/json"
	}
}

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
		return document{contentTypes[path.Ext(name)], content}, nil
	}
}

func asset(r *request) (any, error) { return embedded("assets/" + r.PathValue("name"))(r) }

// contentTypes does without package mime, whose answers vary with the machine.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
	".json": "application/json",
}

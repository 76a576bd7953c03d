package apps

import (
	"embed"
	"fmt"

	"github.com/purport/purport/floating/world"
)

//go:embed samples/*.json
var samples embed.FS

// Sample returns a small invented state of one of this package's applications.
func Sample(app *world.Application) (world.State, error) {
	text, err := samples.ReadFile("samples/" + app.Name + ".json")
	if err != nil {
		return world.State{}, fmt.Errorf("there is no sample state of %s", app.Name)
	}
	return app.DecodeState(text)
}

package tune

import (
	"slices"
	"strings"
)

// A Method says which weights are trained, on what loss, and how.
type Method struct {
	Name string
	// Trains is what the names of the trained matrices start with.
	Trains []string
	// Matching makes the loss the squared error of the encoder's states, not the
	// likelihood of the forms. Aligned gives the new sentence's top states targets too.
	Matching, Aligned bool
	// Rehearses says that each epoch has the training set as well as the pairs.
	Rehearses bool

	Epochs int
	// Rate is Adam's for those matrices. RowRate, if set, trains the new words'
	// embeddings at a rate of their own.
	Rate, RowRate float32
	// Decay is the share by which both fall after each epoch.
	Decay float32 `json:",omitzero"`
	// Dropout is that of the likelihood.
	Dropout float32
}

// Methods returns all methods, with settings chosen by `bench adapt --tuning` on GEO.
func Methods() []Method {
	return []Method{
		{Name: "encoder", Trains: []string{"encoder."}, Matching: true, Rehearses: true, Epochs: 8, Rate: 0.0003, RowRate: 0.1, Decay: 0.3},
		{Name: "rows", Matching: true, Aligned: true, Epochs: 30, RowRate: 0.1},
		{Name: "full", Trains: []string{""}, Rehearses: true, Epochs: 8, Rate: 0.0003, RowRate: 0.1, Dropout: 0.3},
		{Name: "decoder", Trains: []string{"decoder.", "attention.", "output.", "pointer."}, Rehearses: true, Epochs: 8, Rate: 0.001, Dropout: 0.3},
	}
}

// Named returns the method of that name, which must be one of Methods.
func Named(name string) Method {
	methods := Methods()
	return methods[slices.IndexFunc(methods, func(m Method) bool { return m.Name == name })]
}

func (m *Method) trains(name string) bool {
	return slices.ContainsFunc(m.Trains, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

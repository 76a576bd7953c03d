// Package ablate lets this module's experiments and tests change any part of a
// training recipe. The change travels in the context, so that package train need
// not export the recipe.
package ablate

import (
	"context"

	"github.com/purport/purport/internal/recipe"
)

// A Change alters a recipe, after the preset and the options. Nil alters nothing.
type Change func(*recipe.Recipe)

type key struct{}

// With returns a context under which a new run of training makes the change.
func With(ctx context.Context, change Change) context.Context {
	return context.WithValue(ctx, key{}, change)
}

// Apply makes the context's change, if it has one.
func Apply(ctx context.Context, r *recipe.Recipe) {
	if change, _ := ctx.Value(key{}).(Change); change != nil {
		change(r)
	}
}

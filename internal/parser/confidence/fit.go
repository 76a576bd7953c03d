package confidence

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A Case is a parse of a sentence that training did not see.
type Case struct {
	Features Features `json:"features"`
	// Credit is what other evidence adds to its log odds.
	Credit float64 `json:"credit,omitempty"`
	Right  bool    `json:"right"`
}

// Fit returns the likeliest weights for some cases, under a normal prior with the
// given mean and precision. It uses Newton's method.
func Fit(cases []Case, prior Weights, precision float64) Weights {
	return Weights(fit(prior[:], slices.Repeat([]float64{precision}, len(prior)), len(cases), func(i int) ([]float64, float64, bool) {
		return cases[i].Features[:], cases[i].Credit, cases[i].Right
	}))
}

func fit(prior, precisions []float64, cases int, caseAt func(int) (features []float64, credit float64, right bool)) []float64 {
	const steps = 30
	w := slices.Clone(prior)
	for range steps {
		gradient, curvature := mat.NewVecDense(len(w), nil), mat.NewSymDense(len(w), nil)
		for i := range w {
			gradient.SetVec(i, precisions[i]*(w[i]-prior[i]))
			curvature.SetSym(i, i, precisions[i])
		}
		for i := range cases {
			features, credit, right := caseAt(i)
			p, x := sigmoid(floats.Dot(w, features)+credit), mat.NewVecDense(len(w), features)
			gradient.AddScaledVec(gradient, p-indicator(right), x)
			curvature.SymRankOne(curvature, p*(1-p), x)
		}
		var step mat.VecDense
		if step.SolveVec(curvature, gradient) != nil {
			break
		}
		// Far from the optimum a whole step can overshoot.
		scale := 1 / max(1, 2*mat.Norm(&step, 2))
		for i := range w {
			w[i] -= scale * step.AtVec(i)
		}
	}
	return w
}

package confidence

import "gonum.org/v1/gonum/mat"

// A Case is a parse of a sentence that training did not see.
type Case struct {
	Features Features `json:"features"`
	Right    bool     `json:"right"`
}

// Fit returns the likeliest weights for some cases, under a normal prior with the
// given mean and precision. It uses Newton's method.
func Fit(cases []Case, prior Weights, precision float64) Weights {
	const steps = 30
	w := prior
	for range steps {
		gradient, curvature := mat.NewVecDense(featureCount, nil), mat.NewSymDense(featureCount, nil)
		for i := range w {
			gradient.SetVec(i, precision*(w[i]-prior[i]))
			curvature.SetSym(i, i, precision)
		}
		for _, c := range cases {
			p, x := w.Probability(c.Features), mat.NewVecDense(featureCount, c.Features[:])
			gradient.AddScaledVec(gradient, p-indicator(c.Right), x)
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

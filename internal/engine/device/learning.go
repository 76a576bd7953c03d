package device

// CrossEntropy is the loss of a softmax p over each row's V logits and, with a
// pointer, its lane's copy scores too:
//
//	loss = −(1−Smoothing) log Σ p(gold) − Smoothing/V Σᵥ log p(v)
//
// The first sum takes the logit Gold[row], if that is below V, and every key of
// the lane whose symbol is Gold[row]; there is at least one. The second takes
// the V logits.
type CrossEntropy struct {
	Loss      Matrix // rows × 1
	Logits    Matrix // rows × V
	DLogits   Matrix // optional: Scale times the gradient of the sum of Loss
	Gold      Ints
	Smoothing float32
	Scale     float32

	// The pointer, optional. DScores goes with DLogits, and is zero where masked.
	Scores, DScores Matrix // rows × Width, from Match
	Spans           Spans
	Symbols         Ints // the symbol that each key row copies, or -1
}

// SquaredError is loss[i] = ‖X[i] − Targets[Pairs[i]]‖², or zero where
// Pairs[i] is -1.
type SquaredError struct {
	Loss    Matrix // rows × 1
	X       Matrix
	DX      Matrix // optional: Scale times the gradient of the sum of Loss
	Targets Matrix
	Pairs   Ints
	Scale   float32
}

// Rule is one step of RMSProp or, with Momentum, of Adam. For each weight w
// with gradient g, and with r = Rate × the update's RateFactor:
//
//	g      = g clipped to ±Clip
//	mean   = Momentum mean + (1−Momentum) g
//	square = SquareDecay square + (1−SquareDecay) g²
//	w      = w − r mean / (√square + Epsilon)
//
// Adam's bias correction is the caller's, through Rate.
type Rule struct {
	Rate, Momentum, SquareDecay, Epsilon, Clip float32
}

// Update is one weight matrix with its gradient and the optimiser's state.
type Update struct {
	Weights, Square Matrix
	Mean            Matrix // only with Momentum
	Gradient        Matrix
	// Rows, if given, holds the distinct rows of Weights that the rows of
	// Gradient belong to. All other rows, and their state, stay as they are.
	Rows       Ints
	RateFactor float32
}

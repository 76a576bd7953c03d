package device

// LayerNorm is, for each row s of X + Residual:
//
//	y = Gain ⊙ (s − mean(s)) / √(variance(s) + Epsilon) + Bias
type LayerNorm struct {
	Y, X       Matrix // rows × H
	Residual   Matrix // rows × H, optional
	Gain, Bias Matrix // 1 × H
	Epsilon    float32
}

// LayerNormGrad holds the gradients of a LayerNorm: DY is given, the rest optional.
// DX is the gradient of Residual too. Y is not read.
type LayerNormGrad struct {
	DY, DX, DGain, DBias Matrix
}

// SelfAttention lets every row attend over the rows of its own lane. Each head
// has d = H/Heads adjacent columns of the queries, the keys, the values and Out:
//
//	score[i,k] = query i · key k / √d + Bias[head, R + k − i]
//	Out[i]     = Σₖ softmax(score[i])[k] value k
type SelfAttention struct {
	Out   Matrix // rows × H
	QKV   Matrix // rows × 3H: each row's query, key and value
	Heads int
	Lanes Ints // offsets of the lanes' rows, from 0 to rows; no lane is empty
	// Bias is Heads × (2R+1), and optional. With it, no lane has more than R+1 rows.
	// It has no gradient.
	Bias Matrix
}

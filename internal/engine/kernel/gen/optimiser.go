package main

var optimiserRoutines = []routine{
	{
		name:      "RMSProp",
		signature: "(weights, square, gradient []float32, rate, squareDecay, epsilon, clip float32)",
		count:     "len(weights)",
		body: func(p *program) {
			gradient := clippedGradient(p)
			descend(p, gradient, gradient)
		},
	},
	{
		name:      "Adam",
		signature: "(weights, square, mean, gradient []float32, rate, squareDecay, epsilon, clip, momentum float32)",
		count:     "len(weights)",
		body: func(p *program) {
			gradient := clippedGradient(p)
			descend(p, movingAverage(p, "mean", "momentum", gradient), gradient)
		},
	},
}

const fetchWords = 256

func clippedGradient(p *program) *value {
	clip := p.given("clip")
	return p.readAhead("gradient", fetchWords).clamped(p.number(0).minus(clip), clip)
}

func movingAverage(p *program, array, memory string, x *value) *value {
	old := p.given(memory)
	return p.number(1).minus(old).times(x).plusProduct(old, p.readAhead(array, fetchWords)).into(array)
}

func descend(p *program, direction, gradient *value) {
	size := movingAverage(p, "square", "squareDecay", gradient.times(gradient)).apply(squareRoot).plus(p.given("epsilon"))
	p.readAhead("weights", fetchWords).minus(direction.times(p.given("rate")).over(size)).into("weights")
}

package confidence

import "encoding/json"

// Features are the inputs of the logistic model that a form is right.
type Features [featureCount]float64

// Weights has a weight for each feature.
type Weights [featureCount]float64

const (
	bias        = iota
	logSurprise // of the network at its own form
	surprise
	openSurprise // the same, weighed by how many forms are new
	unknownWords
	namePlaces
	ignoredName
	rivalOrder
	featureCount
)

// featureNames are the keys of stored weights. A feature that changes its meaning
// needs a new name.
var featureNames = [featureCount]string{
	"bias", "log_surprise", "surprise", "open_surprise", "unknown_words", "name_places", "ignored_name", "rival_order",
}

// Published returns the weights that every model starts with. They were fitted on
// held-out fifths of training files, as `purport bench transfer --held-out` does.
func Published() Weights {
	return Weights{
		bias: 1.04, logSurprise: -0.72, surprise: -0.51, openSurprise: 0.35,
		unknownWords: -0.71, namePlaces: -1.26, ignoredName: -2.64, rivalOrder: -0.75,
	}
}

// Probability returns the logistic model's answer.
func (w Weights) Probability(f Features) float64 {
	sum := 0.0
	for i, weight := range w {
		sum += weight * f[i]
	}
	return sigmoid(sum)
}

// MarshalJSON names each weight.
func (w Weights) MarshalJSON() ([]byte, error) {
	named := make(map[string]float64, len(w))
	for i, weight := range w {
		named[featureNames[i]] = weight
	}
	return json.Marshal(named)
}

// UnmarshalJSON gives a feature that is not named no weight.
func (w *Weights) UnmarshalJSON(content []byte) error {
	var named map[string]float64
	err := json.Unmarshal(content, &named)
	for i, name := range featureNames {
		w[i] = named[name]
	}
	return err
}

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
	unknownWords
	namePlaces
	ignoredName
	rivalOrder
	// Where few forms are new but many pairs of words are, the examples reword a few
	// meanings freely. A network is then surer than it should be.
	rewording
	featureCount
)

// featureNames are the keys of stored weights. A feature that changes its meaning
// needs a new name.
var featureNames = [featureCount]string{
	"bias", "log_surprise", "surprise", "unknown_words", "name_places", "ignored_name", "rival_order", "rewording",
}

// SharedWeights returns the weights that every model starts with. They were fitted on
// held-out fifths of training files, as `purport bench transfer --held-out` does.
// The two for names are set stricter than that fit, whose sets seldom lose a name.
func SharedWeights() Weights {
	return Weights{
		bias: 0.43, logSurprise: -1.15, surprise: -0.17, unknownWords: -0.6,
		namePlaces: -1.26, ignoredName: -2.64, rivalOrder: -0.7, rewording: 0.39,
	}
}

// Probability returns the logistic model's answer.
func (w Weights) Probability(f Features) float64 { return sigmoid(w.logOdds(f)) }

func (w Weights) logOdds(f Features) (sum float64) {
	for i, weight := range w {
		sum += weight * f[i]
	}
	return sum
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

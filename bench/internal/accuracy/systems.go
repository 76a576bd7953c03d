package accuracy

import (
	"maps"
	"slices"

	"github.com/purport/purport/train"
)

// A system is a way to train.
type system struct {
	name    string
	options train.Options
	seeds   int
	vectors bool
}

var (
	paperModels = []system{
		{name: "seq", seeds: 3, options: train.Options{Preset: "paper", Pairs: new(0)}},
		{name: "seq+pairs", seeds: 3, options: train.Options{Preset: "paper"}},
		{name: "tree", seeds: 3, options: train.Options{Preset: "paper", Decoder: "tree", Pairs: new(0)}},
		{name: "tree+pairs", seeds: 3, options: train.Options{Preset: "paper", Decoder: "tree"}},
	}
	defaultPreset = system{name: "default", seeds: 5}
	float32Preset = system{name: "default-f32", seeds: 5, options: train.Options{Precision: "f32"}}
	bestPreset    = system{name: "best", seeds: 3, vectors: true, options: train.Options{Preset: "best"}}
)

type settings = map[string]any

// single is a preset's network alone and decoded greedily, with some changes.
func single(name, preset string, changes ...settings) system {
	all := settings{"members": 1, "beam": 1}
	for _, change := range changes {
		maps.Copy(all, change)
	}
	return system{name: name, options: train.Options{Preset: preset, Recipe: all}}
}

var (
	noLexical      = settings{"lexical": false}
	oneDirection   = settings{"bidirectional": false}
	noAugmentation = settings{"recombine": 0, "concatenate": 0, "shuffle": 0, "drop_rare": 0}
	noReordering   = settings{"sort": false, "renumber": false}
)

var ablations = []system{
	single("single", ""),
	single("no-lexical", "", noLexical),
	single("no-bidirectional", "", oneDirection),
	single("no-augmentation", "", noAugmentation),
	single("no-reordering", "", noReordering),
	single("none-of-these", "", noLexical, oneDirection, noAugmentation, noReordering),
	single("beam", "", settings{"beam": 5, "rerank": 0}),
	single("beam+reranking", "", settings{"beam": 5}),
	defaultPreset,
	single("wide", "best"),
	{name: "wide+vectors", options: single("", "best").options, vectors: true},
}

// A protocol is a way to split a set, and the systems that are tried on it.
type protocol struct {
	name, title string
	systems     []system
	count       func(*dataSet, system) int
	split       func(set *dataSet, number int) split
}

const paperFolds, devFolds = 10, 4

var protocols = []protocol{
	{
		name: "test", title: "Standard test files, mean ± standard deviation over seeds (runs)",
		systems: append(slices.Clone(paperModels), defaultPreset, float32Preset, bestPreset),
		count:   func(_ *dataSet, s system) int { return s.seeds },
		split:   func(set *dataSet, _ int) split { return split{set.train, set.dev, set.test} },
	},
	{
		name: "folds", title: "Ten folds of all lines, mean ± standard deviation over folds (runs)",
		systems: append(slices.Clone(paperModels), defaultPreset),
		count: func(set *dataSet, _ system) int {
			if set.dev != nil {
				return 0 // the paper has no such figure for ATIS
			}
			return paperFolds
		},
		split: func(set *dataSet, number int) split {
			return fold(slices.Concat(set.train, set.test), number, paperFolds)
		},
	},
	{
		name: "dev", title: "Ablation on the development file, or on four folds of the training file (runs)",
		systems: ablations,
		count: func(set *dataSet, _ system) int {
			if set.dev != nil {
				return 2
			}
			return devFolds
		},
		split: func(set *dataSet, number int) split {
			if set.dev != nil {
				return split{train: set.train, test: set.dev}
			}
			return fold(set.train, number, devFolds)
		},
	},
}

// published holds figures in percent, by protocol, system and set. Those of the
// four models are from Ray, Shen and Jin, "Fast Domain Adaptation of Semantic
// Parsers via Paraphrase Attention"; theirs for ten folds seem to be the best fold.
var published = map[string]map[string]map[string]float64{
	"test": {"seq": {"atis": 85.71}, "seq+pairs": {"atis": 86.16}, "tree": {"atis": 82.59}, "tree+pairs": {"atis": 82.37}},
	"folds": {
		"seq": {"geo": 89.77, "jobs": 93.75}, "seq+pairs": {"geo": 90.91, "jobs": 95.31},
		"tree": {"geo": 90.91, "jobs": 95.31}, "tree+pairs": {"geo": 92.05, "jobs": 95.31},
	},
}

// others is earlier work's accuracy on the test files of GEO, ATIS and JOBS.
const others = `Published on the test files (GEO, ATIS, JOBS), with no pretrained language model: seq2tree 87.1, 84.6;
TranX 88.6, 87.7, 90.0; TreeGen 89.6, 89.1; a hand-engineered CCG parser 90.4, 91.3.
`

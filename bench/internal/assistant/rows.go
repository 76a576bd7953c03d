package assistant

import (
	"path"
	"slices"

	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/data"
)

// A row is one training set, and what its models are scored on.
type row struct {
	name  string
	files dataset.Files
	// dev is the development file. Without one, fifths of the training file serve.
	dev string
	// labels says that the forms are intents, which the peers can learn too.
	labels bool
	// outOfScope is the form of the test examples that are left out.
	outOfScope string
	// languages names the other editions of FunQL that a model is scored on.
	languages []string
	// tools is the file of those that the forms call, if any.
	tools    string
	variants []variant
}

func allRows() []row {
	own := func(name, folder, train string, labels bool) row {
		r := row{name: name, files: dataset.Folder("assistant/" + folder), dev: "assistant/" + folder + "/dev.tsv", labels: labels}
		r.files.Train.Path = "assistant/" + folder + "/" + train
		return r
	}
	return append([]row{
		own("banking77", "banking77", "train-10.tsv", true),
		own("clinc150", "clinc150", "train-10.tsv", true),
		{name: "curekart", files: dataset.Folder("assistant/curekart"), labels: true, outOfScope: "NO_NODES_DETECTED"},
		own("topv2-reminder", "topv2-reminder", "train-25.tsv", false),
		own("topv2-weather", "topv2-weather", "train-25.tsv", false),
		{name: "overnight-calendar", files: dataset.Overnight("calendar")},
		{name: "overnight-publications", files: dataset.Overnight("publications")},
		{name: "overnight-restaurants", files: dataset.Overnight("restaurants")},
		{name: "geo-raw", files: dataset.Raw("geo")},
		{name: "atis-raw", files: dataset.Raw("atis"), dev: "atis/raw/dev.tsv"},
		own("banking77-whole", "banking77", "train.tsv", true),
		own("clinc150-whole", "clinc150", "train.tsv", true),
		{name: "funql-en", files: dataset.FunQL("en"), languages: []string{"de", "zh"}},
	}, callRows()...)
}

// testNames names what the row is scored on, in the order of its splits.
func (r row) testNames() []string {
	names := []string{r.name}
	for _, language := range r.languages {
		names = append(names, r.name+" on "+language)
	}
	for _, v := range r.variants {
		names = append(names, r.name+", "+v.name)
	}
	return names
}

// variantAt returns that of a split, or the zero value.
func (r row) variantAt(split int) variant {
	if split == 0 || r.variants == nil {
		return variant{}
	}
	return r.variants[split-1]
}

// load returns the row's own split, and then one for each other language or variant.
func (r row) load(dir string, dev bool) (splits []dataset.Split, err error) {
	editions := []dataset.Files{r.files}
	if dev && r.dev != "" {
		editions[0].Test.Path = r.dev
	}
	for _, language := range r.languages {
		editions = append(editions, dataset.FunQL(language))
	}
	for _, v := range r.variants {
		files, name := editions[0], v.test
		if dev {
			name = v.dev
		}
		if name != "" {
			files.Test.Path = path.Join(path.Dir(files.Test.Path), name)
		}
		editions = append(editions, files)
	}
	for i, files := range editions {
		split, err := files.Load(dir)
		if err != nil {
			return nil, err
		}
		split.Testing = slices.DeleteFunc(split.Testing, func(e data.Example) bool { return e.Form == r.outOfScope })
		if r.variantAt(i).withArguments {
			split.Testing = slices.DeleteFunc(split.Testing, namesNoArgument)
		}
		splits = append(splits, split)
	}
	return splits, nil
}

package transfer

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/purport/purport/data"
	"github.com/purport/purport/internal/sweep"
)

// A set is a data set, as its authors published it. Paths start at the data folder.
type set struct {
	name, family string
	// topic is the same for sets whose sentences are not off-topic to each other.
	topic       string
	train, test file
	lexicon     string
}

type file struct {
	path    string
	options data.ReadOptions
}

// The benchmarks come in two editions: stemmed and with placeholders, and raw. A
// raw set is named after its topic and this suffix. All other families face the peer.
const (
	familyReplaced = "replaced"
	familyRaw      = "raw"
	rawSuffix      = "-raw"
)

func allSets() (sets []set) {
	folder := func(name, family, topic, dir string) set {
		return set{name: name, family: family, topic: topic, train: file{path: dir + "/train.tsv"}, test: file{path: dir + "/test.tsv"}}
	}
	for _, topic := range []string{"geo", "jobs", "atis"} {
		raw := folder(topic+rawSuffix, familyRaw, topic, topic+"/raw")
		raw.lexicon = topic + "/raw/lexicon.tsv"
		sets = append(sets, folder(topic, familyReplaced, topic, topic), raw)
	}
	for _, topic := range []string{"calendar", "publications", "restaurants"} {
		sets = append(sets, folder("overnight-"+topic, "Overnight", topic, "extra/overnight-"+topic))
	}
	for _, language := range []string{"en", "de", "zh"} {
		sets = append(sets, folder("funql-"+language, "FunQL", "geo", "extra/geoquery-funql-"+language))
	}
	parallel := func(split string) file {
		return file{"extra/nlmaps/nlmaps." + split + ".en", data.ReadOptions{FormsFile: "extra/nlmaps/nlmaps." + split + ".mrl"}}
	}
	english := data.ReadOptions{SentenceColumn: "en_query", FormColumn: "en_parse"}
	return append(sets,
		set{name: "nlmaps", family: "NLmaps", topic: "maps", train: parallel("train"), test: parallel("test")},
		set{name: "top", family: "TOP", topic: "assistant", train: file{"extra/top/train.tsv", english}, test: file{"extra/top/validation.tsv", english}},
	)
}

func (s set) hasPeer() bool { return s.family != familyReplaced && s.family != familyRaw }

// A loaded set has been read from its files.
type loaded struct {
	set
	training, testing []data.Example
	names             *data.Lexicon
	digest            string
}

// load returns an error that wraps fs.ErrNotExist if a file is missing.
func (s set) load(dir string) (l *loaded, err error) {
	var paths []string
	for _, path := range []string{s.train.path, s.train.options.FormsFile, s.test.path, s.test.options.FormsFile, s.lexicon} {
		if path == "" {
			continue
		}
		paths = append(paths, filepath.Join(dir, path))
		if _, err := os.Stat(paths[len(paths)-1]); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	l = &loaded{set: s}
	if l.digest, err = sweep.Digest(paths...); err != nil {
		return nil, err
	}
	if l.training, err = s.train.read(dir); err != nil {
		return nil, err
	}
	if l.testing, err = s.test.read(dir); err != nil {
		return nil, err
	}
	if s.lexicon != "" {
		l.names, err = data.ReadLexicon(filepath.Join(dir, s.lexicon))
	}
	return l, err
}

func (f file) read(dir string) ([]data.Example, error) {
	if f.options.FormsFile != "" {
		f.options.FormsFile = filepath.Join(dir, f.options.FormsFile)
	}
	return data.ReadExamples(filepath.Join(dir, f.path), f.options)
}

// heldOut returns the set with a fifth of its training file in place of its test
// file. Five seeds in a row hold out different fifths.
func (l *loaded) heldOut(seed int) *loaded {
	const folds = 5
	split := *l
	split.training, split.testing = nil, nil
	for place, i := range rand.New(rand.NewPCG(0, 0)).Perm(len(l.training)) {
		if place%folds == seed%folds {
			split.testing = append(split.testing, l.training[i])
		} else {
			split.training = append(split.training, l.training[i])
		}
	}
	return &split
}

// offTopic returns up to 40 test sentences of each other topic, evenly spaced,
// and the digests of their sets. A stemmed set gets stemmed sentences, and any
// other plain English ones.
func (l *loaded) offTopic(all []*loaded) (sentences, digests []string) {
	const each = 40
	taken := map[string]bool{l.topic: true}
	for _, other := range all {
		if taken[other.topic] || (other.family == familyReplaced) != (l.family == familyReplaced) {
			continue
		}
		taken[other.topic], digests = true, append(digests, other.digest)
		count := min(each, len(other.testing))
		for i := range count {
			sentences = append(sentences, other.testing[i*len(other.testing)/count].Sentence)
		}
	}
	return sentences, digests
}

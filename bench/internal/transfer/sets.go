package transfer

import (
	"github.com/purport/purport/bench/internal/dataset"
	"github.com/purport/purport/data"
)

// A set is a data set, as its authors published it.
type set struct {
	name, family string
	// topic is the same for sets whose sentences are not off-topic to each other.
	topic string
	files dataset.Files
}

// The benchmarks come in two editions: stemmed and with placeholders, and raw. A
// raw set is named after its topic and this suffix. All other families face the peer.
const (
	familyReplaced = "replaced"
	familyRaw      = "raw"
	rawSuffix      = "-raw"
)

func allSets() (sets []set) {
	for _, topic := range []string{"geo", "jobs", "atis"} {
		sets = append(sets, set{topic, familyReplaced, topic, dataset.Folder(topic)}, set{topic + rawSuffix, familyRaw, topic, dataset.Raw(topic)})
	}
	for _, topic := range []string{"calendar", "publications", "restaurants"} {
		sets = append(sets, set{"overnight-" + topic, "Overnight", topic, dataset.Overnight(topic)})
	}
	for _, language := range []string{"en", "de", "zh"} {
		sets = append(sets, set{"funql-" + language, "FunQL", "geo", dataset.FunQL(language)})
	}
	parallel := func(split string) dataset.File {
		stem := "extra/nlmaps/nlmaps." + split
		return dataset.File{Path: stem + ".en", Options: data.ReadOptions{FormsFile: stem + ".mrl"}}
	}
	english := func(split string) dataset.File {
		return dataset.File{Path: "extra/top/" + split + ".tsv", Options: data.ReadOptions{SentenceColumn: "en_query", FormColumn: "en_parse"}}
	}
	return append(sets,
		set{"nlmaps", "NLmaps", "maps", dataset.Files{Train: parallel("train"), Test: parallel("test")}},
		set{"top", "TOP", "assistant", dataset.Files{Train: english("train"), Test: english("validation")}},
	)
}

func (s set) hasPeer() bool { return s.family != familyReplaced && s.family != familyRaw }

// A loaded set has been read from its files.
type loaded struct {
	set
	dataset.Split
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
		taken[other.topic], digests = true, append(digests, other.Digest)
		count := min(each, len(other.Testing))
		for i := range count {
			sentences = append(sentences, other.Testing[i*len(other.Testing)/count].Sentence)
		}
	}
	return sentences, digests
}

package fetch

import (
	"bytes"
	"fmt"
)

// dataSet is what one name fetches.
type dataSet struct {
	name    string // also its folder
	parent  string // the folder above that, if any
	credit  string
	sources []source
	// sums has the SHA-256 of the converted files, where the downloads have none.
	sums map[string]string
}

// source is one download.
type source struct {
	path    string // below a mirror's address
	address string // pinned to a commit
	convert converter
	sha256  string // empty if the bytes may vary; convert or sums must then check their meaning
}

// converter makes files from a download. They are keyed by their
// slash-separated path inside the data set's folder. A file that several downloads
// make has a column from each.
type converter func(download []byte) (map[string][]byte, error)

const (
	atisFolder = "https://raw.githubusercontent.com/thu-spmi/seq2seq-JAE/debbc213194af5b9e9d4c409d07d5326b6bc4ad8/data/atis/"
	graph4nlp  = "https://raw.githubusercontent.com/graph4ai/graph4nlp/c5b6513d72443837016b804ff3aad941fd29db92/examples/pytorch/semantic_parsing/graph2tree/"
	text2sql   = "https://raw.githubusercontent.com/jkkummerfeld/text2sql-data/5050bad2309a93636ea4788d3660c9202bf11e0e/data/original/"
)

func dataSets() []dataSet {
	return append([]dataSet{
		{
			name: "atis",
			credit: "ATIS: Hemphill et al. 1990, Dahl et al. 1994; logical forms by Zettlemoyer and Collins 2007;\n" +
				"prepared by Dong and Lapata 2016. From github.com/thu-spmi/seq2seq-JAE. No licence is stated for the data.",
			sources: []source{
				{"atis/train.txt", atisFolder + "train.txt", examples("train.tsv", "%s"),
					"e61312648b6ab271a50e1b82005881ef2eacc0891d0e4c65f40f4970fc780ddf"},
				{"atis/dev.txt", atisFolder + "dev.txt", examples("dev.tsv", "%s"),
					"6c1f718eb09d93b30a516c3e553d6ff8a9fa1c6db3d790e0f5fd75837ae5323c"},
				{"atis/test.txt", atisFolder + "test.txt", examples("test.tsv", "%s"),
					"4bbd7dc0029d7cb75e2df65aca5358fcf8287473da6e843d7a5f1eec5aa5d9d4"},
			},
		},
		{
			name: "geo",
			credit: "GEO: Zelle and Mooney 1996, Tang and Mooney 2001; logical forms by Zettlemoyer and Collins 2005;\n" +
				"prepared by Dong and Lapata 2016; database by Raymond Mooney's group, UT Austin. From\n" +
				"github.com/graph4ai/graph4nlp and github.com/jkkummerfeld/text2sql-data. No licence is stated for the data.",
			sources: []source{
				// This copy lacks each form's outermost brackets.
				{"geo/train.txt", graph4nlp + "geo/geo_data/raw/train.txt", examples("train.tsv", "( %s )"),
					"6399e3303629b6d484c15dd401a72c505477fa76f7b2f0d892927b74b9d95648"},
				{"geo/test.txt", graph4nlp + "geo/geo_data/raw/test.txt", examples("test.tsv", "( %s )"),
					"3899322c32bffabea7124ab2a57984122c371c7226f818d14882263799e1bdf0"},
				{"geo/geography-db.txt", text2sql + "geography-db.txt", unchanged("geobase.pl"),
					"7ae78ca2c2d3ca933b66ebf3d0aa3bf49cdbb44534e5c013886e9eec65083d90"},
			},
		},
		{
			name: "jobs",
			credit: "JOBS: Tang and Mooney 2001; prepared by Dong and Lapata 2016.\n" +
				"From github.com/graph4ai/graph4nlp. No licence is stated for the data.",
			sources: []source{
				{"jobs/train.txt", graph4nlp + "jobs/jobs_data/raw/train.txt", examples("train.tsv", "%s"),
					"8b20b1671ceae4048828d21f8ad843a8fe5e9d6c3a0c08c4b290b4c8703144ed"},
				{"jobs/test.txt", graph4nlp + "jobs/jobs_data/raw/test.txt", examples("test.tsv", "%s"),
					"dadd9dd1146ec793740ea4ac23ef58d090bf7368b16253e47d2207b0fbd25c1b"},
			},
		},
		{
			name: "instructions",
			credit: "Instructions: Ofer Givoli and Roi Reichart, \"Zero-Shot Semantic Parsing for Instructions\", ACL 2019;\n" +
				"written by 53 annotators. From github.com/givoli/TechnionNLI, under CC BY 4.0, without warranty.\n" +
				"The states are converted from XML to JSON, with new entity ids.",
			sources: []source{
				{"instructions.tar.gz", "https://github.com/givoli/TechnionNLI/archive/67c8f3b1ba7bae320d226237367de8906c335777.tar.gz", instructions, ""},
			},
		},
	}, assistantSets()...)
}

func unchanged(name string) converter {
	return func(download []byte) (map[string][]byte, error) { return map[string][]byte{name: download}, nil }
}

// examples converts lines of sentence TAB form, printing each form by layout.
func examples(name, layout string) converter {
	return func(download []byte) (map[string][]byte, error) {
		var converted []byte
		for line := range bytes.Lines(download) {
			sentence, form, _ := bytes.Cut(bytes.TrimSpace(line), []byte("\t"))
			converted = fmt.Appendf(converted, "%s\t"+layout+"\n", sentence, form)
		}
		return map[string][]byte{name: converted}, nil
	}
}

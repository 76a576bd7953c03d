package fetch

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"path"
	"strings"
)

const (
	fewShotIntents = "https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/e8b107dee13eb81ac1414ce83f0aa0fa87abce99/Datasets/"
	hint3          = "https://raw.githubusercontent.com/hellohaptik/HINT3/"
	promptParsing  = "https://raw.githubusercontent.com/quocdat32461997/prompt-semantic-parsing/"
	topArchive     = "https://dl.fbaipublicfiles.com/topv2/TOPv2_Dataset.zip"

	topCredit = "TOPv2: Chen et al. 2020, under CC BY-SA 4.0. The test file is from the authors' archive, and the\n" +
		"draws of 25 from github.com/quocdat32461997/prompt-semantic-parsing. The column of the domain is dropped."
)

// assistantSets are checked by what they convert to.
func assistantSets() []dataSet {
	const parent = "assistant"
	return []dataSet{
		{
			name: "banking77", parent: parent,
			credit: "BANKING77: Casanueva et al. 2020, under CC BY 4.0.\n" +
				"From github.com/jianguoz/Few-Shot-Intent-Detection. Runs of spaces are made one.",
			sources: intentSources("banking77", "BANKING77"),
			sums: map[string]string{
				"train-10.tsv": "8fc6b0f1778367a94b58980268c5d89a982b0e089862fa7f63cec1ed0d0aea03",
				"train.tsv":    "4aa46336baeec91f4df045eb910724e044c2692c15a428550ee93fb17efa484d",
				"dev.tsv":      "96bc0c3eeb671cb7e0c83974140492452e7776fc19df21be2817808a1e0a80ed",
				"test.tsv":     "debd02aa4b3f0f2517315570941219eff2133ba7f192983245016602ab89a71e",
			},
		},
		{
			name: "clinc150", parent: parent,
			credit: "CLINC150: Larson et al. 2019, under CC BY 3.0.\n" +
				"From github.com/jianguoz/Few-Shot-Intent-Detection. Runs of spaces are made one.",
			sources: append(intentSources("clinc150", "CLINC150"),
				source{"clinc150/oos/valid/seq.in", fewShotIntents + "CLINC150/oos/valid/seq.in", column("off-topic-dev.txt"), ""},
				source{"clinc150/oos/test/seq.in", fewShotIntents + "CLINC-Single-Domain-OOS/credit_cards/ood-oos/test/seq.in", column("off-topic-test.txt"), ""},
			),
			sums: map[string]string{
				"train-10.tsv":       "e9f580703e48de8cccb564b75f07240c16c6d8fb04294794b43c6c5733692d33",
				"train.tsv":          "77f52ef191080f9bf1520b27af69c7ee7f0f63a0c8ae96a77d6226e771469282",
				"dev.tsv":            "7b38db938d275485b3d0dcf67780022120ccc7da549b4765e8a462988fbf9429",
				"test.tsv":           "9fd5969633fe60facbcba13581c4d5c03aa5a081b5e0721bc023648561d47d40",
				"off-topic-dev.txt":  "f3d468df94d9ed1a21286b592d3feb8471138669e57c7446b1d1919c8debed63",
				"off-topic-test.txt": "5602a8ce5239fe5f44d121f3b56c7bd42345ca60fa52c1f696b98ced108fc0d2",
			},
		},
		{
			name: "curekart", parent: parent,
			credit: "Curekart (HINT3, version 1): Arora et al. 2020, under the Open Database License.\n" +
				"From github.com/hellohaptik/HINT3. Runs of spaces and line breaks are made one space.",
			sources: []source{
				{"curekart/train.csv", hint3 + "5f83b153497ba14910b53c25125d371c0c8b9b9f/dataset/train/curekart_train.csv", fromCSV("train.tsv"), ""},
				{"curekart/test.csv", hint3 + "9d6b72d8cfd2665c495dc2c300c307f2a69e2f3e/dataset/v1/test/curekart_test.csv", fromCSV("test.tsv"), ""},
			},
			sums: map[string]string{
				"train.tsv": "16fca8edd422cac811b7b41f1a286338a1f37390ef02629c386fa04a9633f9cf",
				"test.tsv":  "873b99276f2bd7121c72c8f29d2f1f650f5e9520a6800698e8df60c125449878",
			},
		},
		{
			name: "topv2-reminder", parent: parent, credit: topCredit,
			sources: topSources("reminder", "7bcb05c17ff12d05d1af569bf0bb01e6881e1a68/datasets", "914d10151a56a61279abaa55bfb8ac9858081935/dataset"),
			sums: map[string]string{
				"train-25.tsv": "f8f1b00482bcf0f8e9e0fa425823ee9b900d8a617e40d8082bd30a91e6854987",
				"dev.tsv":      "13527219c1242627a556183535d56d95a83b816748824ebd31edb3765334c803",
				"test.tsv":     "f2d512d2a61d911dbbc73c47fbe5f0d2593cba961765880ecc8572ef58972281",
			},
		},
		{
			name: "topv2-weather", parent: parent, credit: topCredit,
			sources: topSources("weather", "8f3db509496a01388d376db23e46af7cd8c8669d/dataset", "8f3db509496a01388d376db23e46af7cd8c8669d/dataset"),
			sums: map[string]string{
				"train-25.tsv": "79eb435df51295943565640d4ba8fb96de9a85ab74511570b7ba8b5847335044",
				"dev.tsv":      "67dd1548109a3f88815449d35bfd8fad4d8896130309a343024a497f1fb51f3d",
				"test.tsv":     "e588246be595151bf0a5cf209ffc9f30f9b4f2f411049bd3b5c4e246f4b3aac6",
			},
		},
	}
}

// intentSources lists each split's sentences and then its labels.
func intentSources(name, folder string) (sources []source) {
	for _, split := range [][2]string{{"train_10", "train-10.tsv"}, {"train", "train.tsv"}, {"valid", "dev.tsv"}, {"test", "test.tsv"}} {
		for _, part := range []string{"seq.in", "label"} {
			file := "/" + split[0] + "/" + part
			sources = append(sources, source{name + file, fewShotIntents + folder + file, column(split[1]), ""})
		}
	}
	return sources
}

// topSources takes the commit and top folder of the training and development draws.
func topSources(domain, trainFolder, devFolder string) []source {
	draw := func(folder, split, name string) source {
		file := domain + "_" + split + "_25spis.tsv"
		return source{"topv2/" + file, promptParsing + folder + "/TOPv2_Dataset/low_resource_splits/" + file, fromTOP(name), ""}
	}
	return []source{
		draw(trainFolder, "train", "train-25.tsv"), draw(devFolder, "valid", "dev.tsv"),
		{"topv2/TOPv2_Dataset.zip", topArchive, unzipped(domain+"_test.tsv", fromTOP("test.tsv")), ""},
	}
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// column converts a file that has one cell a line.
func column(name string) converter {
	return func(download []byte) (map[string][]byte, error) {
		var converted []byte
		for line := range strings.Lines(string(download)) {
			converted = fmt.Appendln(converted, singleSpaced(line))
		}
		return map[string][]byte{name: converted}, nil
	}
}

// fromCSV converts a header, and rows of a sentence and its label.
func fromCSV(name string) converter {
	return func(download []byte) (map[string][]byte, error) {
		reader := csv.NewReader(bytes.NewReader(download))
		reader.FieldsPerRecord = 2
		rows, err := reader.ReadAll()
		var converted []byte
		for i := 1; i < len(rows); i++ {
			converted = fmt.Appendf(converted, "%s\t%s\n", singleSpaced(rows[i][0]), singleSpaced(rows[i][1]))
		}
		return map[string][]byte{name: converted}, err
	}
}

// fromTOP converts a header, and lines of a domain, a sentence and its form.
func fromTOP(name string) converter {
	return func(download []byte) (map[string][]byte, error) {
		_, rows, _ := strings.Cut(string(download), "\n")
		var converted []byte
		for row := range strings.Lines(rows) {
			_, example, _ := strings.Cut(row, "\t")
			converted = append(converted, example...)
		}
		return map[string][]byte{name: converted}, nil
	}
}

// unzipped converts the file of a zip archive that has the given name, in any folder.
func unzipped(name string, convert converter) converter {
	return func(download []byte) (map[string][]byte, error) {
		archive, err := zip.NewReader(bytes.NewReader(download), int64(len(download)))
		if err != nil {
			return nil, err
		}
		for _, file := range archive.File {
			if path.Base(file.Name) != name {
				continue
			}
			opened, err := file.Open()
			if err != nil {
				return nil, err
			}
			content, err := io.ReadAll(io.LimitReader(opened, maxExamplesSize))
			if _ = opened.Close(); err != nil {
				return nil, err
			}
			return convert(content)
		}
		return nil, fmt.Errorf("the archive has no %s", name)
	}
}

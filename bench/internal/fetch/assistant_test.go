package fetch

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purport/purport/internal/testkit"
)

// mockAssistantSources puts the converted files back into their published formats.
func mockAssistantSources(t *testing.T, dir string) fstest.MapFS {
	mock := fstest.MapFS{}
	put := func(path, content string) { mock[path] = &fstest.MapFile{Data: []byte(content)} }
	// each rewrites a file's lines, given their two cells.
	each := func(file string, line func(sentence, form string) string) string {
		var text strings.Builder
		for row := range strings.Lines(string(read(t, dir, file))) {
			sentence, form, _ := strings.Cut(strings.TrimSuffix(row, "\n"), "\t")
			text.WriteString(line(sentence, form))
		}
		return text.String()
	}
	sentences := func(sentence, _ string) string { return strings.ReplaceAll(sentence, ". ", ".  ") + "\n" }
	for _, set := range []string{"banking77", "clinc150"} {
		for split, file := range map[string]string{"train_10": "train-10", "train": "train", "valid": "dev", "test": "test"} {
			put(set+"/"+split+"/seq.in", each(set+"/"+file+".tsv", sentences))
			put(set+"/"+split+"/label", each(set+"/"+file+".tsv", func(_, form string) string { return form + "\n" }))
		}
	}
	put("clinc150/oos/valid/seq.in", each("clinc150/off-topic-dev.txt", sentences))
	put("clinc150/oos/test/seq.in", each("clinc150/off-topic-test.txt", sentences))
	for _, split := range []string{"train", "test"} {
		put("curekart/"+split+".csv", "sentence,label\n"+each("curekart/"+split+".tsv", func(sentence, form string) string {
			var row strings.Builder
			_ = csv.NewWriter(&row).WriteAll([][]string{{sentence + "\n", form}})
			return row.String()
		}))
	}
	var zipped strings.Builder
	archive := zip.NewWriter(&zipped)
	for _, domain := range []string{"reminder", "weather"} {
		top := func(file string) string {
			return "domain\tutterance\tseqlogical\n" + each("topv2-"+domain+"/"+file, func(sentence, form string) string {
				return domain + "\t" + sentence + "\t" + form + "\n"
			})
		}
		put("topv2/"+domain+"_train_25spis.tsv", top("train-25.tsv"))
		put("topv2/"+domain+"_valid_25spis.tsv", top("dev.tsv"))
		member, _ := archive.Create("TOPv2_Dataset/" + domain + "_test.tsv")
		_, _ = io.WriteString(member, top("test.tsv"))
	}
	_ = archive.Close()
	put("topv2/TOPv2_Dataset.zip", zipped.String())
	return mock
}

func TestAssistantSetsConvertAndAreChecked(t *testing.T) {
	dir := testkit.Path(t, "assistant")
	mock := mockAssistantSources(t, dir)
	mirror := serve(t, http.FileServerFS(mock))
	for _, set := range assistantSets() {
		options := Options{Dir: t.TempDir(), Mirror: mirror}
		result, err := Fetch(t.Context(), set.name, options)
		want, _ := os.ReadDir(filepath.Join(dir, set.name))
		if err != nil || len(result.Files) != len(want) || len(set.sums) != len(want) {
			t.Fatal(result, err)
		}
		for _, file := range want {
			if !bytes.Equal(read(t, options.Dir, "assistant", set.name, file.Name()), read(t, dir, set.name, file.Name())) {
				t.Errorf("%s/%s differs", set.name, file.Name())
			}
		}

		last := mock[set.sources[len(set.sources)-1].path]
		whole := last.Data
		last.Data, options.Dir = whole[:len(whole)/2], t.TempDir()
		_, err = Fetch(t.Context(), set.name, options)
		if left, _ := os.ReadDir(options.Dir); err == nil || len(left) > 0 {
			t.Errorf("%s: half of a download gave %v, and left %v", set.name, err, left)
		}
		last.Data = whole
	}
}

package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

func TestPublishedInstructionsConvert(t *testing.T) {
	mirror := serve(t, http.FileServer(http.Dir(testkit.Path(t, "published"))))
	result, err := Fetch(t.Context(), "instructions", Options{Dir: t.TempDir(), Mirror: mirror})
	if err != nil || len(result.Files) != 14 || !strings.Contains(result.Credit, "CC BY 4.0") {
		t.Fatal(result, err)
	}
	for _, file := range result.Files {
		if !bytes.Equal(read(t, result.Dir, file), read(t, testkit.Path(t, "instructions"), file)) {
			t.Errorf("%s differs", file)
		}
	}
}

// archiveOf holds one example with the given XML as both of its states.
func archiveOf(t *testing.T, state string) []byte {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	writer := tar.NewWriter(zipped)
	for name, content := range map[string]string{"Utterance.txt": "go", "InitialState.xml": state, "DesiredState.xml": state} {
		err := writer.WriteHeader(&tar.Header{Name: "top/dataset/data/train/list/train-7/" + name, Size: int64(len(content))})
		if _, writeErr := writer.Write([]byte(content)); err != nil || writeErr != nil {
			t.Fatal(err, writeErr)
		}
	}
	if err := errors.Join(writer.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func TestOtherArchivesAreRefused(t *testing.T) {
	whole := archiveOf(t, "<State><rootEntity><elements/></rootEntity></State>")
	for _, c := range []struct {
		archive []byte
		want    string
	}{
		{[]byte("<p>Sign in"), "damaged"},
		{whole[:len(whole)/2], "damaged"},
		{whole, "1 examples are not the published ones"},
		{archiveOf(t, "<State>"), "train-7: InitialState.xml"},
		{archiveOf(t, `<State><rootEntity><cwd reference="/State/none"/></rootEntity></State>`), "does not list"},
	} {
		if _, err := instructions(c.archive); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// An archive is converted before its digest can be checked.
func FuzzStates(f *testing.F) {
	f.Add(`<State><rootEntity><cwd reference="/State/a.Dir"/></rootEntity><a.Dir><name>x</name></a.Dir>` +
		`<entityIdToEntity><map><string>1</string><a.Dir reference="/State/a.Dir[1]"/></map></entityIdToEntity></State>`)
	f.Fuzz(func(t *testing.T, state string) {
		if _, err := instructions(archiveOf(t, state)); err == nil {
			t.Error("it passed for the published archive")
		}
	})
}

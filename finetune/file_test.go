package finetune

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/purport/purport/internal/files/tensorfile"
)

func marshal(t testing.TB, l *Lessons) []byte {
	t.Helper()
	content, err := l.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func roundTrip(t testing.TB, l *Lessons) *Lessons {
	t.Helper()
	read := new(Lessons)
	if err := read.UnmarshalBinary(marshal(t, l)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(read.List(), l.List()) || !bytes.Equal(marshal(t, read), marshal(t, l)) {
		t.Fatalf("read %+v, want %+v", read.List(), l.List())
	}
	return read
}

func TestAnyTextReadsBack(t *testing.T) {
	roundTrip(t, nil)
	roundTrip(t, teachEach(t, "töte \xff <b>\"the\" hall\tfan = stop the hall fan"))
}

// fileWith returns a file with a right checksum round any JSON.
func fileWith(text string, version int) []byte {
	var content bytes.Buffer
	_ = tensorfile.Encode(&content, &tensorfile.File{Kind: fileKind, Version: version, Metadata: map[string]string{fileKey: text}})
	return content.Bytes()
}

func TestDamageIsRefused(t *testing.T) {
	good := marshal(t, teachEach(t, "kill the hall fan = stop the hall fan"))
	lesson := `{"last_id":1,"lessons":[{"id":1,"method":"auto","pairs":[{}],"forms":[""],"rules":[%s]}]}`
	if err := new(Lessons).UnmarshalBinary(fileWith(fmt.Sprintf(lesson, `{"from":["a"]}`), 1)); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{
		"empty": nil, "cut": good[:len(good)/2], "altered": bytes.Replace(good, []byte("kill"), []byte("kiln"), 1),
		"no JSON": fileWith("{", 1), "a nameless name": fileWith(strings.Replace(lesson, `"rules":[%s]`, `"names":[{}]`, 1), 1),
		"no pattern": fileWith(fmt.Sprintf(lesson, `{}`), 1), "an unfilled slot": fileWith(fmt.Sprintf(lesson, `{"from":["a"],"to":[2]}`), 1),
	} {
		if err := new(Lessons).UnmarshalBinary(content); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if _, err := Load(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

// FuzzLessons gets past the checksum, which package tensorfile's own tests cover.
func FuzzLessons(f *testing.F) {
	l := teachEach(f, "stop the snug fan = stop the lounge fan", "in the hall the fan must go = switch off the fan in the hall")
	file, err := tensorfile.Decode("seed", marshal(f, l), fileKind, fileVersion)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(file.Metadata[fileKey], "in the snug the lights must go")
	f.Add(strings.Replace(file.Metadata[fileKey], `"last_id"`, `"words":["a"],"last_id"`, 1), "snug’s")
	f.Fuzz(func(t *testing.T, text, sentence string) {
		l := new(Lessons)
		if l.UnmarshalBinary(fileWith(text, 1)) != nil {
			return
		}
		if taught, err := roundTrip(t, l).Apply(home()); err == nil {
			_, _ = taught.Parse(sentence) // it may be too long, but must not panic
		}
	})
}

func FuzzTeach(f *testing.F) {
	f.Add("kill the snug’s fan", "stop the lounge’s fan")
	f.Add("hall hall kitchen", "stop the hall fan in the kitchen hall")
	f.Add("zib, zob; the... hall!", "(stop) the \"hall\" fan")
	f.Fuzz(func(t *testing.T, newSide, known string) {
		l, lesson, err := Teach(t.Context(), home(), nil, pairsOf(newSide+" = "+known), Options{})
		if err == nil {
			wantForm(t, home(), roundTrip(t, l), lesson.Pairs[0].New, lesson.Forms[0])
		} else if !errors.Is(err, ErrRefused) {
			t.Fatal(err)
		}
	})
}

func TestUpdatesAtOnceLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.lessons")
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			err := Update(t.Context(), path, func(l *Lessons) (_ *Lessons, err error) {
				l, _, err = Teach(t.Context(), home(), l, pairsOf(fmt.Sprintf("zap%c the hall fan = stop the hall fan", 'a'+i)), Options{})
				return l, err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	before, _ := os.ReadFile(path)
	err := Update(t.Context(), path, func(*Lessons) (*Lessons, error) { return nil, ErrRefused })
	if after, _ := os.ReadFile(path); !errors.Is(err, ErrRefused) || !bytes.Equal(before, after) {
		t.Errorf("a failed update gave %v, or changed the file", err)
	}
	if l, err := Load(path); err != nil || len(l.List()) != 8 {
		t.Errorf("got %+v, %v; want 8 lessons", l.List(), err)
	}
}

func TestOtherAccountsCanTakeTheLock(t *testing.T) {
	for _, fromEarlierRelease := range []bool{false, true} {
		dir := t.TempDir()
		lock := filepath.Join(dir, ".ours.lessons.lock")
		if fromEarlierRelease {
			_ = os.WriteFile(lock, nil, 0o600)
		}
		err := Update(t.Context(), filepath.Join(dir, "ours.lessons"), func(l *Lessons) (*Lessons, error) { return l, nil })
		if info, statErr := os.Stat(lock); err != nil || statErr != nil || info.Mode()&0o044 != 0o044 {
			t.Errorf("got %v and %+v, %v", err, info, statErr)
		}
	}
}

func TestSavingAModelWithLessonsAppliedIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "taught.safetensors")
	for _, method := range []string{Auto, "rows"} {
		taught, err := mustTeach(t, home(), nil, method, haltLesson...).Apply(home())
		if err != nil {
			t.Fatal(err)
		}
		if err := taught.Save(path); err == nil || !strings.Contains(err.Error(), "Lessons.Save") {
			t.Errorf("%s: got %v", method, err)
		}
		taught.Close()
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("a refused model was written")
	}
	if err := home().Save(path); err != nil {
		t.Errorf("the model itself: %v", err)
	}
}

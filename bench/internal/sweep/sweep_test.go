package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/purport/purport/internal/testkit"
)

type score struct{ Square int }

// squares returns n runs, and the count of those that have been started.
func squares(n int, settings any) ([]Run[score], *atomic.Int32) {
	var started atomic.Int32
	runs := make([]Run[score], n)
	for i := range runs {
		runs[i] = Run[score]{fmt.Sprint("square/", i), settings, func(context.Context) (score, error) {
			started.Add(1)
			return score{i * i}, nil
		}}
	}
	return runs, &started
}

// finish completes a sweep of squares and checks how many runs that took.
func finish(t *testing.T, dir string, n int, settings any, wantStarted int32) {
	t.Helper()
	runs, started := squares(n, settings)
	results, err := Complete(t.Context(), Options{Dir: dir}, runs)
	if err != nil || len(results) != n || started.Load() != wantStarted {
		t.Fatalf("got %v, %v after %d runs, want %d runs", results, err, started.Load(), wantStarted)
	}
	for i, result := range results {
		if result.Square != i*i {
			t.Errorf("result %d is %v", i, result)
		}
	}
}

func TestResultsAreReusedOnlyForEqualSettings(t *testing.T) {
	dir := t.TempDir()
	finish(t, dir, 5, "a", 5)
	finish(t, dir, 7, "a", 2)
	finish(t, dir, 7, "b", 7)
	finish(t, dir, 7, "a", 0)
}

func TestShardsCoverEachRunOnce(t *testing.T) {
	for _, ks := range [][]int{{1}, {1, 2, 3}, {0, 1, 2}, {1, 2, 3, 4, 5, 6}} {
		dir := t.TempDir()
		runs, started := squares(5, nil)
		for _, k := range ks {
			// Apart, so that a run in two shares would be done twice.
			apart := t.TempDir()
			results, err := Complete(t.Context(), Options{Dir: apart, Shard: Shard{k, len(ks)}}, runs)
			if err != nil || results != nil {
				t.Fatal(results, err)
			}
			if err := os.CopyFS(dir, os.DirFS(apart)); err != nil {
				t.Fatal(err)
			}
		}
		if started.Load() != 5 {
			t.Errorf("shards %v did %d runs", ks, started.Load())
		}
		finish(t, dir, 5, nil, 0)
	}
}

func TestRunsOverlap(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	meet := func(context.Context) (int, error) { both.Done(); both.Wait(); return 1, nil }
	var counts []int
	options := Options{Dir: t.TempDir(), Workers: 2, Progress: func(_ string, done, total int) { counts = append(counts, done, total) }}
	if _, err := Complete(t.Context(), options, []Run[int]{{"a", nil, meet}, {"b", nil, meet}}); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(counts, []int{1, 2, 2, 2}) {
		t.Errorf("progress was %v", counts)
	}
}

func TestAStoppedSweepCarriesOn(t *testing.T) {
	for _, interrupted := range []bool{true, false} {
		dir := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		cause, message := errors.New("diverged"), "square/2: diverged"
		if interrupted {
			cause, message = context.Canceled, "2 of 5 runs saved"
		}
		runs, _ := squares(5, nil)
		runs[2].Do = func(context.Context) (score, error) {
			if interrupted {
				cancel()
			}
			return score{}, cause
		}
		_, err := Complete(ctx, Options{Dir: dir, Workers: 1}, runs)
		cancel()
		if !errors.Is(err, cause) || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
		finish(t, dir, 5, nil, 3)
	}
}

func TestGoldenFileAndItsVariants(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	finish(t, dir, 1, "a", 0)
	paths, _ := filepath.Glob(filepath.Join(dir, "runs", "*"))
	golden, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	edit := func(from, to string) {
		if err := os.WriteFile(paths[0], []byte(strings.Replace(string(golden), from, to, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	edit("\n", "\r\n")
	finish(t, dir, 1, "a", 0)
	edit("}}", "")
	finish(t, dir, 1, "a", 1)
	edit("Square", "Cube")
	finish(t, dir, 1, "a", 1)
	edit(`"version":1`, `"version":2`)
	runs, _ := squares(1, "a")
	if _, err := Complete(t.Context(), Options{Dir: dir}, runs); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer file gave %v", err)
	}
}

func TestMistakesFailBeforeAnyRun(t *testing.T) {
	runs, started := squares(2, nil)
	if _, err := Complete(t.Context(), Options{Dir: testkit.File(t, "file", "")}, runs); err == nil {
		t.Error("a file served as the folder")
	}
	runs[1].Key = runs[0].Key
	if _, err := Complete(t.Context(), Options{Dir: t.TempDir()}, runs); err == nil {
		t.Error("a key served twice")
	}
	if started.Load() != 0 {
		t.Error("a run started")
	}
}

func TestShardFlag(t *testing.T) {
	for text, valid := range map[string]bool{
		"1/1": true, "0/4": true, "4/4": true, "5/4": false, "-1/4": false, "0/0": false, "2": false, "1/2/3": false, "": false,
	} {
		var shard Shard
		if err := shard.Set(text); (err == nil) != valid || valid && shard.String() != text {
			t.Errorf("%q gave %v, %v", text, shard, err)
		}
	}
}

func TestDigestFollowsContentOnly(t *testing.T) {
	digest := func(first, second string) string {
		sum, err := Digest(testkit.File(t, "train", first), testkit.File(t, "test", second))
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	if original := digest("ab", "c"); original != digest("ab", "c") || original == digest("a", "bc") {
		t.Error("the digest must change with the content of each file, and not with its place")
	}
}

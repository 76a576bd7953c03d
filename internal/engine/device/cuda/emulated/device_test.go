//go:build gpu

package emulated

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDeviceOnALargeCard(t *testing.T) {
	t.Parallel()
	driver{"STANDIN_CARD=h100"}.succeed(t, deviceTests)
}

func TestDeviceOnASmallCardInReverseOrder(t *testing.T) {
	t.Parallel()
	driver{"STANDIN_CARD=t4", "STANDIN_REVERSE=1"}.succeed(t, deviceTests, "-test.skip", "Widest|Cramped|Checkpoints|Dock")
}

func TestStandInRefusesUnpinnedMemory(t *testing.T) {
	t.Parallel()
	o := driver{"STANDIN_TEST_FAULT=1"}.run(t, deviceTests, "-test.run", "UnpinnedMemory")
	if o.status != 0 || !strings.Contains(o.stderr, "transfer touched memory that is not its own") {
		t.Errorf("got status %d and\n%s", o.status, o)
	}
}

// A mutation is a bug put into a copy of the sources.
type mutation struct {
	file, sound, broken string
}

// build returns a driver with the mutation in its kernels.
func (m mutation) build(t *testing.T) driver {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("..")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "kernels", m.file)
	source, err := os.ReadFile(path)
	if err != nil || strings.Count(string(source), m.sound) != 1 {
		t.Fatalf("%s must hold %q once (%v)", m.file, m.sound, err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(source), m.sound, m.broken, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	driver{"DIR=" + dir, "OBJECTS=" + standIn}.succeed(t, "sh", "-c",
		`$STANDIN_BUILD -O0 -shared -Wl,-z,now -o "$DIR/libcuda.so.1" "$DIR/standin/kernels.cc" $(ls "$OBJECTS"/*.o | grep -v kernels.o)`)
	return driver{"LD_LIBRARY_PATH=" + dir}
}

func TestStandInCatchesBugs(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		mutation
		checks, want string
	}{
		"barrier removed": {
			mutation{"sums.cuh", "__syncthreads(); // the slabs are spent", ""}, "^TestConformance$/Linear", "of the largest element",
		},
		"wide load that is not aligned": {
			mutation{"tensor_sums.cu", "aligned && left >= 4", "left >= 4"}, "TensorProducts", "CUDA_ERROR_MISALIGNED_ADDRESS",
		},
		"barrier between blocks removed": {
			mutation{"recur.cu", "pair.seek(r, step);\n      team.wait();", "pair.seek(r, step); __syncthreads();"}, "^TestConformance$/Recur/h=17", "of the largest element",
		},
		"block that arrives before it has written": {
			mutation{"team.cuh", "__syncthreads();\n    if (speaks)", "if (speaks)"}, "^TestConformance$/Recur/h=17", "of the largest element",
		},
		"barrier that some threads miss": {
			mutation{"rows.cu", "__syncthreads();", "if (warp_id() < 2) __syncthreads();"}, "^TestConformance$/Accumulate", "not all threads reach",
		},
		"block that never arrives": {
			mutation{"team.cuh", "if (speaks) __nv_atomic_add", "if (speaks && rank > 0) __nv_atomic_add"}, "^TestConformance$/Recur/h=17", "never arrives",
		},
		"write just past the end": {
			mutation{"rows.cu", "if (i < length(t.whole)) twin_of", "if (i <= length(t.whole)) twin_of"}, "^TestConformance$/Join", "wrote past the end of a",
		},
		"write beyond the allocation": {
			mutation{"rows.cu", "if (i < length(t.whole)) t.whole.data[i] = t.a.data[i] + t.b.data[i];", "t.whole.data[i] = 0;"},
			"^TestConformance$/Add", "CUDA_ERROR_ILLEGAL_ADDRESS",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.build(t).run(t, deviceTests, "-test.short", "-test.failfast", "-test.run", c.checks).wantFailure(t, c.want)
		})
	}
}

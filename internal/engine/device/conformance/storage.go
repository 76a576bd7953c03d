package conformance

import (
	"errors"
	"sync"

	"github.com/purport/purport/internal/engine/device"
)

func storageChecks() []Check {
	return []Check{
		{Name: "Upload/reused source", calls: uploadInOrder},
		{Name: "DownloadLater/overwritten source", calls: downloadInOrder},
		{Name: "Free/pending work", calls: freeInOrder},
		{Name: "Stage/reused list", calls: stageInOrder},
		{Name: "Fork/shared weights", calls: forkSideBySide},
	}
}

func uploadInOrder(t *trial) {
	x, src := t.output("x", 3, 7), make([]float32, 3*7)
	for range 3 {
		copy(src, t.uniform(len(src), -1, 1))
		t.Upload(x, src)
		clear(src)
		t.Add(t.output("sum", 3, 7), x, x)
	}
}

func downloadInOrder(t *trial) {
	x, copies := t.output("x", 3, 7), make([][]float32, 3)
	for i := range copies {
		copies[i] = make([]float32, x.Len())
		t.Upload(x, t.uniform(x.Len(), -1, 1))
		t.DownloadLater(copies[i], x)
	}
	t.err = t.Sync()
	for _, values := range copies {
		t.place("copy", compared, x.Rows, x.Cols, values)
	}
}

func freeInOrder(t *trial) {
	for _, rows := range []int{3, 3, 150, 1, 150} {
		sum, x := t.output("sum", rows, 7), t.Alloc(rows, 7)
		t.Upload(x, t.uniform(x.Len(), -1, 1))
		t.Add(sum, x, x)
		t.Free(x)
	}
}

func stageInOrder(t *trial) {
	src := t.input("src", 17, 3, 1)
	var rows device.Ints
	for _, n := range []int{7, 7, 3, 1500, 7} {
		rows = t.Stage(rows, t.draw(n, 0, src.Rows))
		t.Gather(t.output("dst", n, src.Cols), src, rows, device.Dropout{})
	}
	t.Stage(rows, nil)
}

// forkSideBySide has several forks read one frozen matrix at once.
func forkSideBySide(t *trial) {
	const forks, rows, in, out = 3, 7, 17, 33
	w := t.weights("W", in, out, true)
	var running sync.WaitGroup
	results, failures := make([][]float32, forks), make([]error, forks+1)
	for i := range forks {
		x := t.input("X", rows, in, 1)
		failures[forks] = t.Sync()
		fork := t.Fork()
		results[i] = make([]float32, rows*out)
		defer fork.Close()
		running.Go(func() {
			y := fork.Alloc(rows, out)
			fork.Linear(device.Linear{Y: y, X: x, W: w})
			fork.Download(results[i], y)
			failures[i] = fork.Sync()
		})
	}
	running.Wait()
	t.err = errors.Join(failures...)
	for _, y := range results {
		t.place("Y", compared, rows, out, y)
	}
}

package atomicfile

import (
	"math/rand/v2"
	"os"
	"time"
)

// Rename is os.Rename, but waits a while on Windows for a reader or a virus scanner
// to let go of either file.
func Rename(from, to string) error {
	return retry(isHeld, func() error { return os.Rename(from, to) })
}

// Open is os.Open, but waits a while on Windows for a file that is being replaced.
func Open(path string) (file *os.File, err error) {
	err = retry(isHeld, func() error {
		file, err = os.Open(path)
		return err
	})
	return file, err
}

// retry repeats an attempt for as long as the go command does, while it fails in a way that passes.
func retry(passes func(error) bool, attempt func() error) error {
	deadline := time.Now().Add(2 * time.Second)
	for pause := time.Millisecond; ; pause += rand.N(pause) {
		err := attempt()
		if !passes(err) || time.Until(deadline) < pause {
			return err
		}
		time.Sleep(pause)
	}
}

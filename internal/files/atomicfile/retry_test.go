package atomicfile

import (
	"errors"
	"io/fs"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetryWaitsOnlyForWhatPasses(t *testing.T) {
	held := errors.New("held")
	for _, c := range []struct {
		failure       error
		lasts, atMost time.Duration
		want          error
	}{
		{held, 500 * time.Millisecond, 2 * time.Second, nil},
		{held, time.Hour, 2 * time.Second, held},
		{fs.ErrNotExist, time.Hour, 0, fs.ErrNotExist},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			err := retry(func(err error) bool { return errors.Is(err, held) }, func() error {
				if time.Since(began) < c.lasts {
					return c.failure
				}
				return nil
			})
			if took := time.Since(began); !errors.Is(err, c.want) || took > c.atMost {
				t.Errorf("%v for %v: got %v after %v", c.failure, c.lasts, err, took)
			}
		})
	}
}

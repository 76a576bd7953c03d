package sweep

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is share K of N of a sweep: every Nth run. K counts from 1 to N, or
// from 0 to N-1 as Kubernetes does, so 0 and N name the same share. The zero
// value is the whole sweep. A *Shard is a command-line flag's value.
type Shard struct{ K, N int }

// Whole reports whether no share was asked for.
func (s Shard) Whole() bool { return s.N == 0 }

func (s Shard) takes(run int) bool { return s.Whole() || (run+1)%s.N == s.K%s.N }

// Set reads "K/N".
func (s *Shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	k, errK := strconv.Atoi(before)
	n, errN := strconv.Atoi(after)
	if errK != nil || errN != nil || n < 1 || k < 0 || k > n {
		return errors.New("write K/N with K from 1 to N, such as 2/8")
	}
	*s = Shard{k, n}
	return nil
}

// String returns "K/N", or nothing for the whole sweep.
func (s Shard) String() string {
	if s.Whole() {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.K, s.N)
}

// Type names the flag's value in help.
func (Shard) Type() string { return "K/N" }

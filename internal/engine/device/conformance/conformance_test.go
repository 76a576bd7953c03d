package conformance_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/conformance"
	"github.com/purport/purport/internal/engine/device/reference"
)

func TestTheReferenceConformsExactly(t *testing.T) {
	named := map[string]bool{}
	for _, check := range conformance.Checks() {
		if named[check.Name] {
			t.Errorf("two checks are named %s", check.Name)
		}
		named[check.Name] = true
		if check.Large {
			continue
		}
		if _, err := check.Run(reference.New(), 0); err != nil {
			t.Error(err)
		}
	}
}

// faulty is the reference with another Add, and a failure to report.
type faulty struct {
	device.Device
	add     func(dst, a, b device.Matrix)
	failure error
}

func (f faulty) Add(dst, a, b device.Matrix) { f.add(dst, a, b) }

func (f faulty) Sync() error { return f.failure }

func TestFaultsAreFound(t *testing.T) {
	sound := reference.New()
	addThen := func(spoil func(dst, b device.Matrix)) func(dst, a, b device.Matrix) {
		return func(dst, a, b device.Matrix) {
			sound.Add(dst, a, b)
			spoil(dst, b)
		}
	}
	var drift float32
	for want, broken := range map[string]faulty{
		"dst[0,0] is NaN":        {add: func(_, _, _ device.Matrix) {}},
		"dst[1,2] is":            {add: addThen(func(dst, _ device.Matrix) { dst.Row(1)[2] += 1e-3 })},
		"changed the argument b": {add: addThen(func(_, b device.Matrix) { b.Host[0] = 0 })},
		"between equal calls":    {add: addThen(func(dst, _ device.Matrix) { drift += 1e-6; dst.Host[0] += drift })},
		"panic: no such":         {add: func(_, _, _ device.Matrix) { panic("no such kernel") }},
		"card is gone":           {add: sound.Add, failure: errors.New("card is gone")},
	} {
		broken.Device = sound
		_, err := find(t, "Add/rows=3,cols=7").Run(broken, conformance.Tolerance(device.Float32))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// straying is the reference with an Add that also writes at the edge of the
// latest allocation.
type straying struct {
	device.Device
	latest *device.Matrix
	atEnd  bool
}

func (s straying) Alloc(rows, cols int) device.Matrix {
	*s.latest = s.Device.Alloc(rows, cols)
	return *s.latest
}

func (s straying) Add(dst, a, b device.Matrix) {
	s.Device.Add(dst, a, b)
	if s.atEnd {
		s.latest.Host[s.latest.Len()-1] = 0
	} else {
		s.latest.Host[0] = 0
	}
}

func TestStrayWritesAreFound(t *testing.T) {
	for want, atEnd := range map[string]bool{"before the start of dst": false, "past the end of dst": true} {
		_, err := find(t, "Add/rows=3,cols=7").Run(straying{reference.New(), &device.Matrix{}, atEnd}, 1)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func find(t *testing.T, name string) conformance.Check {
	t.Helper()
	for _, check := range conformance.Checks() {
		if check.Name == name {
			return check
		}
	}
	t.Fatalf("no check is named %s", name)
	return conformance.Check{}
}

//go:build gpu

package cuda

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/device/conformance"
	"github.com/purport/purport/internal/engine/device/reference"
)

func openNarrow(t testing.TB) *stream {
	t.Helper()
	s := openIn(t, device.BFloat16)
	if s.precision != device.BFloat16 {
		t.Skip("this card has no bf16")
	}
	return s
}

func TestPrecisionIsWhatTheCardHas(t *testing.T) {
	s := openIn(t, device.BFloat16)
	fork, want := s.Fork(), ", bf16"
	defer fork.Close()
	if strings.Contains(s.Name(), "(sm_75") {
		want = ", f32"
	}
	if !strings.HasSuffix(s.Name(), want) || fork.Name() != s.Name() || !strings.HasSuffix(open(t).Name(), ", f32") {
		t.Errorf("asked for bf16, and got %q with the fork %q", s.Name(), fork.Name())
	}
}

// The suite's other methods run the same kernels at either precision.
func TestTensorConformance(t *testing.T) {
	s, roundedIn := openNarrow(t), map[string]bool{"Linear": false, "SelfAttend": false, "Recur": false}
	for _, check := range conformance.Checks() {
		method, _, _ := strings.Cut(check.Name, "/")
		if _, multiplies := roundedIn[method]; !multiplies || check.Large && (testing.Short() || s.emulated()) {
			continue
		}
		worst, err := check.Run(s, conformance.Tolerance(device.BFloat16))
		if err != nil {
			t.Fatal(err)
		}
		roundedIn[method] = roundedIn[method] || worst > conformance.Tolerance(device.Float32)
	}
	for method, rounded := range roundedIn {
		if !rounded {
			t.Errorf("%s is as exact as in float32", method)
		}
	}
}

// rounded returns the nearest numbers of eight significant bits.
func rounded(values []float32) []float32 {
	nearest := make([]float32, len(values))
	for i, v := range values {
		fraction, exponent := math.Frexp(float64(v))
		nearest[i] = float32(math.Ldexp(math.RoundToEven(256*fraction)/256, exponent))
	}
	return nearest
}

// The suite's tolerance for bf16 would hide a lost term. On factors that are rounded
// beforehand the reference must agree as closely as in float32.
func TestTensorProductsOnlyRoundTheirFactors(t *testing.T) {
	for _, c := range []struct{ rows, in, out, offset int }{
		{1, 1, 1, 0}, {70, 132, 68, 0}, {70, 132, 68, 1}, {33, 197, 131, 0}, {200, 8, 4, 0},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			results := func(d device.Device, factor func([]float32) []float32) map[string][]float32 {
				random := rand.New(rand.NewPCG(1, 2))
				noise := func(n int) (values []float32) {
					for range n { // with 11 bits, so that ties are common
						values = append(values, float32(random.IntN(4096)-2048)/2048)
					}
					return values
				}
				// An offset takes a matrix off the alignment that wide loads need.
				input := func(values []float32, rows, cols int) device.Matrix {
					m := d.Alloc(1, c.offset+len(values)).View(c.offset, rows, cols)
					d.Upload(m, values)
					return m
				}
				l := device.Linear{
					Y: d.Alloc(c.rows, c.out), X: input(factor(noise(c.rows*c.in)), c.rows, c.in),
					W: input(factor(noise(c.in*c.out)), c.in, c.out), Bias: input(noise(c.out), 1, c.out),
				}
				dy, dx, dw, dBias := noise(c.rows*c.out), d.Alloc(c.rows, c.in), d.Alloc(c.in, c.out), d.Alloc(1, c.out)
				d.Linear(l)
				d.LinearGrad(l, device.LinearGrad{DY: input(factor(dy), c.rows, c.out), DX: dx, DW: dw})
				d.LinearGrad(l, device.LinearGrad{DY: input(dy, c.rows, c.out), DBias: dBias}) // a sum, which rounds nothing
				return map[string][]float32{"Y": read(t, d, l.Y), "DX": read(t, d, dx), "DW": read(t, d, dw), "DBias": read(t, d, dBias)}
			}
			got := results(openNarrow(t), func(values []float32) []float32 { return values })
			for name, want := range results(reference.New(), rounded) {
				for i, w := range want {
					if !(math.Abs(float64(got[name][i]-w)) < 5e-5) {
						t.Fatalf("%s[%d] is %g, want %g", name, i, got[name][i], w)
					}
				}
			}
		})
	}
}

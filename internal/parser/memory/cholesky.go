package memory

import (
	"context"
	"math"

	"github.com/purport/purport/internal/engine/kernel"
	"github.com/purport/purport/internal/threads"
)

// factorise turns the upper triangle of [K B] into [U U⁻ᵀB], where K = UᵀU, by Cholesky's method.
// The rows go in bands, so that nearly all of the work is products. Those can only add, so a band
// is negated first.
func factorise(m *kernel.Multiplier, system kernel.View) {
	const band = 12
	for from := 0; from < system.Rows; from += band {
		to := min(from+band, system.Rows)
		rows, done := system.Slice(from, to).Columns(from, system.Cols), system.Slice(0, from).Columns(from, system.Cols)
		negate(rows)
		if from > 0 {
			m.Multiply(rows, rows, done.Columns(0, rows.Rows).T(), done)
		}
		for i := range rows.Rows {
			row := rows.Row(i)[i:]
			for k := range i {
				kernels.AddScaled(row, rows.Row(k)[i:], rows.Row(k)[i])
			}
			pivot := float32(math.Sqrt(float64(max(-row[0], ridge/2))))
			kernels.Affine(row, row, -1/pivot, 0)
			row[0] = pivot
		}
	}
}

func negate(rows kernel.View) {
	for i := range rows.Rows {
		kernels.Affine(rows.Row(i), rows.Row(i), -1, 0)
	}
}

// solveLarge returns K⁻¹B for a system [K B] that is far larger than a cache. It destroys
// the system, and touches little below its diagonal.
func solveLarge(ctx context.Context, system kernel.View, cores int) (kernel.View, error) {
	const band, strip = 192, 96 // whole panels of every width
	m, n := kernels.NewMultiplier(false), system.Rows
	var packed, negated kernel.Buffer
	for from := 0; from < n; from += band {
		to := min(from+band, n)
		factorise(m, system.Slice(from, to).Columns(from, system.Cols))
		if to == n {
			break
		}
		done, rest := system.Slice(from, to).Columns(to, system.Cols), system.Slice(to, n).Columns(to, system.Cols)
		right, left := m.Pack(done, &packed), negated.Dense(rest.Rows, band)
		err := threads.Each(ctx, (rest.Rows+strip-1)/strip, cores, func(i int) error {
			first, end := i*strip, min((i+1)*strip, rest.Rows)
			a, c := left.Slice(first, end), rest.Slice(first, end).Columns(first, rest.Cols)
			kernels.Copy(a, done.Columns(first, end).T())
			negate(a)
			kernels.NewMultiplier(false).MultiplyPacked(c, c, a, right.From(first))
			return nil
		})
		if err != nil {
			return kernel.View{}, err
		}
	}

	solution := kernel.Dense(make([]float32, n*(system.Cols-n)), n, system.Cols-n)
	kernels.Copy(solution, system.Columns(n, system.Cols))
	for to := n; to > 0; to -= band {
		from := max(0, to-band)
		rows := solution.Slice(from, to)
		if negate(rows); to < n {
			m.Multiply(rows, rows, system.Slice(from, to).Columns(to, n), solution.Slice(to, n))
		}
		for i := to - 1; i >= from; i-- {
			row, u := solution.Row(i), system.Row(i)
			for k := i + 1; k < to; k++ {
				kernels.AddScaled(row, solution.Row(k), u[k])
			}
			kernels.Affine(row, row, -1/u[i], 0)
		}
	}
	return solution, nil
}

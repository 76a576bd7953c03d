package cpu

import (
	"sync"

	"github.com/purport/purport/internal/engine/device"
	"github.com/purport/purport/internal/engine/kernel"
)

// An operand is the right side of a product.
type operand struct {
	kernel.View
	cache  *cachedPanels // of frozen weights
	format format        // of those
}

// A format is how frozen weights are packed.
type format int

const (
	devicesOwn format = iota
	inBytes
	inBlocks
)

// frozen holds a read-only matrix's packed forms. Each is made on first use.
type frozen struct{ straight, transposed, bytes, blocks cachedPanels }

type cachedPanels struct {
	once   sync.Once
	panels kernel.Panels
}

func (d *Device) straight(m device.Matrix) operand {
	if packed, ok := m.Packed.(*cachedPanels); ok {
		return operand{cache: packed}
	}
	switch f, ok := m.Packed.(*frozen); {
	case !ok:
		return operand{View: view(m)}
	case m.Int8 && d.precision == device.BFloat16 && d.kernels.HasBytes():
		return operand{View: view(m), cache: &f.bytes, format: inBytes}
	case m.Blocks && d.kernels.HasBlocks():
		return operand{View: view(m), cache: &f.blocks, format: inBlocks}
	default:
		return operand{View: view(m), cache: &f.straight}
	}
}

func transposed(m device.Matrix) operand {
	if f, ok := m.Packed.(*frozen); ok {
		return operand{View: view(m).T(), cache: &f.transposed}
	}
	return operand{View: view(m).T()}
}

type packJob struct {
	panels kernel.Panels
	b      kernel.View
}

// panels packs b into buffer, unless it is frozen.
func (d *Device) panels(b operand, buffer *kernel.Buffer) kernel.Panels {
	product := d.pool.workers[0].product
	if b.cache != nil {
		b.cache.once.Do(func() {
			switch b.format {
			case inBytes:
				b.cache.panels = product.PackBytes(b.View)
			case inBlocks:
				b.cache.panels = d.kernels.NewBlockMultiplier().Pack(b.View, new(kernel.Buffer))
			default:
				b.cache.panels = product.Pack(b.View, new(kernel.Buffer))
			}
		})
		return b.cache.panels
	}
	d.pack = packJob{product.Reserve(b.View, buffer), b.View}
	count, grain := d.pack.panels.Count(), 1
	if d.precision == device.Int8 { // rounding reads whole rows of its share
		grain = (count + len(d.pool.workers) - 1) / len(d.pool.workers)
	}
	d.pool.run(&d.pack, count, grain)
	return d.pack.panels
}

func (j *packJob) run(w *worker, from, to int) { w.product.PackPanels(j.panels, j.b, from, to) }

// A product is c = base + a b, or the tanh of that.
type product struct {
	c, base, a kernel.View
	tanh       bool
}

// tilesPerBlock keeps a block of a's rows in the fastest cache beside a panel.
const tilesPerBlock = 4

// multiply prepares the smaller operand once for all threads, and lets each
// thread prepare its own pieces of the larger one as it goes.
func (d *Device) multiply(p product, b operand) {
	multiplier := d.pool.workers[0].product
	block := multiplier.TileRows() * tilesPerBlock
	if p.c.Rows >= p.c.Cols || b.cache != nil || d.precision == device.Int8 {
		d.tall = tallJob{p, d.panels(b, &d.right)}
		if threads := len(d.pool.workers); threads > 1 && p.c.Rows < 8*threads*block {
			block /= 2 // finer tasks end closer together
		}
		d.pool.run(&d.tall, p.c.Rows, block)
		return
	}
	if d.precision == device.BFloat16 {
		d.narrow = narrowJob{multiplier.ReserveLeft(p.a, &d.left), p.a}
		d.pool.run(&d.narrow, p.a.Rows, 64)
		p.a = d.narrow.left
	}
	d.wide = wideJob{p, b.View}
	d.pool.run(&d.wide, p.c.Cols, multiplier.PanelWidth())
}

func (p *product) activate(w *worker, c kernel.View) {
	for i := 0; p.tanh && i < c.Rows; i++ {
		w.Tanh(c.Row(i), c.Row(i))
	}
}

type tallJob struct {
	product
	b kernel.Panels
}

func (j *tallJob) run(w *worker, from, to int) {
	c := j.c.Slice(from, to)
	w.product.MultiplyPacked(c, j.base.Slice(from, to), j.a.Slice(from, to), j.b)
	j.activate(w, c)
}

type narrowJob struct{ left, a kernel.View }

func (j *narrowJob) run(w *worker, from, to int) {
	w.product.FillLeft(j.left.Slice(from, to), j.a.Slice(from, to))
}

type wideJob struct {
	product
	b kernel.View
}

func (j *wideJob) run(w *worker, from, to int) {
	c := j.c.Columns(from, to)
	w.product.MultiplyLeft(c, j.base.Columns(from, to), j.a, j.b.Columns(from, to))
	j.activate(w, c)
}

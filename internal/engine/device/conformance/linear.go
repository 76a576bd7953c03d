package conformance

import "github.com/purport/purport/internal/engine/device"

func linearChecks() []Check {
	return checksOf("Linear",
		linear{rows: 1, in: 1, out: 1, bias: true, wants: all},
		linear{rows: 3, in: 7, out: 17, wants: all},
		linear{rows: 7, in: 17, out: 3, bias: true, tanh: true, wants: all},
		linear{rows: 17, in: 3, out: 33, tanh: true, wants: "DX"},
		linear{rows: 33, in: 17, out: 7, bias: true, wants: "DW"},
		linear{rows: 11, in: 33, out: 65, bias: true, tanh: true, wants: "DBias"},
		linear{rows: 20, in: 64, out: 32, bias: true, wants: all},
		linear{rows: 1, in: 150, out: 601, bias: true, frozen: true},
		linear{rows: 7, in: 33, out: 150, tanh: true, frozen: true, wants: "DX"},
		linear{rows: 203, in: 150, out: 600, bias: true, wants: all},
		linear{rows: 531, in: 301, out: 67, bias: true, tanh: true, wants: all},
		linear{rows: 67, in: 1031, out: 131, frozen: true, wants: "DX"})
}

type linear struct {
	rows, in, out      int
	bias, tanh, frozen bool
	wants              wishList
}

func (s linear) work() int { return s.rows * s.in * s.out }

func (s linear) calls(t *trial) {
	l := device.Linear{
		Y: t.output("Y", s.rows, s.out), X: t.input("X", s.rows, s.in, 1),
		W: t.weights("W", s.in, s.out, s.frozen), Tanh: s.tanh,
	}
	if s.bias {
		l.Bias = t.input("Bias", 1, s.out, 1)
	}
	t.Linear(l)
	if s.wants != "" {
		t.LinearGrad(l, device.LinearGrad{
			DY: t.input("DY", s.rows, s.out, 1), DX: t.gradient("DX", l.X, s.wants),
			DW: t.gradient("DW", l.W, s.wants), DBias: t.gradient("DBias", l.Bias, s.wants),
		})
	}
}

package kernel

// A tileFunc sets a small block c = base + a b. Element (i, k) of a is
// a[i*aRow + k*aStep], and b is a panel: steps rows of panelWidth words.
type tileFunc func(c, base, a, b []float32, steps, cRow, baseRow, aRow, aStep int)

// tiles holds the shapes of tile for one precision.
type tiles struct {
	whole, half []tileFunc      // as wide as a panel, and as half of one; by rows − 1
	long        []tileFunc      // one row of several adjacent panels; by panels − 2
	peak        func(steps int) // the multiplications of the largest tile, with no loads
}

const plainPanelWidth = 16

func plainTiles() tiles {
	return tiles{
		whole: []tileFunc{tilePlain(plainPanelWidth)},
		half:  []tileFunc{tilePlain(plainPanelWidth / 2)},
	}
}

// tilePlain returns the tile of one row and cols columns.
func tilePlain(cols int) tileFunc {
	return func(c, base, a, b []float32, steps, _, _, _, aStep int) {
		for j := 0; j < cols; j += 4 {
			s0, s1, s2, s3 := base[j], base[j+1], base[j+2], base[j+3]
			for k := range steps {
				x, y := a[k*aStep], b[k*plainPanelWidth+j:][:4]
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
			}
			c[j], c[j+1], c[j+2], c[j+3] = s0, s1, s2, s3
		}
	}
}

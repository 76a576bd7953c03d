package adapt

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/internal/files/atomicfile"
)

// A series is how a method is drawn.
type series struct {
	method string
	colour color.RGBA
	shape  draw.GlyphDrawer
}

// allSeries uses the colours of Okabe and Ito, which colour-blind readers tell apart.
var allSeries = []series{
	{auto, color.RGBA{0, 114, 178, 255}, draw.CircleGlyph{}},
	{bareRule, color.RGBA{0, 0, 0, 255}, draw.CrossGlyph{}},
	{"rows", color.RGBA{86, 180, 233, 255}, draw.RingGlyph{}},
	{"encoder", color.RGBA{0, 158, 115, 255}, draw.PyramidGlyph{}},
	{encoderVectors, color.RGBA{230, 159, 0, 255}, draw.TriangleGlyph{}},
	{"full", color.RGBA{213, 94, 0, 255}, draw.BoxGlyph{}},
	{"decoder", color.RGBA{204, 121, 167, 255}, draw.SquareGlyph{}},
}

// plot draws the paper's two figures, with a column for each base model that was
// taught by all methods.
func (r *Report) plot(dir string) error {
	var bases []Base
	for _, x := range r.Results {
		if x.Method == "full" && !slices.Contains(bases, x.Base) {
			bases = append(bases, x.Base)
		}
	}
	if len(bases) == 0 {
		return nil
	}
	if err := r.figure(filepath.Join(dir, "adapt-accuracy.png"), bases, []string{exactFive, looseFive, reorderedFive}, r.accuracyPanel); err != nil {
		return err
	}
	return r.figure(filepath.Join(dir, "adapt-epochs.png"), bases, []string{exactFive}, r.epochsPanel)
}

// A panel returns the points of a method in a plot that it has labelled, or none.
type panel func(p *plot.Plot, b Base, kind, method string) plotter.XYs

func (r *Report) accuracyPanel(p *plot.Plot, b Base, kind, method string) (points plotter.XYs) {
	p.X.Label.Text, p.Y.Label.Text = "milliseconds", "retrained accuracy, %"
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decades)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0.01, 30_000, 0, 100
	all := r.sample(b, kind, method)
	if method == "full" && all != nil {
		level := 100 * stats.Mean(all.each(reference))
		ceiling := plotter.NewFunction(func(float64) float64 { return level })
		ceiling.Color, ceiling.Dashes = color.Gray{Y: 110}, []vg.Length{2, 2}
		p.Add(ceiling)
	}
	for _, point := range all.curve() {
		points = append(points, plotter.XY{X: max(1000*point.Seconds, p.X.Min), Y: 100 * point.Accuracy})
	}
	return points
}

func decades(from, to float64) (ticks []plot.Tick) {
	for power := math.Ceil(math.Log10(from)); math.Pow(10, power) <= to; power++ {
		ticks = append(ticks, plot.Tick{Value: math.Pow(10, power), Label: strconv.FormatFloat(math.Pow(10, power), 'f', max(0, int(-power)), 64)})
	}
	return ticks
}

func (r *Report) epochsPanel(p *plot.Plot, b Base, kind, method string) (points plotter.XYs) {
	p.X.Label.Text, p.Y.Label.Text, p.X.Min, p.Y.Min = "epochs", "seconds", 0, 0
	if method != "full" && method != "decoder" && method != "encoder" {
		return nil
	}
	for epoch, point := range r.sample(b, kind, method).curve() {
		points = append(points, plotter.XY{X: float64(epoch + 1), Y: point.Seconds})
	}
	return points
}

func (r *Report) figure(path string, bases []Base, kinds []string, fill panel) error {
	const width, height, legendHeight = 200, 160, 20
	grid, legends := make([][]*plot.Plot, len(kinds)), map[string][]plot.Thumbnailer{}
	for row, kind := range kinds {
		for _, b := range bases {
			p := plot.New()
			p.Title.Text = fmt.Sprintf("%s, %s: %s", strings.ToUpper(b.Set), b.Decoder, kind)
			for _, s := range allSeries {
				points := fill(p, b, kind, s.method)
				if len(points) == 0 {
					continue
				}
				line, marks, err := plotter.NewLinePoints(points)
				if err != nil {
					return err
				}
				line.Color, marks.Color, marks.Shape, marks.Radius = s.colour, s.colour, s.shape, 2
				if len(points) == 1 {
					marks.Radius = 4
				}
				p.Add(line, marks)
				legends[s.method] = []plot.Thumbnailer{line, marks}
			}
			grid[row] = append(grid[row], p)
		}
	}
	// The legend needs the width of four panels.
	image := vgimg.NewWith(vgimg.UseWH(vg.Length(width*max(len(bases), 4)), vg.Length(height*len(kinds)+legendHeight)), vgimg.UseDPI(110))
	whole := draw.New(image)
	tiles := draw.Tiles{Rows: len(kinds), Cols: len(bases), PadX: 10, PadY: 10, PadTop: legendHeight + 4, PadRight: 10, PadLeft: 4, PadBottom: 4}
	for row, canvases := range plot.Align(grid, tiles, whole) {
		for column, canvas := range canvases {
			grid[row][column].Draw(canvas)
		}
	}
	left := vg.Length(40)
	for _, s := range allSeries {
		if legends[s.method] != nil {
			legend := plot.NewLegend()
			legend.Top, legend.Left, legend.XOffs, legend.YOffs = true, true, left, -4
			legend.Add(s.method, legends[s.method]...)
			legend.Draw(whole)
			left += legend.TextStyle.Width(s.method) + 50
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := vgimg.PngCanvas{Canvas: image}.WriteTo(w)
		return err
	})
}

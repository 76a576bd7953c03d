package cascade

import (
	"bytes"
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"github.com/purport/purport/bench/internal/stats"
	"github.com/purport/purport/bench/internal/table"
	"github.com/purport/purport/internal/files/atomicfile"
)

// A Report is the experiment's result.
type Report struct {
	Streams []Stream `json:"streams"`
}

// last returns the requests that are scored: the last fifth.
func (s Stream) last() []Request { return s.Requests[len(s.Requests)*4/5:] }

func only(requests []Request, keep func(Request) bool) []Request {
	return slices.DeleteFunc(slices.Clone(requests), func(r Request) bool { return !keep(r) })
}

func share(requests []Request, of func(Request) bool) float64 {
	return float64(len(only(requests, of))) / float64(max(len(requests), 1))
}

func isLocal(r Request) bool { return r.Local }
func isRight(r Request) bool { return r.Right }

func milliseconds(requests []Request, seconds func(Request) float32) string {
	var all []float64
	for _, r := range requests {
		all = append(all, float64(seconds(r)))
	}
	if all == nil {
		return ""
	}
	return fmt.Sprintf("%.0f", 1000*stats.Median(all))
}

// String returns the report in Markdown.
func (r *Report) String() string {
	streams := table.New("Set", "Fallback", "Runs", "Requests", "Lessons", "Answered here", "Right among those", "Median ms here")
	beside := table.New("Set", "Sentences", "Of which", "Right here", "Right there", "Median ms here", "Median ms there")
	own, theirs := func(r Request) float32 { return r.Seconds }, func(r Request) float32 { return r.FallbackSeconds }
	for i, first := range r.Streams {
		alike := func(s Stream) bool { return s.Set == first.Set && s.Fallback == first.Fallback }
		if slices.IndexFunc(r.Streams, alike) < i {
			continue
		}
		var local, right []float64
		for _, s := range r.Streams {
			if alike(s) {
				local = append(local, share(s.last(), isLocal))
				if here := only(s.last(), isLocal); len(here) > 0 {
					right = append(right, share(here, isRight))
				}
			}
		}
		streams.Add(first.Set, first.Fallback, len(local), len(first.Requests), first.Lessons,
			stats.Summarize(local).Percent(), stats.Summarize(right).Percent(), milliseconds(only(first.last(), isLocal), own))
		if here := only(first.Requests, isLocal); first.Fallback == actual {
			percent := func(requests []Request, of func(Request) bool) string {
				if len(requests) == 0 {
					return ""
				}
				return fmt.Sprintf("%.1f", 100*share(requests, of))
			}
			rightThere := func(r Request) bool { return r.FallbackRight }
			beside.Add(first.Set, len(first.Requests), "all", "", percent(first.Requests, rightThere), "", milliseconds(first.Requests, theirs))
			beside.Add(first.Set, len(here), "answered here", percent(here, isRight), percent(here, rightThere), milliseconds(here, own), milliseconds(here, theirs))
		}
	}
	return streams.Under("The last fifth of each stream, in per cent: mean ± standard deviation.") + beside.Under("Beside the real fallback, on the same sentences.")
}

// plot draws the first seed's streams.
func (r *Report) plot(path string) error {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text, p.Y.Min, p.Y.Max = "Requests", "Answered here, %", 0, 100
	var lines []any
	for _, s := range r.Streams {
		var points plotter.XYs
		window := max(1, len(s.Requests)/20)
		for end := window; end <= len(s.Requests); end += window {
			points = append(points, plotter.XY{X: float64(end), Y: 100 * share(s.Requests[end-window:end], isLocal)})
		}
		if name := s.Set + ", " + s.Fallback; !slices.Contains(lines, any(name)) {
			lines = append(lines, name, &points)
		}
	}
	if err := plotutil.AddLines(p, lines...); err != nil {
		return err
	}
	var image bytes.Buffer
	drawn, err := p.WriterTo(16*vg.Centimeter, 10*vg.Centimeter, "png")
	if err == nil {
		_, err = drawn.WriteTo(&image)
	}
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, image.Bytes())
}

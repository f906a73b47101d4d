package figures

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/salient-net/salient/tools/internal/bench/results"
)

// A curve is a series of recorded fights that differ only in one count: players or entities.
type curve struct {
	name string
	// pattern is a format for the benchmark's name, which takes that count and the number of workers.
	pattern string
}

var (
	byPlayers  = curve{"players", "Tick/map=valley/players=%v/entities=0/workers=%d"}
	byEntities = curve{"entities", "Tick/map=valley/players=128/entities=%v/workers=%d"}
)

// Colour-blind readers can tell these apart.
var (
	blue   = color.RGBA{0, 114, 178, 255}
	orange = color.RGBA{213, 94, 0, 255}
)

// counts leaves out 0, as a fight with no added entities belongs to the curve of players.
func (c curve) counts(s *results.Set, workers int) (counts []int) {
	for _, text := range s.Matches(fmt.Sprintf(c.pattern, `([1-9]\d{0,8})`, workers)) {
		n, _ := strconv.Atoi(text) // Cannot fail: the pattern matches only digits.
		counts = append(counts, n)
	}
	slices.Sort(counts)
	return counts
}

func (c curve) image() string { return imageFolder + "/by-" + c.name + ".png" }

func (c curve) section(s *results.Set) string {
	if c.counts(s, 1) == nil {
		return ""
	}
	var rows [][]string
	for workers := 1; workers <= 2; workers++ {
		for _, n := range c.counts(s, workers) {
			name := fmt.Sprintf(c.pattern, n, workers)
			cell := func(unit string, f format) string { return f.of(s.Sample(name, unit)) }
			rows = append(rows, []string{
				count(float64(n)), strconv.Itoa(workers), cell("ns/op", duration), cell("p50-ns", duration), cell("p99-ns", duration),
				cell("kbps/client", kbps), cell("heap-B", megabytes), cell("kills/min", count), strconv.Itoa(s.Sample(name, "ns/op").Runs),
			})
		}
	}
	return fmt.Sprintf("![Tick time, bandwidth and memory against %s](%s)\n\n", c.name, c.image()) +
		table([]string{c.name, "workers", "mean tick", "median", "p99", "down per client", "heap", "kills a minute", "runs"}, rows)
}

// A series is one figure along a curve.
type series struct {
	legend, unit string
	// scale turns the unit into the axis's.
	scale   float64
	workers int
	color   color.Color
}

func (c curve) panel(s *results.Set, title string, all ...series) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text = title
	p.X.Label.Text = c.name
	p.Legend.Top = true
	p.Legend.Left = true
	for _, f := range []*font.Font{&p.Title.TextStyle.Font, &p.X.Label.TextStyle.Font, &p.X.Tick.Label.Font, &p.Y.Tick.Label.Font, &p.Legend.TextStyle.Font} {
		f.Variant = "Sans"
		f.Size = 10
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color = color.Gray{230}
	grid.Horizontal.Color = color.Gray{230}
	p.Add(grid)
	for _, one := range all {
		var points plotter.XYs
		for _, n := range c.counts(s, one.workers) {
			if sample := s.Sample(fmt.Sprintf(c.pattern, n, one.workers), one.unit); sample.Runs > 0 {
				points = append(points, plotter.XY{X: float64(n), Y: sample.Median * one.scale})
			}
		}
		if points == nil {
			continue
		}
		joins, dots, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, fmt.Errorf("cannot plot %s against %s: %w", one.unit, c.name, err)
		}
		joins.Color = one.color
		joins.Width = 1.5
		dots.Color = one.color
		dots.Shape = draw.CircleGlyph{}
		if one.workers > 1 {
			dots.Shape = draw.SquareGlyph{}
			dots.Radius = 3.5
		}
		p.Add(joins, dots)
		if one.legend != "" {
			p.Legend.Add(one.legend, dots)
		}
	}
	p.X.Tick.Marker = plot.TickerFunc(roundTicks)
	p.Y.Tick.Marker = plot.TickerFunc(roundTicks)
	p.Legend.Padding = 2
	p.X.Min = 0
	p.Y.Min = 0
	p.Y.Max = 1.1 * p.Y.Max
	return p, nil
}

// roundTicks puts up to seven round-numbered ticks on an axis from 0. The library's default may label only the two ends.
func roundTicks(_, most float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10(most))-1)
	for _, times := range []float64{2, 2.5, 2, 2} { // steps to 2, 5, 10 and 20 times the first value
		if most/step > 7 {
			step *= times
		}
	}
	for i := 0.0; i*step <= most; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: grouped(strconv.FormatFloat(i*step, 'f', -1, 32))})
	}
	return ticks
}

// draw writes three plots side by side. With no results it removes those of an earlier run.
func (c curve) draw(path string, s *results.Set) error {
	if c.counts(s, 1) == nil {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	tick, tickErr := c.panel(s, "Tick, ms",
		series{"p99", "p99-ns", 1e-6, 1, orange}, series{"median", "p50-ns", 1e-6, 1, blue},
		series{"p99, two workers", "p99-ns", 1e-6, 2, orange}, series{"median, two workers", "p50-ns", 1e-6, 2, blue})
	down, downErr := c.panel(s, "Down per client, kbps", series{"", "kbps/client", 1, 1, blue})
	heap, heapErr := c.panel(s, "Heap beyond the level, MB", series{"", "heap-B", 1e-6, 1, blue})
	if err := errors.Join(tickErr, downErr, heapErr); err != nil {
		return err
	}
	limit := plotter.NewFunction(func(float64) float64 { return tickNs / 1e6 })
	limit.Dashes = []vg.Length{4, 3}
	tick.Add(limit)
	tick.Legend.Add(duration(tickNs), limit)
	tick.Y.Max = max(tick.Y.Max, 1.6*tickNs/1e6) // leaves the legend room above the line

	canvas := vgimg.New(11*vg.Inch, 3.4*vg.Inch)
	panels := []*plot.Plot{tick, down, heap}
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 18, PadTop: 6, PadBottom: 6, PadLeft: 6, PadRight: 6}
	for i, area := range plot.Align([][]*plot.Plot{panels}, tiles, draw.New(canvas))[0] {
		panels[i].Draw(area)
	}
	var file bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: canvas}).WriteTo(&file); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

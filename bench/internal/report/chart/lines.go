package chart

import (
	"fmt"
	"math"
	"slices"
)

// Lines shows many series as small plots that share both axes.
type Lines struct {
	XTitle, YTitle string
	// XTicks label the x axis, which is linear and covers them and every point.
	XTicks []Tick
	LogY   bool
	Plots  []Plot
}

// Tick is a labelled place on an axis.
type Tick struct {
	Value float64
	Label string
}

// Plot is a handful of series, with a legend below.
type Plot struct {
	Title  string
	Series []Series
}

// Series is one line. Without points, it is only named in the legend.
type Series struct {
	Label string
	// Figure stands beside the label in the legend.
	Figure string
	Color  Color
	Broken bool
	Points []Point
}

// Point has an upright interval if Low is below High. With a Tip it gets a dot.
type Point struct {
	X, Y, Low, High float64
	Tip             string
	Fill            Fill
}

func (l Lines) draw(c *canvas, top float64) float64 {
	columns := max(1, min(len(l.Plots), 3))
	if c.narrow() {
		columns = 1
	} else if len(l.Plots) == 4 {
		columns = 2
	}
	const gap = 20
	width := min((c.width+gap)/float64(columns)-gap, 600)
	x, y := l.scales()

	c.text(0, top+9, "strong", fit(l.YTitle, c.width))
	top += 24
	for row := range slices.Chunk(l.Plots, columns) {
		bottom := top
		for i, plot := range row {
			left := float64(i) * (width + gap)
			bottom = max(bottom, l.drawPlot(c, plot, x, y, left, left+width, top))
		}
		top = bottom + 12
	}
	return top
}

func (l Lines) scales() (x, y scale) {
	x = scale{low: math.Inf(1), high: math.Inf(-1)}
	cover := func(v float64) { x.low, x.high = min(x.low, v-0.05), max(x.high, v+0.05) }
	for _, tick := range l.XTicks {
		cover(tick.Value)
	}
	var ys []float64
	for _, plot := range l.Plots {
		for _, series := range plot.Series {
			for _, p := range series.Points {
				cover(p.X)
				ys = append(ys, p.Y, p.Low, p.High)
			}
		}
	}
	if l.LogY {
		return x, logScale(ys)
	}
	y = linearScale(ys)
	y.high *= 1.04
	return x, y
}

func (l Lines) drawPlot(c *canvas, plot Plot, x, y scale, start, end, top float64) (bottom float64) {
	const height = 220
	left, right, floor := start+38, end-14, top+22+height
	atX := func(v float64) float64 { return left + x.share(v)*(right-left) }
	atY := func(v float64) float64 { return floor - y.share(v)*height }

	c.text(left, top+8, "", fit(plot.Title, right-left))
	for _, tick := range y.ticks(7) {
		c.line(left, atY(tick), right, atY(tick), "grid")
		c.text(left-6, atY(tick), "small muted end", tickLabel(tick))
	}
	taken := math.Inf(-1)
	for _, tick := range l.XTicks {
		c.line(atX(tick.Value), floor-height, atX(tick.Value), floor, "grid")
		if half := textWidth(tick.Label) / 2; atX(tick.Value)-half > taken {
			c.text(atX(tick.Value), floor+11, "small muted middle", tick.Label)
			taken = atX(tick.Value) + half
		}
	}
	c.line(left, floor, right, floor, "base")
	c.text((left+right)/2, floor+27, "small muted middle", l.XTitle)

	bottom = floor + 40
	for _, series := range plot.Series {
		if len(series.Points) > 0 {
			series.draw(c, atX, atY)
			c.line(start+8, bottom+9, start+30, bottom+9, series.class())
		}
		c.text(left, bottom+9, "", fit(series.Label, right-left-textWidth(series.Figure)-6))
		c.text(right, bottom+9, "muted end", series.Figure)
		bottom += 18
	}
	return bottom
}

func (s Series) class() string {
	if s.Broken {
		return "curve broken " + s.Color.class()
	}
	return "curve " + s.Color.class()
}

func (s Series) draw(c *canvas, atX, atY func(float64) float64) {
	fmt.Fprintf(c, `<polyline class="%s" points="`, s.class())
	for _, p := range s.Points {
		fmt.Fprintf(c, "%.1f,%.1f ", atX(p.X), atY(p.Y))
	}
	c.WriteString(`"`)
	c.close("polyline", s.Label)
	for _, p := range s.Points {
		if p.Low < p.High {
			c.line(atX(p.X), atY(p.Low), atX(p.X), atY(p.High), "whisker "+s.Color.class())
		}
		if p.Tip != "" {
			c.dot(atX(p.X), atY(p.Y), 3, p.Fill.class(s.Color), p.Tip)
		}
	}
}

package chart

// Bars shows one or more figures for each row, with their intervals.
type Bars struct {
	Legend []Key
	Panels []Panel
	Rows   []Row
}

// Panel is one figure of every row.
type Panel struct {
	Title string
	// Ratio draws bars from 1 on a logarithmic scale, so that half and double are equally long.
	Ratio bool
	// Reach is a value that the scale must cover, which lets panels share one.
	Reach float64
	Mark  Mark
}

// Row has a value for each panel.
type Row struct {
	Label  string
	Strong bool
	Color  Color
	Values []Value
}

// Value is a figure and its interval.
type Value struct {
	Mid, Low, High float64
	// Text is written beside the bar, and Tip is shown under the pointer.
	Text, Tip string
	Fill      Fill
	// Missing leaves only the text.
	Missing bool
}

func (b Bars) draw(c *canvas, top float64) float64 {
	labels := make([]rowLabel, len(b.Rows))
	for i, row := range b.Rows {
		labels[i] = rowLabel{row.Label, row.Strong}
	}
	lanes := make([]lane, len(b.Panels))
	for i := range b.Panels {
		lanes[i] = b.lane(c, i)
	}
	rowHeight := 22.0
	if c.narrow() {
		rowHeight = 18
	}
	return drawRows(c, drawLegend(c, top, b.Legend), gutterFor(c, labels), rowHeight, labels, lanes)
}

func (b Bars) lane(c *canvas, index int) lane {
	panel := b.Panels[index]
	l := lane{title: panel.Title, mark: panel.Mark}
	extent := []float64{panel.Reach, panel.Mark.Value}
	for _, row := range b.Rows {
		v := row.Values[index]
		l.figures = append(l.figures, v.Text)
		if !v.Missing {
			extent = append(extent, v.Mid, v.Low, v.High)
		}
	}
	l.scale = linearScale(extent)
	if panel.Ratio {
		l.scale, l.origin = logScale(append(extent, 0.9, 1.1)), 1
	}

	height := 13.0
	if c.narrow() {
		height = 10
	}
	l.draw = func(row int, at func(float64) float64, y float64) {
		v := b.Rows[row].Values[index]
		if v.Missing {
			return
		}
		c.rect(at(l.origin), at(v.Mid), y-height/2, height, v.Fill.class(b.Rows[row].Color), v.Tip)
		if v.Low < v.High {
			c.whisker(at(v.Low), at(v.High), y)
		}
	}
	return l
}

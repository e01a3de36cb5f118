package chart

// Bars and Stacks share one layout: labelled rows that cross one or more lanes,
// each with its own scale and a column of figures. A wide canvas has the lanes
// side by side; a narrow one has them in turn, with each label above its bar.

type rowLabel struct {
	text   string
	strong bool
}

func (l rowLabel) class() string {
	if l.strong {
		return "strong"
	}
	return ""
}

type lane struct {
	title   string
	scale   scale
	origin  float64
	mark    Mark
	figures []string
	// draw paints one row, centred on y; at gives a value's x.
	draw func(row int, at func(float64) float64, y float64)
}

// Mark is a labelled line across all rows. One without a label is not drawn.
type Mark struct {
	Label string
	Value float64
}

const laneHeadHeight = 38

// gutterFor returns the width that a wide canvas sets aside for labels.
func gutterFor(c *canvas, labels []rowLabel) float64 {
	gutter := 110.0
	for _, label := range labels {
		gutter = max(gutter, textWidth(label.text)*1.1+10)
	}
	return min(gutter, c.width*0.45)
}

func drawRows(c *canvas, top, gutter, rowHeight float64, labels []rowLabel, lanes []lane) (bottom float64) {
	if c.narrow() {
		for _, lane := range lanes {
			top = lane.drawNarrow(c, top, rowHeight, labels)
		}
		return top
	}

	rowsTop := top + laneHeadHeight
	middle := func(row int) float64 { return rowsTop + (float64(row)+0.5)*rowHeight }
	for row, label := range labels {
		if row%2 == 0 {
			c.rect(0, c.width, middle(row)-rowHeight/2, rowHeight, "stripe", "")
		}
		c.text(4, middle(row), label.class(), fit(label.text, gutter-8))
	}

	rowsBottom := rowsTop + float64(len(labels))*rowHeight
	bottom = rowsBottom + 12
	laneWidth := (c.width - gutter) / float64(len(lanes))
	for i, lane := range lanes {
		start := gutter + float64(i)*laneWidth
		left, right := start+lane.figureWidth()+16, start+laneWidth-16
		c.text(start+8, top+9, "strong", fit(lane.title, laneWidth-8))
		at := lane.position(left, right)
		lane.drawTicks(c, at, right-left, rowsTop)
		lane.drawGrid(c, at, right-left, rowsTop, rowsBottom)
		for row := range labels {
			c.text(left-8, middle(row), "end", fit(lane.figures[row], lane.figureWidth()))
			lane.draw(row, at, middle(row))
		}
		if lane.mark.Label != "" {
			c.line(at(lane.mark.Value), rowsTop, at(lane.mark.Value), rowsBottom+14, "mark")
			bottom = lane.drawMarkLabel(c, at, rowsBottom)
		}
	}
	return bottom
}

func (l lane) drawNarrow(c *canvas, top, barHeight float64, labels []rowLabel) (bottom float64) {
	const labelHeight = 13
	left, right := 4.0, c.width-14
	at := l.position(left, right)
	c.text(0, top+9, "strong", fit(l.title, c.width))
	y := top + laneHeadHeight
	l.drawTicks(c, at, right-left, y)
	for row, label := range labels {
		figure := fit(l.figures[row], l.figureWidth())
		c.text(0, y+labelHeight/2+2, "small "+label.class(), fit(label.text, (c.width-textWidth(figure))*12/11))
		c.text(c.width, y+labelHeight/2+2, "small end", figure)
		y += labelHeight
		l.drawGrid(c, at, right-left, y+3, y+barHeight-3)
		l.draw(row, at, y+barHeight/2)
		if l.mark.Label != "" {
			c.line(at(l.mark.Value), y+3, at(l.mark.Value), y+barHeight-3, "mark")
		}
		y += barHeight
	}
	if l.mark.Label != "" {
		c.line(at(l.mark.Value), y, at(l.mark.Value), y+14, "mark")
		return l.drawMarkLabel(c, at, y) + 8
	}
	return y + 16
}

func (l lane) position(left, right float64) func(float64) float64 {
	return func(v float64) float64 { return left + l.scale.share(v)*(right-left) }
}

func (l lane) figureWidth() (width float64) {
	for _, figure := range l.figures {
		width = max(width, textWidth(figure))
	}
	return min(width, 90)
}

func (l lane) ticks(width float64) []float64 { return l.scale.ticks(int(width / 44)) }

func (l lane) drawTicks(c *canvas, at func(float64) float64, width, rowsTop float64) {
	for _, tick := range l.ticks(width) {
		c.text(at(tick), rowsTop-9, "small muted middle", tickLabel(tick))
	}
}

func (l lane) drawGrid(c *canvas, at func(float64) float64, width, top, bottom float64) {
	if !c.narrow() {
		for _, tick := range l.ticks(width) {
			c.line(at(tick), top, at(tick), bottom, "grid")
		}
	}
	c.line(at(l.origin), top, at(l.origin), bottom, "base")
}

func (l lane) drawMarkLabel(c *canvas, at func(float64) float64, rowsBottom float64) (bottom float64) {
	x, class := at(l.mark.Value)+5, "small muted"
	if l.scale.share(l.mark.Value) > 0.5 {
		x, class = x-10, class+" end"
	}
	c.text(x, rowsBottom+10, class, l.mark.Label)
	return rowsBottom + 24
}

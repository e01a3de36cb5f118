package chart

// Stacks shows what totals are made of. Positive segments stack to the right of
// zero and negative ones to the left, so none is hidden or clamped.
type Stacks struct {
	Legend []Key
	Groups []StackGroup
}

// StackGroup is a run of rows with scales of its own.
type StackGroup struct {
	// Titles has one entry for each panel.
	Titles []string
	Rows   []StackRow
}

// StackRow has a stack for each panel.
type StackRow struct {
	Label  string
	Stacks []Stack
}

// Stack is one bar.
type Stack struct {
	Segments []Segment
	// Total is marked under the bar, unless it is missing.
	Total Value
}

// Segment is one part of a bar.
type Segment struct {
	Value float64
	Color Color
	Fill  Fill
	Tip   string
}

func (s Stacks) draw(c *canvas, top float64) float64 {
	top = drawLegend(c, top, s.Legend)
	var gutter float64
	for _, group := range s.Groups {
		gutter = max(gutter, gutterFor(c, group.labels()))
	}
	for _, group := range s.Groups {
		lanes := make([]lane, len(group.Titles))
		for i := range lanes {
			lanes[i] = group.lane(c, i)
		}
		top = drawRows(c, top, gutter, 30, group.labels(), lanes)
	}
	return top
}

func (g StackGroup) labels() []rowLabel {
	labels := make([]rowLabel, len(g.Rows))
	for i, row := range g.Rows {
		labels[i] = rowLabel{text: row.Label}
	}
	return labels
}

func (g StackGroup) lane(c *canvas, index int) lane {
	l := lane{title: g.Titles[index]}
	var extent []float64
	for _, row := range g.Rows {
		stack := row.Stacks[index]
		l.figures = append(l.figures, stack.Total.Text)
		stack.each(func(_ Segment, _, to float64) { extent = append(extent, to) })
		if !stack.Total.Missing {
			extent = append(extent, stack.Total.Mid, stack.Total.Low, stack.Total.High)
		}
	}
	l.scale = linearScale(extent)

	l.draw = func(row int, at func(float64) float64, y float64) {
		stack, barTop := g.Rows[row].Stacks[index], y-8
		if total := stack.Total; !total.Missing {
			barTop = y - 12
			if total.Low < total.High {
				c.whisker(at(total.Low), at(total.High), y+9)
			}
			c.dot(at(total.Mid), y+9, 3, "dot", total.Tip)
		}
		stack.each(func(segment Segment, from, to float64) {
			c.rect(at(from), at(to), barTop, 16, segment.Fill.class(segment.Color), segment.Tip)
		})
	}
	return l
}

// each visits the segments with the stretch that each one covers.
func (s Stack) each(visit func(segment Segment, from, to float64)) {
	var left, right float64
	for _, segment := range s.Segments {
		end := &right
		if segment.Value < 0 {
			end = &left
		}
		visit(segment, *end, *end+segment.Value)
		*end += segment.Value
	}
}

package chart

// Key is one entry of a legend.
type Key struct {
	Label string
	Color Color
	Fill  Fill
	// Marker shows a dot with an interval in place of a swatch.
	Marker bool
}

// drawLegend flows the keys over as many lines as they need.
func drawLegend(c *canvas, top float64, keys []Key) (bottom float64) {
	if len(keys) == 0 {
		return top
	}
	const lineHeight, gap = 20, 12
	x, y := 0.0, top+lineHeight/2
	for _, key := range keys {
		swatch := 12.0
		if key.Marker {
			swatch = 18
		}
		label := fit(key.Label, c.width-swatch-6)
		width := swatch + 6 + textWidth(label)
		if x > 0 && x+width > c.width {
			x, y = 0, y+lineHeight
		}
		if key.Marker {
			c.whisker(x+1, x+swatch, y)
			c.dot(x+swatch/2+0.5, y, 3, "dot", "")
		} else {
			c.rect(x+0.5, x+swatch, y-6, 12, key.Fill.class(key.Color), "")
		}
		c.text(x+swatch+6, y, "muted", label)
		x += width + gap
	}
	return y + lineHeight
}

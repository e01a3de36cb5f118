// Package chart draws bars, stacked bars and lines as SVG that needs no script.
//
// A chart is laid out for a width instead of being scaled to it, so its text is
// the same size on a phone as on a desk. Every string is escaped.
package chart

import (
	_ "embed"
	"fmt"
)

// The widths that charts are designed for, in CSS pixels.
const (
	Wide   = 920
	Narrow = 330
)

// CSS styles the charts of [Inline], in light and dark. A page holds it once.
//
//go:embed chart.css
var CSS string

// Chart is a [Bars], [Stacks] or [Lines].
type Chart interface {
	// draw fills the canvas from top down and returns where it ended.
	draw(c *canvas, top float64) (bottom float64)
}

// Inline returns an svg element for a page that holds [CSS].
func Inline(chart Chart, title string, width float64) string {
	c := &canvas{width: width}
	height := chart.draw(c, 0)
	return fmt.Sprintf(`<svg class="chart" viewBox="0 0 %.0f %.0f" role="img" aria-label="%s">%s</svg>`,
		width, height, escape(title), c.String())
}

// Standalone returns an SVG file. It has a background of its own, so it stays
// legible on a page whose theme is not the system's.
func Standalone(chart Chart, title, subtitle string) string {
	const margin = 20
	c := &canvas{width: Wide}
	c.text(0, 8, "heading", fit(title, Wide*12/16))
	c.text(0, 30, "muted", fit(subtitle, Wide))
	height := chart.draw(c, 50) + 2*margin
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f" role="img">
<title>%[3]s</title>
<style>%[4]s</style>
<rect class="paper" width="100%%" height="100%%" rx="8"/>
<g transform="translate(%[5]d %[5]d)">%[6]s</g>
</svg>
`, Wide+2*margin, height, escape(title), CSS, margin, c.String())
}

// Color is one of a palette that shows on both white and near-black.
type Color int

// The palette.
const (
	Gray Color = iota
	Blue
	Amber
	Teal
	Red
	Purple
	Green
	Pink
	Sky
	Brown
)

// Hues is the number of colours that [Hue] goes through.
const Hues = int(Brown)

// Hue returns the colour for the i-th of several things. It is never [Gray].
func Hue(i int) Color { return Color(i%Hues) + 1 }

func (c Color) class() string { return fmt.Sprintf("c%d", int(c)) }

// Fill says how far a bar can be taken at its word.
type Fill string

// The fills. [Solid] is the zero value.
const (
	Solid  Fill = ""
	Hollow Fill = "hollow"
	Dashed Fill = "dashed"
)

func (f Fill) class(color Color) string { return "bar " + color.class() + " " + string(f) }

// Package sheet holds tables for people and records for programs, and writes
// them as Markdown and CSV in which text from a result file stays text.
package sheet

import (
	"slices"
	"strings"
	"unicode"
)

// Table is a table for people to read.
type Table struct {
	Head []string
	// Labels is the number of leading columns that hold words. The rest hold figures.
	Labels int
	Rows   [][]Cell
}

// Cell is a figure or a few words.
type Cell struct {
	Text string
	// Details are secondary, such as an interval.
	Details []string
	// Doubtful marks a figure that must not be taken at its word.
	Doubtful bool
	// Shade ranks a figure in its column from 1 (best) to 5, or is 0.
	Shade int
}

// String gives the text with its details in brackets.
func (c Cell) String() string {
	if len(c.Details) == 0 {
		return c.Text
	}
	return c.Text + " (" + strings.Join(c.Details, "; ") + ")"
}

// With returns the cell with one more detail, unless that is empty.
func (c Cell) With(detail string) Cell {
	if detail != "" {
		c.Details = append(slices.Clip(c.Details), detail)
	}
	return c
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Words returns plain cells.
func Words(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

// Plain makes s one line, with nothing in it that moves a cursor or turns the
// direction of the text around it.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

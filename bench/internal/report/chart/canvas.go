package chart

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode"
)

// canvas collects SVG elements. Classes are this package's own; all other text is escaped.
type canvas struct {
	strings.Builder
	width float64
}

func (c *canvas) narrow() bool { return c.width < Wide*2/3 }

// text centres s vertically on y.
func (c *canvas) text(x, y float64, class, s string) {
	fmt.Fprintf(c, `<text x="%.0f" y="%.0f" class="%s">%s</text>`, x, y+4, class, escape(s))
}

// rect spans x1 to x2 in either order, and shows tip under the pointer.
func (c *canvas) rect(x1, x2, y, height float64, class, tip string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.0f" class="%s"`, min(x1, x2), y, max(x1-x2, x2-x1), height, class)
	c.close("rect", tip)
}

func (c *canvas) dot(x, y, radius float64, class, tip string) {
	fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="%g" class="%s"`, x, y, radius, class)
	c.close("circle", tip)
}

func (c *canvas) line(x1, y1, x2, y2 float64, class string) {
	fmt.Fprintf(c, `<path d="M%.1f %.1fL%.1f %.1f" class="%s"/>`, x1, y1, x2, y2, class)
}

// whisker draws an interval with a cap at each end.
func (c *canvas) whisker(x1, x2, y float64) {
	fmt.Fprintf(c, `<path d="M%.1f %.1fv6m0-3H%.1fm0-3v6" class="whisker"/>`, x1, y-3, x2)
}

func (c *canvas) close(element, tip string) {
	if tip == "" {
		c.WriteString("/>")
		return
	}
	fmt.Fprintf(c, "><title>%s</title></%s>", escape(tip), element)
}

// escape also replaces the characters that XML cannot hold.
func escape(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(s)) // A Builder cannot fail.
	return out.String()
}

// textWidth is a generous guess at 12px, since the reader's font is unknown.
func textWidth(s string) (width float64) {
	for _, r := range s {
		width += runeWidth(r)
	}
	return width
}

func runeWidth(r rune) float64 {
	switch {
	case strings.ContainsRune(" fijlrt.,:;()/-'", r):
		return 4.4
	case strings.ContainsRune("mwMW%@", r) || r >= 0x2e80:
		return 12
	case unicode.IsUpper(r):
		return 8.6
	default:
		return 7.4
	}
}

// fit cuts s to width, with an ellipsis.
func fit(s string, width float64) string {
	if textWidth(s) <= width {
		return s
	}
	used := runeWidth('…')
	for i, r := range s {
		if used += runeWidth(r); used > width {
			return s[:i] + "…"
		}
	}
	return s
}

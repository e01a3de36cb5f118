package sheet

import (
	"math"
	"strconv"
	"strings"
)

// Number writes v for people: whole and in groups from 100 up, and to three
// digits below that, but no finer than hundredths.
func Number(v float64) string {
	size := math.Abs(v)
	var text string
	switch {
	case size == 0:
		return "0"
	case !(size < 1e12):
		return strconv.FormatFloat(v, 'g', 3, 64)
	case size >= 99.95:
		text = strconv.FormatFloat(size, 'f', 0, 64)
		for i := len(text) - 3; i > 0; i -= 3 {
			text = text[:i] + "," + text[i:]
		}
	case size >= 9.995:
		text = strconv.FormatFloat(size, 'f', 1, 64)
	default:
		text = strconv.FormatFloat(size, 'f', 2, 64)
	}
	if v < 0 {
		return "−" + text
	}
	return text
}

// Count is like [Number], without zeros after the point.
func Count(v float64) string {
	text := Number(v)
	if strings.Contains(text, ".") && !strings.Contains(text, "e") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Range writes an interval, or nothing if it has no width.
func Range(low, high float64) string {
	switch {
	case low >= high:
		return ""
	case low < 0:
		return Number(low) + " to " + Number(high)
	}
	return Number(low) + "–" + Number(high)
}

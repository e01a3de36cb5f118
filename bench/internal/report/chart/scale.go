package chart

import (
	"math"
	"slices"
	"strconv"
)

// farthest bounds what an axis covers, so that no arithmetic on it overflows.
const farthest = 1e15

// scale maps values to a position from 0 to 1.
type scale struct {
	low, high float64
	log       bool
}

// linearScale covers zero and every value.
func linearScale(values []float64) scale {
	var s scale
	for _, v := range values {
		if !math.IsNaN(v) {
			s.low, s.high = max(min(s.low, v), -farthest), min(max(s.high, v), farthest)
		}
	}
	if s.high-s.low < 1/farthest {
		s.high = 1
	}
	return s
}

// logScale covers every positive value, with a margin.
func logScale(values []float64) scale {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !(v > 1/farthest && v < farthest) })
	if len(values) == 0 {
		values = []float64{1}
	}
	low, high := slices.Min(values), slices.Max(values)
	margin := max(math.Pow(high/low, 0.04), 1.02)
	return scale{low: low / margin, high: high * margin, log: true}
}

// share pins a value that is off the scale to its nearer end.
func (s scale) share(v float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	v = min(max(v, s.low), s.high)
	if s.log {
		return math.Log(v/s.low) / math.Log(s.high/s.low)
	}
	return (v - s.low) / (s.high - s.low)
}

// ticks returns round values on the scale, at most one more than limit.
func (s scale) ticks(limit int) []float64 {
	limit = max(limit, 2)
	if s.log && s.high/s.low > 5 {
		return s.logTicks(limit)
	}
	rough := (s.high - s.low) / float64(limit)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step*multiple >= rough {
			step *= multiple
			break
		}
	}
	var ticks []float64
	for i := math.Ceil(s.low / step); i*step <= s.high && len(ticks) <= limit; i++ {
		ticks = append(ticks, i*step)
	}
	return ticks
}

func (s scale) logTicks(limit int) []float64 {
	every := func(decades int, multiples ...float64) (ticks []float64) {
		for exponent := -16 * decades; exponent <= 16; exponent += decades {
			for _, multiple := range multiples {
				if v := multiple * math.Pow10(exponent); s.low <= v && v <= s.high {
					ticks = append(ticks, v)
				}
			}
		}
		return ticks
	}
	ticks := every(1, 1, 2, 5)
	if len(ticks) > limit+1 {
		ticks = every(1, 1, 3)
	}
	for decades := 1; len(ticks) > limit+1; decades++ {
		ticks = every(decades, 1)
	}
	return ticks
}

// tickLabel writes a round value shortly, such as 20k.
func tickLabel(v float64) string {
	suffix := ""
	switch size := math.Abs(v); {
	case size == 0:
		return "0"
	case size >= 1e6:
		v, suffix = v/1e6, "M"
	case size >= 1e3:
		v, suffix = v/1e3, "k"
	}
	return strconv.FormatFloat(v, 'g', 4, 64) + suffix
}

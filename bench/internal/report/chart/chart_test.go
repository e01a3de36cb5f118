package chart

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

type box struct {
	X     float64 `xml:"x,attr"`
	Width float64 `xml:"width,attr"`
	Tip   string  `xml:"title"`
}

func boxesByTip(t *testing.T, chart Chart, width float64) map[string]box {
	var svg struct {
		Rects []box `xml:"rect"`
	}
	require.NoError(t, xml.Unmarshal([]byte(Inline(chart, "", width)), &svg))
	boxes := map[string]box{}
	for _, b := range svg.Rects {
		assert.LessOrEqual(t, b.X+b.Width, width)
		boxes[b.Tip] = b
	}
	return boxes
}

func TestSegmentsAreInProportionAndNegativesLieLeftOfZero(t *testing.T) {
	stack := Stack{Segments: []Segment{{Value: 300, Tip: "a"}, {Value: -50, Tip: "b"}, {Value: 100, Tip: "c"}, {Value: -25, Tip: "d"}}}
	for _, width := range []float64{Wide, Narrow} {
		got := boxesByTip(t, Stacks{Groups: []StackGroup{{Titles: []string{""}, Rows: []StackRow{{Stacks: []Stack{stack}}}}}}, width)
		a, b, c, d := got["a"], got["b"], got["c"], got["d"]
		assert.Greater(t, a.Width, 100.0)
		assert.InDeltaSlice(t, []float64{a.Width / 6, a.Width / 3, a.Width / 12}, []float64{b.Width, c.Width, d.Width}, 0.2)
		assert.InDeltaSlice(t, []float64{a.X + a.Width, a.X, b.X}, []float64{c.X, b.X + b.Width, d.X + d.Width}, 0.2)
	}
}

func TestBarsStartAtZeroAndRatiosAtOne(t *testing.T) {
	rows := []Row{{Values: []Value{{Mid: 0.5, Tip: "half"}}}, {Values: []Value{{Mid: 2, Tip: "double"}}}}
	plain := boxesByTip(t, Bars{Panels: []Panel{{}}, Rows: rows}, Wide)
	assert.InDelta(t, 4*plain["half"].Width, plain["double"].Width, 0.5)

	ratio := boxesByTip(t, Bars{Panels: []Panel{{Ratio: true}}, Rows: rows}, Wide)
	assert.InDelta(t, ratio["half"].Width, ratio["double"].Width, 0.2)
	assert.InDelta(t, ratio["half"].X+ratio["half"].Width, ratio["double"].X, 0.2)
}

func TestTicksAreRound(t *testing.T) {
	assert.Equal(t, []float64{0, 20, 40, 60, 80}, linearScale([]float64{-3, 94}).ticks(6))
	assert.Equal(t, []float64{100, 1000, 10000}, logScale([]float64{60, 20000}).ticks(3))
	assert.Equal(t, "20k", tickLabel(20000))
	assert.Equal(t, "0.3", tickLabel(0.1*3))
}

func TestAnyValuesGiveAScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, limit := rapid.SliceOf(rapid.Float64()).Draw(t, "values"), rapid.IntRange(2, 20).Draw(t, "limit")
		for _, s := range []scale{linearScale(values), logScale(values)} {
			require.LessOrEqual(t, len(s.ticks(limit)), limit+1)
			for _, v := range values {
				require.InDelta(t, 0.5, s.share(v), 0.5)
			}
		}
	})
}

package stats

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSmallSamplesGetTheirRangeAndItsTrueConfidence(t *testing.T) {
	assert.Equal(t, Estimate{}, Summarize(nil))
	assert.Equal(t, Estimate{Median: 4, Low: 4, High: 4, N: 1}, Summarize([]float64{4}))
	assert.Equal(t, Estimate{Median: 3, Low: 2, High: 4, Confidence: 0.5, N: 2}, Summarize([]float64{4, 2}))

	values := []float64{9, -1, 4}
	assert.Equal(t, Estimate{Median: 4, Low: -1, High: 9, Confidence: 0.75, N: 3}, Summarize(values))
	assert.Equal(t, []float64{9, -1, 4}, values, "the rounds keep their order")
}

func TestIntervalsHoldTheTrueMedianAsOftenAsTheyClaim(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const trials = 4000
	for _, n := range []int{2, 3, 5, 6, 10, 20} {
		held, claimed := 0, 0.0
		for range trials {
			values := make([]float64, n)
			for i := range values {
				values[i] = random.NormFloat64()
			}
			e := Summarize(values)
			claimed = e.Confidence
			if e.Contains(0) {
				held++
			}
		}
		assert.InDelta(t, claimed, float64(held)/trials, 0.025, "%d values", n)
		assert.Equal(t, n >= 6, claimed >= Level, "%d values", n)
	}
}

func TestCompare(t *testing.T) {
	assert.True(t, Compare([]float64{1, 2, 3, 4, 5}, []float64{11, 12, 13, 14, 15}).Significant)
	assert.False(t, Compare([]float64{1, 3, 5, 7, 9}, []float64{2, 4, 6, 8, 10}).Significant)
	assert.False(t, Compare([]float64{1, 2, 3}, []float64{11, 12, 13}).Significant, "three rounds cannot show it")
	assert.False(t, Compare([]float64{2, 2}, []float64{2, 2}).Significant)
	assert.Equal(t, Comparison{P: 1}, Compare(nil, []float64{1}))
}

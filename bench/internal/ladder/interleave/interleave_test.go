package interleave

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime/debug"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSteadyKeepsRatiosThroughDriftAndInterruptions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	truth := []float64{1000, 1020, 20, 5000, 300, 640, 90, 2500, 1500, 45}
	var timeline []sample
	speed := 1.0
	for range 40 {
		for _, i := range random.Perm(len(truth)) {
			if random.IntN(20) == 0 {
				speed = 1 + random.Float64()
			}
			nanos := truth[i] * speed
			if random.IntN(15) == 0 {
				nanos *= 30
			}
			timeline = append(timeline, sample{i, nanos})
		}
	}
	got := steady(timeline, len(truth))
	for i := range truth {
		assert.InEpsilon(t, truth[i]/truth[0], got[i]/got[0], 0.01)
	}
}

var kept [2][]byte

func allocate(n int) error {
	for range n {
		kept = [2][]byte{make([]byte, 1024), make([]byte, 3072)}
	}
	return nil
}

func spin(n int) error {
	for range n {
		rand.Uint64()
	}
	return nil
}

func TestMeasureCountsAllocationsAndRestoresCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(77))
	costs, err := Measure(t.Context(), []Subject{{"allocate", allocate}, {"spin", spin}}, 0)
	require.NoError(t, err)
	assert.InDelta(t, 2, costs[0].Allocs, 0.3)
	assert.InDelta(t, 0, costs[1].Allocs, 0.3)
	assert.Equal(t, 77, debug.SetGCPercent(77))

	_, bytes, err := Allocations(allocate, 100)
	require.NoError(t, err)
	assert.InEpsilon(t, 4096, bytes, 0.05)
}

func TestCollectorRunsWhenTheRuntimeWould(t *testing.T) {
	c := newCollector()
	defer c.close()
	allowed := c.allowed
	assert.GreaterOrEqual(t, allowed, float64(2<<20))
	c.add(allowed - 1)
	assert.Zero(t, c.collected)
	c.add(1)
	assert.InDelta(t, allowed, c.collected, 0.5)
}

func TestMeasureStops(t *testing.T) {
	_, err := Measure(t.Context(), []Subject{{"faulty", func(int) error { return errors.New("wrong reply") }}}, time.Hour)
	assert.EqualError(t, err, "faulty: wrong reply")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Measure(ctx, []Subject{{"spin", spin}}, time.Hour)
	assert.ErrorIs(t, err, context.Canceled)
}

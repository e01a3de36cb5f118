package jsontext

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func checkTime(t *testing.T, when time.Time) {
	var w Window
	want, _ := when.MarshalJSON() // nothing, for a time that does not fit
	if got := w[:PutTime(&w, &when)]; string(got) != string(want) {
		t.Fatalf("PutTime(%v) = %s, want %s", when, got, want)
	}
}

func TestEveryDayOfACalendarCycle(t *testing.T) {
	for day := range 146097 + 366 {
		checkTime(t, time.Date(1900, 1, day, 0, 0, day, 0, time.UTC))
	}
}

func TestTimesMatchMarshalJSON(t *testing.T) {
	zones := []*time.Location{time.UTC, time.Local}
	for _, offset := range []int{0, 60, -60, 19800, -34200, 86340, -86340, 86400, -86400, 17, -17762} {
		zones = append(zones, time.FixedZone("", offset))
	}
	edges := []time.Time{
		{}, time.Now(), time.Unix(0, 0), time.Unix(math.MaxInt64, 0), time.Unix(math.MinInt64, 0),
		time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(0, 3, 1, 0, 0, 0, 0, time.UTC),
		time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC),
	}
	random := rand.New(rand.NewPCG(7, 8))
	for _, zone := range zones {
		for _, edge := range edges {
			checkTime(t, edge.In(zone))
			checkTime(t, edge.Add(-1).In(zone))
		}
		for range 3000 {
			unit := int64(math.Pow10(random.IntN(10)))
			checkTime(t, time.Unix(random.Int64N(33e10)-7e10, random.Int64N(1e9)/unit*unit).In(zone))
		}
	}
}

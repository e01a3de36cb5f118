package jsontext

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestIntegersMatchStrconv(t *testing.T) {
	check := func(v uint64) {
		var w Window
		if got := string(w[:PutUint(&w, v)]); got != strconv.FormatUint(v, 10) {
			t.Fatalf("PutUint(%d) = %s", v, got)
		}
		if got := string(w[:PutInt(&w, int64(v))]); got != strconv.FormatInt(int64(v), 10) {
			t.Fatalf("PutInt(%d) = %s", int64(v), got)
		}
	}
	for v := range uint64(10_000) { // each half of eight digits, at both ends of the other
		check(v)
		check(v * 10_000)
		check(v*10_000 + 9_999)
	}
	for power := uint64(1); ; power *= 10 {
		for _, v := range []uint64{power - 1, power, power + 1, -power, 1 << 63, math.MaxUint64} {
			check(v)
		}
		if power == 1e19 {
			break
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		check(random.Uint64() >> random.IntN(64))
	}
}

func checkFloat(t *testing.T, f float64) {
	var w Window
	want, _ := json.Marshal(f) // nothing, for NaN and the infinities
	if got := w[:PutFloat64(&w, f)]; string(got) != string(want) {
		t.Fatalf("PutFloat64(%b) = %s, want %s", f, got, want)
	}
	want, _ = json.Marshal(float32(f))
	if got := w[:PutFloat32(&w, float32(f))]; string(got) != string(want) {
		t.Fatalf("PutFloat32(%b) = %s, want %s", float32(f), got, want)
	}
}

func TestFloatsMatchEncodingJSON(t *testing.T) {
	withNeighbours := func(f float64) {
		for _, near := range []float64{f, -f, math.Nextafter(f, 0), math.Nextafter(f, math.Inf(1))} {
			checkFloat(t, near)
		}
	}
	for _, f := range []float64{0, math.NaN(), math.Inf(1), math.MaxFloat64, math.MaxFloat32, 1 << 53, 9999999.99999999, 0.1 + 0.2} {
		withNeighbours(f)
	}
	for exponent := -330; exponent < 310; exponent++ {
		withNeighbours(math.Pow10(exponent))
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 15_000 {
		checkFloat(t, math.Float64frombits(random.Uint64()))
		digits := random.Int64N(int64(math.Pow10(1 + random.IntN(17))))
		withNeighbours(float64(digits) / math.Pow10(random.IntN(12)))
	}
}

func FuzzPutFloat(f *testing.F) {
	f.Add(946.97)
	f.Add(1e-7)
	f.Fuzz(checkFloat)
}

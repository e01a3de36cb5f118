package decimal

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func randomMantissa(r *rand.Rand) string {
	digits := func() string {
		run := make([]byte, 1+r.IntN([]int{1, 2, 3, 24}[r.IntN(4)]))
		for i := range run {
			run[i] = "00012559"[r.IntN(8)]
		}
		return string(run)
	}
	text := []string{"", "", "-"}[r.IntN(3)] + []string{"0", "1", "5" + digits(), "1" + digits()}[r.IntN(4)]
	if r.IntN(2) == 0 {
		text += "." + digits()
	}
	return text
}

func rational(text string) *big.Rat {
	n, _ := new(big.Rat).SetString(text)
	return n
}

func TestAgreesWithRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	exponents := []string{"", "", "", "e0", "E+1", "e-01", "e2", "e-3", "e18", "e120", "e-40"}
	for range 10_000 {
		a, b := randomMantissa(r)+exponents[r.IntN(len(exponents))], randomMantissa(r)+exponents[r.IntN(len(exponents))]
		x, y := rational(a), rational(b)
		require.True(t, Valid(a), a)
		require.Equal(t, x.Cmp(y), Compare(a, b), "%s %s", a, b)
		require.Equal(t, x.Cmp(y) == 0, string(AppendCanonical(nil, a)) == string(AppendCanonical(nil, b)), "%s %s", a, b)
		require.Equal(t, x.IsInt(), IsInteger(a), a)
		require.Equal(t, y.Sign() != 0 && new(big.Rat).Quo(x, y).IsInt(), MultipleOf(a, b), "%s %s", a, b)
		signed, fits := Int64(a)
		require.Equal(t, x.IsInt() && x.Num().IsInt64(), fits, a)
		require.True(t, !fits || signed == x.Num().Int64(), a)
		unsigned, fits := Uint64(a)
		require.Equal(t, x.IsInt() && x.Num().IsUint64(), fits, a)
		require.True(t, !fits || unsigned == x.Num().Uint64(), a)
	}
}

// Scaling two numbers by the same power of ten changes neither their order nor their quotient.
func TestHugeExponents(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, scale := range []string{"1e18", "-1e18", "2e18", "1e19", "-1e40", "9223372036854775807"} {
		scaled := func(mantissa string, exponent int64) string {
			return fmt.Sprintf("%se%s", mantissa, new(big.Int).Add(rational(scale).Num(), big.NewInt(exponent)))
		}
		for range 2000 {
			m, n, i, j := randomMantissa(r), randomMantissa(r), r.Int64N(7)-3, r.Int64N(7)-3
			smallA, smallB := fmt.Sprintf("%se%d", m, i), fmt.Sprintf("%se%d", n, j)
			a, b := scaled(m, i), scaled(n, j)
			order := Compare(smallA, smallB)
			require.Equal(t, order, Compare(a, b), "%s %s", a, b)
			require.Equal(t, order == 0, string(AppendCanonical(nil, a)) == string(AppendCanonical(nil, b)), "%s %s", a, b)
			require.Equal(t, MultipleOf(smallA, smallB), MultipleOf(a, b), "%s %s", a, b)
		}
	}
	assert.Equal(t, 1, Compare("1e99999999999999999999999", "9e999"))
	assert.Equal(t, -1, Compare("9e-99999999999999999999999", "1e-999"))
	assert.True(t, MultipleOf("1e99999999999999999999999", "1024"))
	assert.False(t, MultipleOf("1e99999999999999999999999", "3"))
}

func TestIntegerEdges(t *testing.T) {
	for text, want := range map[string][2]bool{
		"9223372036854775807": {true, true}, "9223372036854775808": {false, true}, "-0.0": {true, true},
		"-9223372036854775808": {true, false}, "-9223372036854775809": {false, false},
		"18446744073709551615": {false, true}, "18446744073709551616": {false, false},
	} {
		_, signed := Int64(text)
		_, unsigned := Uint64(text)
		assert.Equal(t, want, [2]bool{signed, unsigned}, text)
	}
}

func TestEveryShortText(t *testing.T) {
	var extend func(text string)
	extend = func(text string) {
		require.Equal(t, json.Valid([]byte(text)), Valid(text), text)
		require.Zero(t, Compare(text, text), text)
		MultipleOf(text, text) // must not panic, valid or not
		for i := 0; len(text) < 5 && i < 6; i++ {
			extend(text + "01-+.e"[i:i+1])
		}
	}
	extend("")
}

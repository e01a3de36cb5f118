package table

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestColumnsAlignAndNamesStayText(t *testing.T) {
	table := Table{Title: "Cost", Header: []string{"name", "µs"}, Labels: 1, Notes: []string{"note"}}
	var out strings.Builder
	table.Print(&out)
	assert.Empty(t, out.String(), "no rows, no table")

	table.Add("a\x1b[2J\nb", "1")
	table.Add()
	table.Add("é", "1,000")
	table.Print(&out)
	assert.Equal(t, "Cost\n  name        µs\n  a�[2J�b      1\n\n  é        1,000\n  note\n\n", out.String())
}

func TestWhole(t *testing.T) {
	for x, want := range map[float64]string{-0.2: "0", 999.4: "999", 999.5: "1,000", -123456: "-123,456", 1234567: "1,234,567"} {
		assert.Equal(t, want, Whole(x))
	}
}

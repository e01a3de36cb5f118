package sheet

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNumber(t *testing.T) {
	for v, want := range map[float64]string{0: "0", 0.924: "0.92", 9.996: "10.0", 99.96: "100", 1234567.8: "1,234,568", -123456: "−123,456", 1e300: "1e+300"} {
		assert.Equal(t, want, Number(v))
	}
	for v, want := range map[float64]string{2: "2", 10: "10", 100: "100", 2.5: "2.5", 1.5e100: "1.5e+100"} {
		assert.Equal(t, want, Count(v))
	}
}

func TestTextIsNeverAFormula(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@A1": "'@A1", "\t=1": "' =1", "\r\n=1": "'  =1", "＝1": "'＝1", "\u200b=1": "'\u200b=1",
		"a;=1": "a;'=1", "nest-express": "nest-express", "a,\"b\"": `"a,""b"""`,
	} {
		assert.Equal(t, "name\n"+want+"\n", string(CSV([]*Record{new(Record).Text("name", text)})))
	}
}

func TestNumbersStayNumbers(t *testing.T) {
	record := new(Record).Number("a", -1.25).Number("b", math.Inf(1)).NumberIf(false, "c", 3)
	assert.Equal(t, "a,b,c\n-1.25,,\n", string(CSV([]*Record{record})))
}

func TestMarkdown(t *testing.T) {
	table := Table{Head: []string{"Name", "ns"}, Labels: 1}
	table.Add(Cell{Text: "a|b\n<i> *c* http://d www.e"}, Cell{Text: "5"}.With("4–6"))
	assert.Equal(t, "| Name | ns |\n| --- | --: |\n"+`| a\|b \<i\> \*c\* http\://d www\.e | 5 (4–6) |`+"\n", table.Markdown())
}

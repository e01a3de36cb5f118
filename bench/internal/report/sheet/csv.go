package sheet

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Record is one row for a program to read, built a column at a time.
type Record struct{ names, values []string }

// Text adds a column of text, with an apostrophe before anything that a
// spreadsheet would run as a formula.
func (r *Record) Text(name, value string) *Record { return r.add(name, defuse(Plain(value))) }

// Number adds a column at full precision. It is empty if value is not finite.
func (r *Record) Number(name string, value float64) *Record {
	return r.NumberIf(true, name, value)
}

// NumberIf is like [Record.Number], but leaves the cell empty unless measured.
func (r *Record) NumberIf(measured bool, name string, value float64) *Record {
	if !measured || math.IsNaN(value) || math.IsInf(value, 0) {
		return r.add(name, "")
	}
	return r.add(name, strconv.FormatFloat(value, 'f', -1, 64))
}

// Flag adds a column of true or false.
func (r *Record) Flag(name string, value bool) *Record { return r.add(name, strconv.FormatBool(value)) }

func (r *Record) add(name, value string) *Record {
	r.names, r.values = append(r.names, name), append(r.values, value)
	return r
}

// CSV returns records that have the same columns, under a line of their names.
func CSV(records []*Record) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	for i, record := range records {
		if i == 0 {
			_ = w.Write(record.names) // A Buffer cannot fail.
		}
		_ = w.Write(record.values)
	}
	w.Flush()
	return out.Bytes()
}

// defuse also looks after each semicolon, where spreadsheets in many locales start a new cell.
func defuse(text string) string {
	parts := strings.Split(text, ";")
	for i, part := range parts {
		start := strings.TrimLeftFunc(part, func(r rune) bool { return r == ' ' || r == '"' || unicode.Is(unicode.Cf, r) })
		if strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

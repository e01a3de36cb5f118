package bodyparse_test

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
)

func TestSyntaxErrorsNameTheirCauseAndPlace(t *testing.T) {
	for _, c := range []struct {
		body, cause, pointer string
		line, column         int
	}{
		{`{"a":1,}`, "trailing comma", "", 1, 8},
		{"{\"a\":[1,\r\n  2,\r\n]}", "trailing comma", "/a", 3, 1},
		{`[1,2,]`, "trailing comma", "", 1, 6},
		{"{\n// why\n\"a\":1}", "comments", "", 2, 1},
		{`{"a":/* x */1}`, "comments", "/a", 1, 6},
		{`{"a":1} # done`, "comments", "", 1, 9},
		{`{'a':1}`, "single quotes", "", 1, 2},
		{`{"a":'b'}`, "single quotes", "/a", 1, 6},
		{`{“a”:1}`, "curly quotes", "", 1, 2},
		{"```json\n{}\n```", "Markdown code fence", "", 1, 1},
		{`{a:1}`, "must be in double quotes", "", 1, 2},
		{`[0,NaN]`, "NaN is not a JSON number", "/1", 1, 4},
		{`[nan]`, "nan is not a JSON number", "/0", 1, 2},
		{`[-Infinity]`, "-Infinity is not a JSON number", "/0", 1, 2},
		{`[True]`, "write true, false or null", "/0", 1, 2},
		{`[undefined]`, "write true, false or null", "/0", 1, 2},
		{`["é\ud83d"]`, `lone surrogate \uD83D`, "/0", 1, 4},
		{`["\ud83d\u0041"]`, "lone surrogate", "/0", 1, 3},
		{`["\ud83d\n"]`, "lone surrogate", "/0", 1, 3},
		{`["\ude00\ud83d"]`, `lone surrogate \uDE00`, "/0", 1, 3},
		{"{\"a\":\"Zo\xEB x\"}", "invalid UTF-8 (byte 0xEB)", "/a", 1, 9},
		{"[\"\xED\xA0\x80\"]", "invalid UTF-8", "/0", 1, 3},
		{"[\"\xC0\xAF\"]", "invalid UTF-8", "/0", 1, 3},
		{"[\xFF]", "invalid UTF-8", "/0", 1, 2},
		{"[\"a\nb\"]", "line break inside a string", "/0", 1, 4},
		{"[\"a\tb\"]", `\u0009`, "/0", 1, 4},
		{`["C:\dir"]`, "invalid escape", "/0", 1, 5},
		{`["\u12G4"]`, "four hexadecimal digits", "/0", 1, 3},
		{`[007]`, "leading zero", "/0", 1, 3},
		{`[+1]`, "plus sign", "/0", 1, 2},
		{`[.5]`, "digit before its decimal point", "/0", 1, 2},
		{`[5.]`, "digit after its decimal point", "/0", 1, 4},
		{`[1e]`, "digit in its exponent", "/0", 1, 4},
		{`[-]`, "minus sign", "/0", 1, 2},
		{"[1,\u00A02]", "no-break space", "/1", 1, 4},
		{"{\x00\"\x00", "UTF-16", "", 1, 2},
		{`{"a" 1}`, "expected ':'", "", 1, 6},
		{`{"a":1 "b":2}`, "expected ',' or '}'", "", 1, 8},
		{`{}{}`, "nothing after the JSON value", "", 1, 3},
		{"\uFEFF[x]", "expected a value, found 'x'", "/0", 1, 2},
		{`{"a/b":{"~":[tru]}}`, "expected a value", "/a~1b/~0/0", 1, 14},
		{"[" + strings.Repeat("\"é\",\n", 9000) + strings.Repeat(`"é",`, 9000) + "?", "found '?'", "/18000", 9001, 36001},
	} {
		fault := refused[any](t, c.body)
		assert.Contains(t, fault.Message, c.cause, "%.50q", c.body)
		assert.Equal(t, bodyparse.Error{Status: 400, Rule: bodyparse.RuleSyntax, Pointer: c.pointer,
			Line: c.line, Column: c.column, Message: fault.Message}, *fault, "%.50q", c.body)
		assert.Equal(t, fault, refused[schema.Value](t, c.body))
	}
}

func TestEmptyBodyIsItsOwnFault(t *testing.T) {
	for _, body := range []string{"", " \r\n", "\uFEFF", "\xFF\xFE"} {
		breaks[any](t, "empty ", body)
	}
	var v any
	assert.ErrorContains(t, decoderOf[any](t).Decode(nil, &v), "empty")
}

func TestBodyCutShortIsNeverTakenForWhole(t *testing.T) {
	body := string(payload(t, "order.json"))
	order, generic := decoderOf[shopOrder](t), decoderOf[schema.Value](t)
	for n := 1; n < len(body); n++ {
		for _, err := range []error{
			order.Decode(strings.NewReader(body[:n]), new(shopOrder)),
			generic.Decode(strings.NewReader(body[:n]), new(schema.Value)),
		} {
			require.ErrorContains(t, err, "the input ends", body[:n])
		}
	}
	for _, whole := range []string{"12", `"a"`, "{}", "true", `"\ud83d`, `[tr`} {
		err := generic.Decode(io.MultiReader(strings.NewReader(whole), iotest.ErrReader(io.ErrUnexpectedEOF)), new(schema.Value))
		var fault *bodyparse.Error
		require.ErrorAs(t, err, &fault, whole)
		assert.Equal(t, bodyparse.RuleRead, fault.Rule, whole)
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	}
}

type stalledError struct{}

func (stalledError) Error() string   { return "read tcp 10.0.0.1: timeout" }
func (stalledError) HTTPStatus() int { return 408 }

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(room []byte) (int, error) { return f(room) }

func TestReaderFailureKeepsItsStatusButNotItsText(t *testing.T) {
	d := decoderOf[any](t)
	err := d.Decode(iotest.ErrReader(stalledError{}), new(any))
	fault, ok := errors.AsType[*bodyparse.Error](err)
	require.True(t, ok)
	assert.Equal(t, 408, fault.HTTPStatus())
	assert.ErrorIs(t, err, stalledError{})
	assert.NotContains(t, err.Error(), "10.0.0.1")

	assert.ErrorIs(t, d.Decode(readerFunc(func([]byte) (int, error) { return 0, nil }), new(any)), io.ErrNoProgress)
	assert.ErrorContains(t, d.Decode(readerFunc(func([]byte) (int, error) { return -1, nil }), new(any)), "could not be read")
	assert.ErrorContains(t, d.Decode(readerFunc(func(b []byte) (int, error) { return len(b) + 1, nil }), new(any)), "could not be read")
}

func markedUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestMarksAndLineEndingsGiveTheSameResult(t *testing.T) {
	clean := strings.Replace(string(payload(t, "order.json")), "Desk lamp", "Desk lamp 💡", 1)
	want := accepted[shopOrder](t, clean)
	for _, body := range []string{
		"\uFEFF" + clean,
		"\r\n" + strings.NewReplacer(`,"`, ",\r\n\t\"", `":`, `" : `, "}", "\r\n}").Replace(clean) + "\r\n",
		markedUTF16(clean, binary.LittleEndian),
		markedUTF16(clean, binary.BigEndian),
	} {
		assert.Equal(t, want, accepted[shopOrder](t, body))
	}
	assert.Equal(t, bodyparse.RuleCharset, refused[any](t, markedUTF16("12", binary.BigEndian)+"\x00").Rule)
	assert.Contains(t, refused[any](t, "\xFF\xFE\x00\x001\x00\x00\x00").Message, "utf-32")
	assert.Equal(t, 413, refused[any](t, markedUTF16(`"0123456789"`, binary.BigEndian), bodyparse.WithMaxBytes(20)).Status)
}

func TestObjectOrArrayOnly(t *testing.T) {
	strict := bodyparse.WithObjectOrArrayOnly()
	for _, body := range []string{`"a"`, "1", "null", "true"} {
		assert.Contains(t, refused[any](t, body, strict).Message, "expected an object or an array")
	}
	assert.Equal(t, []any{}, accepted[any](t, " []", strict))
	var v any
	require.NoError(t, decoderOf[any](t, strict).DecodeValue(schema.String("a"), &v))
	assert.Equal(t, "a", v)
}

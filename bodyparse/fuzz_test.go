package bodyparse_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
)

// addJSONSeeds adds some bodies, and damaged copies of them so that a plain test run covers faults too.
func addJSONSeeds(f *testing.F) {
	seeds := []string{
		string(payload(f, "order.json")), manyTypesBody,
		`{"a":1,"a":[true,false,null],"":{"":""}}`, `[-0,0.5,1e-2,1E+400,12345678901234567890]`, `"\ud83d\ude00\u0000é\\"`,
		`{"i8":1,"u16":2,"i32":3,"i":4,"u":5,"f32":6,"f":7.25,"s":"8","b":false}`, "\uFEFF[1]", "1\n[2]\r\n\n{}", "0000000000000",
		`{"i": 10, "u": 0, "f": -0.125, "s": "text", "b": true, "a_rather_long_name": "x"}`, `[[1234567,true],["abcdefé\u00e9"]]`,
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	g := jsonGenerator{rand.New(rand.NewPCG(3, 3))}
	for range 200 {
		body := g.pick(seeds...)
		for range 1 + g.IntN(2) {
			at := g.IntN(len(body) + 1)
			body = body[:at] + g.pick("", "", "0", "9", ".", "e", "-", ",", ":", `"`, `\`, " ", "\n", "[", "]", "{", "}", "é", "\xE2\x80",
				"\x00", `\ud83d`, "null", "NaN", "123456789012345678", `"i":1,`, `"b":true,`) + body[min(len(body), at+g.IntN(3)):]
		}
		f.Add(body)
	}
}

// refusedOnPurpose reports whether encoding/json takes what was refused only because it repairs or
// does not limit it.
func refusedOnPurpose(body string, fault *bodyparse.Error) bool {
	return !utf8.ValidString(body) || strings.Contains(fault.Message, "lone surrogate") || fault.Rule == bodyparse.RuleDepth
}

func hasMark(body string) bool { return body != "" && body[0] >= 0xEF }

func withDigits(t *testing.T, text string) (v any) {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	require.NoError(t, d.Decode(&v))
	return v
}

func FuzzGenericAgainstEncodingJSON(f *testing.F) {
	addJSONSeeds(f)
	toValue, toAny := decoderOf[schema.Value](f), decoderOf[any](f)
	f.Fuzz(func(t *testing.T, body string) {
		value, fault := decodeSplit(t, toValue, body)
		generic, anyFault := decodeSplit(t, toAny, body)
		require.Equal(t, fault, anyFault)
		switch {
		case hasMark(body):
		case fault != nil:
			require.True(t, !json.Valid([]byte(body)) || refusedOnPurpose(body, fault), fault)
		default:
			require.True(t, json.Valid([]byte(body)) && utf8.ValidString(body))
			require.Equal(t, withDigits(t, body), withDigits(t, value.String()))
			again, err := schema.ParseValue([]byte(compact(t, generic)))
			require.NoError(t, err)
			require.True(t, value.Equal(again), "a number lost digits: %s", again)
		}
	})
}

var (
	// Names that encoding/json matches without regard to case, and numbers that it refuses as integers.
	foldedName    = regexp.MustCompile(`(?i:"(inner|[iuf]\d*|s|b|a_rather\w*|quoted|bytes|pair|grid|byID|byAddr|plain|number|raw|big|addr|when|next|children)")`)
	exactName     = regexp.MustCompile(`^"([a-z_\d]*|byID|byAddr)"$`)
	dressedNumber = regexp.MustCompile(`\d[.eE]|-0`)
)

func FuzzStructAgainstEncodingJSON(f *testing.F) {
	addJSONSeeds(f)
	several := bodyparse.WithMaxErrors(3)
	d, toValue := decoderOf[manyTypes](f, several), decoderOf[schema.Value](f)
	f.Fuzz(func(t *testing.T, body string) {
		got, fault := decodeSplit(t, d, body)
		if fault != nil {
			return
		}
		// Through a Value, repeated keys are gone, which encoding/json would merge.
		value, fault := decodeSplit(t, toValue, body)
		require.Nil(t, fault)
		text := value.String()
		for _, name := range foldedName.FindAllString(text, -1) {
			if !exactName.MatchString(name) || name == `"byid"` || name == `"byaddr"` {
				return
			}
		}
		var want manyTypes
		reference := json.NewDecoder(strings.NewReader(text))
		reference.UseNumber()
		if err := reference.Decode(&want); err != nil {
			require.True(t, dressedNumber.MatchString(text) || got.When != nil, err)
			return
		}
		gotValue, _ := schema.ParseValue([]byte(compact(t, got)))
		wantValue, _ := schema.ParseValue([]byte(compact(t, want)))
		require.True(t, wantValue.Equal(gotValue), "want %s\ngot  %s", wantValue, gotValue)
	})
}

func FuzzStreamsAgainstDecode(f *testing.F) {
	addJSONSeeds(f)
	one, all := decoderOf[any](f), decoderOf[any](f)
	limited := decoderOf[any](f, bodyparse.WithMaxElementBytes(12))
	f.Fuzz(func(t *testing.T, body string) {
		drained(t, limited.Elements, body)
		drained(t, limited.Lines, body)
		elements, problem := drained(t, one.Elements, body)
		whole, fault := decodeSplit(t, all, body)
		items, isArray := whole.([]any)
		require.Equal(t, fault == nil && isArray, problem == "")
		require.True(t, problem != "" || len(items)+len(elements) == 0 || reflect.DeepEqual(items, elements))

		lines, problem := drained(t, one.Lines, body)
		if problem != "" || hasMark(body) {
			return
		}
		var want []any
		for line := range bytes.Lines([]byte(body)) {
			if v := new(any); len(bytes.TrimSpace(line)) > 0 {
				require.NoError(t, one.Decode(bytes.NewReader(line), v))
				want = append(want, *v)
			}
		}
		require.Equal(t, want, lines)
	})
}

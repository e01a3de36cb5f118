package bodyparse_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
)

// A jsonGenerator draws schemas and values from so few parts that they often meet at the edges.
type jsonGenerator struct{ *rand.Rand }

func (g jsonGenerator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g jsonGenerator) name() string { return g.pick(`"a"`, `"b"`, `"ab"`) }

func (g jsonGenerator) number() string {
	return g.pick("0", "1", "2", "3", "-1", "1.0", "1.5", "-0.5", "2e0", "0.1", "0.3", "9007199254740993")
}

func (g jsonGenerator) value(depth int) string {
	var parts []string
	switch kind := g.IntN(3 + 2*min(depth, 2)); {
	case kind == 0:
		return g.pick("null", "true", "false")
	case kind == 1:
		return g.number()
	case kind == 2:
		return g.pick(`""`, `"a"`, `"ab"`, `"é"`, `"😀a"`, `"\nb"`)
	case kind%2 == 0:
		for range g.IntN(4) {
			parts = append(parts, g.value(depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for _, i := range g.Perm(3)[:g.IntN(4)] {
		parts = append(parts, []string{`"a":`, `"b":`, `"ab":`}[i]+g.value(depth-1))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func (g jsonGenerator) schema(depth int) string {
	if depth == 0 {
		return g.pick("true", "true", "false", `{"type":"null"}`, `{"type":"integer"}`, `{"minimum":1}`)
	}
	sub := func() string { return g.schema(depth - 1) }
	keywords := map[string]string{}
	var parts []string
	for range 1 + g.IntN(3) {
		var name, value string
		switch g.IntN(14) {
		case 0:
			name, value = "type", g.pick(`"object"`, `"array"`, `["integer","null"]`, `["string","number","object"]`)
		case 1:
			name, value = g.pick("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), g.number()
		case 2:
			name, value = g.pick("min", "max")+g.pick("Length", "Items", "Properties"), g.pick("0", "1", "2")
		case 3:
			name, value = "multipleOf", g.pick("0.1", "2", "0.5")
		case 4:
			name, value = "enum", "["+g.value(0)+`,"z",`+g.pick("[]", "7", "{}")+"]"
		case 5, 6:
			name, value = "properties", "{"+g.name()+":"+sub()+"}"
		case 7:
			name, value = "required", "["+g.name()+"]"
		case 8, 9:
			name, value = g.pick("additionalProperties", "additionalProperties", "items", "items", "not", "unevaluatedProperties"), sub()
		case 10:
			name, value = g.pick("allOf", "allOf", "anyOf", "oneOf", "prefixItems"), "["+sub()+","+sub()+"]"
		case 11:
			name, value = g.pick("anyOf", "oneOf"), "["+sub()+`,{"type":"null"}]`
		case 12:
			name, value = "patternProperties", `{"^a":`+sub()+"}"
		default:
			name, value = g.pick("items", "additionalProperties"), `{"$ref":"#"}`
		}
		if keywords[name] == "" {
			keywords[name] = value
			parts = append(parts, fmt.Sprintf("%q:%s", name, value))
		}
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func TestGeneratedSchemasAgreeWithAnotherValidator(t *testing.T) {
	g := jsonGenerator{rand.New(rand.NewPCG(7, 7))}
	verdicts := map[bool]int{}
	for range 600 {
		document := g.schema(3)
		parsed, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
		require.NoError(t, err)
		compiler := jsonschema.NewCompiler()
		require.NoError(t, compiler.AddResource("urn:generated", parsed))
		reference, err := compiler.Compile("urn:generated")
		require.NoError(t, err, document)

		rule := under(t, document)
		toAny, toValue := decoderOf[any](t, rule), decoderOf[schema.Value](t, rule, bodyparse.WithMaxErrors(4))
		stripping := decoderOf[schema.Value](t, rule, bodyparse.WithStripUnknown())
		for range 20 {
			body := g.value(3)
			instance, err := jsonschema.UnmarshalJSON(strings.NewReader(body))
			require.NoError(t, err)
			valid := reference.Validate(instance) == nil
			verdicts[valid]++

			var value, stripped schema.Value
			err = toAny.Decode(strings.NewReader(body), new(any))
			require.Equal(t, valid, err == nil, "%s\n%s\n%v", document, body, err)
			err = toValue.Decode(strings.NewReader(body), &value)
			require.Equal(t, valid, err == nil, "%s\n%s\n%v", document, body, err)
			if valid {
				require.Equal(t, body, value.String(), document)
			}
			// Stripping leaves a valid body intact, and whatever it lets through is valid.
			if err = stripping.Decode(strings.NewReader(body), &stripped); valid {
				require.Equal(t, body, stripped.String(), "%s\n%v", document, err)
			} else if err == nil {
				require.NoError(t, stripping.Schema().Validate(stripped), "%s\n%s", document, body)
			}
		}
	}
	require.Greater(t, min(verdicts[true], verdicts[false]), 2000)
}

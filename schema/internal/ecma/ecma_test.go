package ecma

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMatchesAsJavaScriptDoes(t *testing.T) {
	for _, c := range []struct{ pattern, match, miss string }{
		{`^a.b$`, "a😀b", "a\rb"},
		{`^a$`, "a", "a\n"},
		{`^\s+$`, "\v\u00a0\ufeff\u2029", "\u0085"},
		{`^[\S]$`, "\u200b", "\u3000"},
		{`^[^\s\d]$`, "٣", "\u00a0"},
		{`^\w\b`, "a", "é"},
		{`^\u00e9\x41\cJ\0\t\v\f\r\n$`, "éA\n\x00\t\v\f\r\n", "éA"},
		{`^\ud83d\ude00\u{1F600}$`, "😀😀", "😀"},
		{`^[\u0041-\u005A]{2}$`, "AZ", "az"},
		{`^\p{Letter}\p{Script=Greek}\P{Lu}\p{digit}$`, "éαa٣", "éaa1"},
		{`^[^]$`, "\n", ""},
		{`a[]|b`, "b", "a]"},
		{`^[[:alpha:]]$`, "a]", "b"},
		{`^[\w-.]+$`, "a-.", ","},
		{`^[+-]\/\-[\b]$`, "-/-\b", ",/-\b"},
		{`^(?<year>\d{4})(?:-\d+?)?$`, "2026-1", "26"},
		{`^(?i:a)b$`, "Ab", "AB"},
	} {
		compiled, err := Compile(c.pattern)
		if assert.NoError(t, err, c.pattern) {
			assert.True(t, compiled.MatchString(c.match), c.pattern)
			assert.False(t, compiled.MatchString(c.miss), c.pattern)
		}
	}
}

func TestRefusals(t *testing.T) {
	for pattern, want := range map[string]string{
		`(?=a)`: "lookahead", `(?<!a)`: "lookbehind", `(a)\1`: "backreferences", `\k<a>`: "backreferences",
		`\Aa\z`: "not an ECMA-262 escape", `(?i)a`: "must go on", `[a`: "missing closing ]", `[a-`: "missing closing ]",
		`a\`: "trailing", `\u12`: "hexadecimal", `\u{110000}`: "hexadecimal", `\u{1`: "hexadecimal", `\c`: "needs a letter",
		`\p{Emoji}`: "not supported", `\pL`: "braces", `a{1001}`: "above 1000", `[z-a]`: "range", `\01`: "octal",
	} {
		_, err := Compile(pattern)
		assert.ErrorContains(t, err, want, pattern)
	}
}

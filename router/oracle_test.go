package router_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lamina-http/lamina/router"
)

// The oracle matches one route at a time by trying every split of the path, with
// net/url and regexp for escapes and constraints. It never parses a pattern: the
// generator makes the atoms, and the pattern's text from them.

type rules struct{ fold, loose, empty bool }

func (r rules) options() (opts []router.Option) {
	if r.fold {
		opts = append(opts, router.WithIgnoreCase())
	}
	if r.loose {
		opts = append(opts, router.WithIgnoreTrailingSlash())
	}
	if r.empty {
		opts = append(opts, router.WithEmptyParams())
	}
	return opts
}

// An atom is text if its sigil is empty.
type atom struct{ sigil, text, rule string }

type oracleRoute struct {
	method, pattern string
	prefix          bool
	variants        [][]atom
}

// rawSlash parts the segments of a decoded path; no generated path holds it.
const rawSlash = "\x01"

func decodeSegments(raw string) (string, bool) {
	segments := strings.Split(raw, "/")
	for i, segment := range segments {
		text, err := url.PathUnescape(segment)
		if err != nil || !utf8.ValidString(text) {
			return "", false
		}
		segments[i] = text
	}
	return strings.Join(segments, rawSlash), true
}

func plain(decoded string) string { return strings.ReplaceAll(decoded, rawSlash, "/") }

var compiled = map[string]*regexp.Regexp{}

func (r rules) satisfies(rule, value string) bool {
	if rule = "(?s)^(?:" + rule + ")$"; r.fold {
		rule = "(?i)" + rule
	}
	if compiled[rule] == nil {
		compiled[rule] = regexp.MustCompile(rule)
	}
	return compiled[rule].MatchString(plain(value))
}

func (r rules) startsWith(path, text string) bool {
	text = strings.ReplaceAll(text, "/", rawSlash)
	if !r.fold {
		return strings.HasPrefix(path, text)
	}
	lower := func(c rune) rune {
		if 'A' <= c && c <= 'Z' {
			return c + 'a' - 'A'
		}
		return c
	}
	return strings.HasPrefix(strings.Map(lower, path), strings.Map(lower, text))
}

type oracleMatch struct {
	params []string // name=value
	rest   string   // decoded
	atoms  []atom
}

func (r rules) match(route oracleRoute, decoded string) (oracleMatch, bool) {
	for _, atoms := range route.variants {
		if m, ok := r.matchVariant(atoms, route.prefix, decoded); ok {
			return m, true
		}
	}
	return oracleMatch{}, false
}

func (r rules) matchVariant(atoms []atom, prefix bool, decoded string) (oracleMatch, bool) {
	atoms = slices.Clone(atoms)
	last := &atoms[len(atoms)-1]
	if last.sigil == "" && (prefix || r.loose) {
		last.text = strings.TrimSuffix(last.text, "/")
	}
	path, cut := decoded, ""
	if r.loose && strings.HasSuffix(path, rawSlash) {
		path, cut = path[:len(path)-1], "/"
	}
	params, rest, ok := r.split(atoms, 0, path, prefix)
	open := last.sigil == "*" && (last.rule == "" || last.rule == ".+")
	if !ok && r.loose && open && last.rule == "" && strings.HasSuffix(atoms[len(atoms)-2].text, "/") {
		// "/a/*rest" matches "/a/", and so "/a" too, unless another wildcard comes before.
		if !slices.ContainsFunc(atoms[:len(atoms)-1], func(a atom) bool { return a.sigil == "*" }) {
			params, rest, ok = r.split(atoms, 0, path+rawSlash, prefix)
			cut = ""
		}
	}
	if ok && open {
		params[len(params)-1] += cut
		cut = ""
	}
	if rest += cut; !prefix {
		rest = ""
	}
	return oracleMatch{params, plain(rest), atoms}, ok
}

// split matches atoms[i:], giving each value as much as it can take.
func (r rules) split(atoms []atom, i int, path string, prefix bool) (params []string, rest string, ok bool) {
	if i == len(atoms) {
		return nil, path, path == "" || prefix && strings.HasPrefix(path, rawSlash)
	}
	a := atoms[i]
	if a.sigil == "" {
		if !r.startsWith(path, a.text) {
			return nil, "", false
		}
		return r.split(atoms, i+1, path[len(a.text):], prefix)
	}
	for size := len(path); size >= 0; size-- {
		if !utf8.ValidString(path[:size]) || !r.admits(atoms, i, path, size) {
			continue
		}
		if params, rest, ok = r.split(atoms, i+1, path[size:], prefix); ok {
			return append([]string{a.text + "=" + plain(path[:size])}, params...), rest, true
		}
	}
	return nil, "", false
}

func (r rules) admits(atoms []atom, i int, path string, size int) bool {
	a, value := atoms[i], path[:size]
	switch {
	case a.sigil == ":" && strings.Contains(value, rawSlash):
		return false
	case a.rule != "":
		return r.satisfies(a.rule, value)
	case a.sigil == "*":
		return true
	case value == "":
		return r.empty
	}
	separator := atoms[i-1].text
	if strings.Contains(separator, "/") || atoms[i-2].rule != "" && atoms[i-2] != (atom{"*", atoms[i-2].text, ".+"}) {
		return true
	}
	for at := range value {
		if r.startsWith(path[at:], separator) {
			return at == 0 && size == len(separator)
		}
	}
	return true
}

// kinds ranks each segment of a match, the most specific lowest. Two matches that
// first differ in a segment of kind "?" are not ordered by it alone.
func (m oracleMatch) kinds(prefix bool) string {
	var shape strings.Builder
	for _, a := range m.atoms {
		switch {
		case a.sigil == "":
			shape.WriteString(a.text)
		case a.rule != "":
			shape.WriteString(a.sigil + "!")
		default:
			shape.WriteString(a.sigil)
		}
	}
	kinds := ""
	for _, segment := range strings.Split(shape.String(), "/")[1:] {
		switch {
		case strings.HasPrefix(segment, "*"):
			return kinds + "4?"
		case strings.Contains(segment, "*"):
			return kinds + "?"
		case segment == ":":
			kinds += "3"
		case strings.Contains(segment, ":"):
			kinds += "2?"
		default:
			kinds += "1"
		}
	}
	if prefix {
		return kinds + "5"
	}
	return kinds + "0"
}

func clearlyBeats(a, b string) bool {
	for i := 0; i < min(len(a), len(b)) && a[i] != '?' && b[i] != '?'; i++ {
		if a[i] != b[i] {
			return a[i] < b[i]
		}
	}
	return false
}

type generator struct {
	*rand.Rand
	names int
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// word returns texts around the lengths at which the router reads another word.
func (g *generator) word() string {
	if g.IntN(4) > 0 {
		return pick(g, "a", "a", "b", "A", "ab")
	}
	return pick(g, "", "1", "é", "a-b", "5%", "@", "`", "abcdefg", "abcdefgh", "abcdefghi", "abcdefghijklmno",
		"abcdefghijklmnop", "abcdefghXXXXXXXXi", "abcdefghYYYYYYYYi")
}

func (g *generator) value(sigil, rule string) atom {
	g.names++
	return atom{sigil, fmt.Sprint("v", g.names), rule}
}

func (g *generator) segment() []atom {
	slash := atom{text: "/"}
	rule := pick(g, `\d+`, `[a-b]+`, `.+`, `ab|a`, `a*`, `[^b]{1,2}`, `[a/]+`)
	switch g.IntN(20) {
	case 0:
		return []atom{slash, g.value(":", rule)}
	case 1:
		return []atom{slash, g.value(":", pick(g, "", "", rule)), {text: pick(g, "-", "-", "ab")}, g.value(":", "")}
	case 2:
		return pick(g, []atom{{text: "/a"}, g.value(":", "")}, []atom{slash, g.value(":", ""), {text: "b"}})
	case 3:
		return []atom{{text: pick(g, "/", "/", "/a")}, g.value("*", pick(g, "", "", ".+", rule))}
	case 4, 5, 6, 7, 8, 9:
		return []atom{slash, g.value(":", "")}
	}
	return []atom{{text: "/" + g.word()}}
}

func (g *generator) route(maxSegments int) oracleRoute {
	g.names = 0
	r := oracleRoute{method: pick(g, "GET", "GET", "GET", "PURGE", "*"), prefix: g.IntN(5) == 0, variants: [][]atom{nil}}
	for range 1 + g.IntN(maxSegments) {
		segment, text, optional := g.segment(), "", g.IntN(10) == 0
		for _, a := range segment {
			if text += a.sigil; a.sigil == "" {
				text += a.text
			} else if text += `"` + a.text + `"`; a.rule != "" {
				text += "(" + a.rule + ")"
			}
		}
		var variants [][]atom
		for _, v := range r.variants {
			if variants = append(variants, slices.Concat(v, segment)); optional {
				variants = append(variants, v)
			}
		}
		if optional {
			text = "{" + text + "}"
		}
		r.pattern, r.variants = r.pattern+text, variants
	}
	for i, v := range r.variants {
		if len(v) == 0 {
			r.variants[i] = []atom{{text: "/"}}
		}
	}
	return r
}

// path spells a path near one of the routes, with escapes at random.
func (g *generator) path(routes []oracleRoute) string {
	text := ""
	for _, a := range pick(g, pick(g, routes...).variants...) {
		switch {
		case a.sigil == "" && g.IntN(12) > 0:
			text += a.text
		case a.sigil == "":
			text += pick(g, strings.ToUpper(a.text), "/"+g.word())
		default:
			text += pick(g, g.word(), g.word(), "a", "1", "-", "a-b-", "a\x00", "a/b")
		}
	}
	text = "/" + strings.TrimPrefix(text, "/") + pick(g, "", "", "", "", "/", "/a", "//")
	escapes := g.IntN(3) == 0
	raw := "/"
	for _, c := range []byte(text[1:]) {
		if c == '%' || escapes && g.IntN(5) == 0 {
			raw += fmt.Sprintf(pick(g, "%%%02x", "%%%02X"), c)
		} else {
			raw += string([]byte{c})
		}
	}
	if g.IntN(40) == 0 {
		at := 1 + g.IntN(len(raw))
		raw = raw[:at] + pick(g, "%", "%zz", "%C3", "\xff", "%FF") + raw[at:]
	}
	return raw
}

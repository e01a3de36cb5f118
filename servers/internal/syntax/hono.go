package syntax

import (
	regexps "regexp/syntax"
	"slices"
	"strings"
)

// Hono translates a route of Hono 4. Its wildcards keep no value. A route that
// does not start with a slash is given one, as Hono does.
func Hono(pattern string) (string, error) {
	t := translation{source: pattern}
	open := 0 // optional segments, each nested in the one before
	for start := len(pattern) - len(strings.TrimPrefix(pattern, "/")); start <= len(pattern); {
		end, err := t.honoSegmentEnd(start)
		if err != nil {
			return "", err
		}
		segment, slash := pattern[start:end], max(start-1, 0)
		param := strings.HasPrefix(segment, ":")
		if param && strings.HasSuffix(segment, "?") {
			segment = segment[:len(segment)-1]
			t.write(slash, "{")
			open++
		} else if open > 0 {
			return "", t.fail(start, "only optional parameters can follow an optional parameter in a Hono route")
		}
		switch {
		case param:
			t.write(slash, "/")
			if err := t.honoParam(segment, start); err != nil {
				return "", err
			}
		case segment == "*" && end == len(pattern) && start <= 1:
			t.write(slash, "/*_")
		case segment == "*" && end == len(pattern) && t.spans:
			// An optional group would be preferred, and take text from the parameter.
			t.write(slash, "*_(|/.*)")
		case segment == "*" && end == len(pattern):
			t.write(slash, "{/*_}")
		default:
			t.write(slash, "/")
			t.honoText(start, end)
		}
		start = end + 1
	}
	t.write(max(len(pattern)-1, 0), strings.Repeat("}", open))
	return t.finish()
}

// honoSegmentEnd finds the next slash that is not inside a constraint.
func (t *translation) honoSegmentEnd(start int) (int, error) {
	i := start
	for ; i < len(t.source) && t.source[i] != '/'; i++ {
		if t.source[i] == '{' && t.source[start] == ':' {
			closed := closing(t.source, i, '}')
			if closed < 0 {
				return 0, t.fail(i, `"{" is never closed`)
			}
			i = closed
		}
	}
	return i, nil
}

func (t *translation) honoText(start, end int) {
	for i := start; i < end; i++ {
		switch {
		case t.source[i] != '*':
			t.text(i, t.source[i])
		case i == len(t.source)-1:
			t.capture(i, "*", "")
		default:
			t.capture(i, ":", "")
		}
	}
}

// honoParam translates a segment that starts with a colon. The name is all that
// comes before the constraint.
func (t *translation) honoParam(segment string, start int) error {
	name, _, constrained := strings.Cut(segment[1:], "{")
	if name == "" || strings.ContainsAny(name, "}?") {
		return t.fail(start, `a parameter needs a name, without "}" or "?"`)
	}
	// Hono applies [^/]+ before it decodes %2F, so there it asks nothing of a segment.
	if !constrained || segment[1+len(name):] == "{[^/]+}" {
		t.capture(start, ":", name)
		return nil
	}
	open := 1 + len(name)
	if closed := closing(segment, open, '}'); closed != len(segment)-1 {
		return t.fail(start+closed+1, "a constraint must end its segment in a Hono route")
	}
	source, sigil := segment[open+1:len(segment)-1], ":"
	// The router words the fault of an expression, but only sees all of it if it is balanced.
	expr, err := regexps.Parse(source, regexps.Perl)
	if err != nil && closing("("+source+")", 0, ')') != len(source)+1 {
		return t.fail(start+open, "bad constraint: %v", err)
	}
	if err == nil && admitsSlash(expr) {
		sigil, t.spans = "*", true
	}
	t.capture(start, sigil, name)
	t.write(start+open, "("+source+")")
	return nil
}

// admitsSlash reports whether re can match a slash, and so span segments.
func admitsSlash(re *regexps.Regexp) bool {
	switch re.Op {
	case regexps.OpAnyChar, regexps.OpAnyCharNotNL:
		return true
	case regexps.OpLiteral:
		return slices.Contains(re.Rune, '/')
	case regexps.OpCharClass:
		return (&regexps.Inst{Rune: re.Rune}).MatchRune('/')
	}
	return slices.ContainsFunc(re.Sub, admitsSlash)
}

package router

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A constraint is a regular expression that a whole value must match.
type constraint struct {
	expr *syntax.Regexp // without anchors and capturing groups
	prog *syntax.Prog
	key  string // the same for spellings such as \d+ and ^[0-9]+$
}

func newConstraint(source string, fold bool) (*constraint, error) {
	if source == "" {
		return nil, errors.New("the constraint is empty")
	}
	// A dot matches an escaped line feed too, or %0A would lead past a guard on (.+).
	flags := syntax.Perl | syntax.DotNL
	if fold {
		flags |= syntax.FoldCase
	}
	expr, err := syntax.Parse(source, flags)
	if err != nil {
		if slices.ContainsFunc([]string{"(?=", "(?!", "(?<=", "(?<!"}, func(s string) bool { return strings.Contains(source, s) }) {
			return nil, errors.New("a constraint cannot look ahead or behind, since Go's regular expressions do not")
		}
		return nil, fmt.Errorf("bad constraint: %w", err)
	}
	if expr, err = stripped(expr, true, true); err != nil {
		return nil, err
	}
	prog, err := syntax.Compile(expr.Simplify())
	if err != nil {
		return nil, fmt.Errorf("bad constraint: %w", err)
	}
	return &constraint{expr, prog, expr.String()}, nil
}

// stripped returns re without its capturing groups, and without the anchors that
// only repeat that a whole value must match. first and last tell whether re
// stands at the start and at the end of the expression.
func stripped(re *syntax.Regexp, first, last bool) (*syntax.Regexp, error) {
	switch re.Op {
	case syntax.OpCapture:
		return stripped(re.Sub[0], first, last)
	case syntax.OpBeginText, syntax.OpBeginLine, syntax.OpEndText, syntax.OpEndLine:
		if begins := re.Op == syntax.OpBeginText || re.Op == syntax.OpBeginLine; begins && !first || !begins && !last {
			return nil, errors.New("^ and $ may only stand at the start and the end of a constraint")
		}
		return &syntax.Regexp{Op: syntax.OpEmptyMatch}, nil
	}
	concat := re.Op == syntax.OpConcat
	once := concat || re.Op == syntax.OpAlternate || re.Op == syntax.OpQuest
	out := *re
	out.Sub = nil
	for i, sub := range re.Sub {
		sub, err := stripped(sub, once && first && (!concat || i == 0), once && last && (!concat || i == len(re.Sub)-1))
		if err != nil {
			return nil, err
		}
		if !concat || sub.Op != syntax.OpEmptyMatch {
			out.Sub = append(out.Sub, sub)
		}
	}
	if concat && len(out.Sub) == 1 {
		return out.Sub[0], nil
	}
	return &out, nil
}

func (c *constraint) isAnyText() bool       { return c.repeatsAnything(syntax.OpPlus) }
func (c *constraint) isAnyTextOrNone() bool { return c.repeatsAnything(syntax.OpStar) }

func (c *constraint) repeatsAnything(op syntax.Op) bool {
	return c.expr.Op == op && c.expr.Flags&syntax.NonGreedy == 0 && c.expr.Sub[0].Op == syntax.OpAnyChar
}

// A byteSet is a constraint such as \d+, the commonest kind, which needs no machine.
type byteSet [256]bool

// byteSet returns nil unless c asks for one or more of a class of ASCII characters.
func (c *constraint) byteSet() *byteSet {
	if c.expr.Op != syntax.OpPlus || c.expr.Sub[0].Op != syntax.OpCharClass {
		return nil
	}
	var set byteSet
	for bounds := range slices.Chunk(c.expr.Sub[0].Rune, 2) {
		if bounds[1] >= utf8.RuneSelf {
			return nil
		}
		for r := bounds[0]; r <= bounds[1]; r++ {
			set[r] = true
		}
	}
	set[escapedSlash] = set['/']
	return &set
}

func (set *byteSet) covers(value string) bool {
	for i := range len(value) {
		if !set[value[i]] {
			return false
		}
	}
	return value != ""
}

// closingParen returns the offset of the parenthesis that closes s[0], or -1.
func closingParen(s string) int {
	depth, class := 0, -1 // class is the offset of the first member of the open class
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case class >= 0 && strings.HasPrefix(s[i:], "[:") && strings.Contains(s[i:], ":]"):
			i += strings.Index(s[i:], ":]") + 1
		case class >= 0:
			if c == ']' && i > class {
				class = -1
			}
		case c == '[':
			if class = i + 1; strings.HasPrefix(s[class:], "^") {
				class++
			}
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// sampleText returns a short text that re matches.
func sampleText(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		class := syntax.Inst{Rune: re.Rune}
		for _, r := range append([]rune("x1aA-"), re.Rune...) {
			if class.MatchRune(r) {
				return string(r)
			}
		}
	case syntax.OpAlternate, syntax.OpPlus, syntax.OpStar, syntax.OpQuest:
		return sampleText(re.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(sampleText(re.Sub[0]), re.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, sub := range re.Sub {
			text.WriteString(sampleText(sub))
		}
		return text.String()
	}
	return ""
}

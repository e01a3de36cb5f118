// Package ecma compiles ECMA-262 regular expressions, read as with the u flag,
// by rewriting the places where Go's dialect differs: the dot, \s, character
// escapes, Unicode properties, named groups and brackets.
package ecma

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	everything = `\x{0}-\x{10FFFF}`
	dot        = `[^\n\r\x{2028}\x{2029}]`
	space      = `\t-\r \x{A0}\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`
	notSpace   = `\x{0}-\x{8}\x{E}-\x{1F}!-\x{9F}\x{A1}-\x{167F}\x{1681}-\x{1FFF}\x{200B}-\x{2027}\x{202A}-\x{202E}` +
		`\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{FEFE}\x{FF00}-\x{10FFFF}`
)

// Compile returns a Go expression that matches the same strings as source.
func Compile(source string) (*regexp.Regexp, error) {
	if !utf8.ValidString(source) {
		return nil, errors.New("invalid UTF-8")
	}
	t := translator{rest: source}
	for t.rest != "" {
		if err := t.term(); err != nil {
			return nil, err
		}
	}
	compiled, err := regexp.Compile(t.out.String())
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		// The expression that Go quotes is ours, not the user's.
		if fault.Code == syntax.ErrInvalidRepeatSize {
			return nil, errors.New("a repeat count is out of order or above 1000")
		}
		return nil, errors.New(fault.Code.String())
	}
	return compiled, err
}

type translator struct {
	rest string
	out  strings.Builder
}

// atom is one character, or a set of them in the form it has inside brackets.
type atom struct {
	char rune
	set  string
}

func (a atom) String() string {
	if a.set != "" {
		return a.set
	}
	return fmt.Sprintf(`\x{%X}`, a.char)
}

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *translator) term() error {
	switch {
	case t.take("."):
		t.out.WriteString(dot)
	case t.take("["):
		return t.class()
	case t.take("(?"):
		return t.group()
	case t.take(`\b`):
		t.out.WriteString(`\b`)
	case t.take(`\B`):
		t.out.WriteString(`\B`)
	case t.take(`\`):
		escaped, err := t.escape()
		t.out.WriteString("[" + escaped.String() + "]")
		return err
	default:
		t.out.WriteRune(t.next())
	}
	return nil
}

func (t *translator) group() error {
	switch {
	case t.take("="), t.take("!"), t.take("<="), t.take("<!"):
		return errors.New("lookahead and lookbehind are not supported")
	case t.take("<"):
		name, rest, closed := strings.Cut(t.rest, ">")
		if !closed || name == "" {
			return errors.New("a group's name is empty or lacks its >")
		}
		t.rest = rest
	case t.take("i:"):
		t.out.WriteString("(?i:")
		return nil
	case !t.take(":"):
		return errors.New(`"(?" must go on with ":", "i:" or "<name>"`)
	}
	t.out.WriteString("(?:")
	return nil
}

func (t *translator) class() error {
	negated := t.take("^")
	var body strings.Builder
	for !t.take("]") {
		low, err := t.classAtom()
		if err != nil {
			return err
		}
		body.WriteString(low.String())
		if strings.HasPrefix(t.rest, "-]") || !t.take("-") {
			continue
		}
		high, err := t.classAtom()
		if err != nil {
			return err
		}
		dash := "-"
		if low.set != "" || high.set != "" {
			dash = `\-` // as in [\w-.], which browsers read as three members
		}
		body.WriteString(dash + high.String())
	}
	if body.Len() == 0 {
		negated = !negated
		body.WriteString(everything)
	}
	t.out.WriteByte('[')
	if negated {
		t.out.WriteByte('^')
	}
	t.out.WriteString(body.String() + "]")
	return nil
}

func (t *translator) classAtom() (atom, error) {
	switch {
	case t.rest == "":
		return atom{}, errors.New("missing closing ]")
	case t.take(`\b`):
		return atom{char: '\b'}, nil
	case t.take(`\`):
		return t.escape()
	}
	return atom{char: t.next()}, nil
}

// escape reads what follows a backslash.
func (t *translator) escape() (atom, error) {
	if t.rest == "" {
		return atom{}, errors.New("trailing backslash")
	}
	c := t.next()
	switch c {
	case 'd', 'D', 'w', 'W':
		return atom{set: `\` + string(c)}, nil
	case 's':
		return atom{set: space}, nil
	case 'S':
		return atom{set: notSpace}, nil
	case 't', 'n', 'v', 'f', 'r':
		return atom{char: '\t' + rune(strings.IndexRune("tnvfr", c))}, nil
	case 'c':
		if letter := t.next(); 'a' <= letter|0x20 && letter|0x20 <= 'z' {
			return atom{char: letter % 32}, nil
		}
		return atom{}, errors.New(`\c needs a letter`)
	case 'x':
		return t.hex(2)
	case 'u':
		return t.codePoint()
	case 'p', 'P':
		return t.property(c)
	case '0':
		if t.rest != "" && '0' <= t.rest[0] && t.rest[0] <= '9' {
			return atom{}, errors.New("octal escapes are not supported")
		}
		return atom{}, nil
	case 'k', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return atom{}, errors.New("backreferences are not supported")
	}
	if c < utf8.RuneSelf && unicode.IsLetter(c) {
		return atom{}, fmt.Errorf(`\%c is not an ECMA-262 escape`, c)
	}
	return atom{char: c}, nil
}

func (t *translator) hex(digits int) (atom, error) {
	if 0 <= digits && digits <= len(t.rest) {
		if code, err := strconv.ParseUint(t.rest[:digits], 16, 32); err == nil && code <= unicode.MaxRune {
			t.rest = t.rest[digits:]
			return atom{char: rune(code)}, nil
		}
	}
	return atom{}, errors.New("malformed hexadecimal escape")
}

func (t *translator) codePoint() (atom, error) {
	if t.take("{") {
		point, err := t.hex(strings.IndexByte(t.rest, '}'))
		t.take("}")
		return point, err
	}
	first, err := t.hex(4)
	if before := t.rest; err == nil && utf16.IsSurrogate(first.char) && t.take(`\u`) {
		second, _ := t.hex(4) // a malformed one is reported when it is read again
		if joined := utf16.DecodeRune(first.char, second.char); joined != unicode.ReplacementChar {
			return atom{char: joined}, nil
		}
		t.rest = before
	}
	return first, err
}

func (t *translator) property(letter rune) (atom, error) {
	name, rest, closed := strings.Cut(t.rest, "}")
	name, opened := strings.CutPrefix(name, "{")
	if !opened || !closed {
		return atom{}, errors.New(`\p needs a property in braces`)
	}
	t.rest = rest
	for _, prefix := range []string{"General_Category=", "gc=", "Script=", "sc="} {
		name = strings.TrimPrefix(name, prefix)
	}
	set := `\` + string(letter) + "{" + name + "}"
	if _, err := syntax.Parse(set, syntax.Perl); err != nil || strings.HasPrefix(name, "^") {
		return atom{}, fmt.Errorf("the Unicode property %q is not supported", name)
	}
	return atom{set: set}, nil
}

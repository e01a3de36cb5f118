package bodyparse

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A charset is a way to write text as bytes.
type charset uint8

const (
	charsetUTF8  charset = iota
	charsetUTF16         // of a byte order that the text must show
	charsetUTF16LE
	charsetUTF16BE
	charsetLatin1
	charsetLatin9
	charsetWindows1252
)

const (
	utf8Mark = "\xef\xbb\xbf"
	cutUTF16 = "the UTF-16 text ends in the middle of a character"
)

// charsetNamed finds a charset by its label. No label means UTF-8.
func charsetNamed(label string) (charset, *Error) {
	// The common spellings first, since lowering the case would allocate.
	if label == "" || label == "utf-8" || label == "UTF-8" {
		return charsetUTF8, nil
	}
	switch strings.ToLower(label) {
	case "utf-8", "utf8", "us-ascii", "ascii":
		return charsetUTF8, nil
	case "utf-16", "utf16":
		return charsetUTF16, nil
	case "utf-16le", "utf16le":
		return charsetUTF16LE, nil
	case "utf-16be", "utf16be":
		return charsetUTF16BE, nil
	case "iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1", "l1":
		return charsetLatin1, nil
	case "iso-8859-15", "iso8859-15", "iso_8859-15", "latin9", "latin-9":
		return charsetLatin9, nil
	case "windows-1252", "cp1252":
		return charsetWindows1252, nil
	}
	return 0, unsupportedCharset(label)
}

// table returns the characters of a charset that has one for each byte, and nil for the others.
func (c charset) table() *charmap.Charmap {
	switch c {
	case charsetLatin1:
		return charmap.ISO8859_1
	case charsetLatin9:
		return charmap.ISO8859_15
	case charsetWindows1252:
		return charmap.Windows1252
	}
	return nil
}

func unsupportedCharset(label string) *Error {
	return &Error{Status: statusUnsupportedMediaType, Rule: RuleCharset,
		Message: fmt.Sprintf("the charset %.64q is not supported; send UTF-8", label)}
}

func charsetError(message string) *Error {
	return &Error{Status: statusBadRequest, Rule: RuleCharset, Message: message}
}

// toUTF8 returns the text of r as UTF-8 without a byte order mark. A mark overrules the label.
// Text that already claims to be UTF-8 passes unchecked.
func toUTF8(r io.Reader, label string) (io.Reader, error) {
	from, fault := charsetNamed(label)
	if fault != nil {
		return nil, fault
	}
	return &transcoder{r: r, from: from}, nil
}

// transcoder turns a stream in some charset into UTF-8.
type transcoder struct {
	r       io.Reader
	from    charset
	sniffed bool
	in      []byte // read and not yet converted
	out     []byte // converted
	sent    int    // how much of out the caller has
	err     error
}

func (t *transcoder) Read(p []byte) (int, error) {
	if t.sent == len(t.out) && t.err == nil {
		t.fill()
	}
	n := copy(p, t.out[t.sent:])
	if t.sent += n; t.sent < len(t.out) {
		return n, nil
	}
	return n, t.err
}

// fill reads until there is text to hand out, or an error.
func (t *transcoder) fill() {
	if t.in == nil {
		t.in = make([]byte, 0, 2048)
	}
	t.out, t.sent = t.out[:0], 0
	for idle := 0; len(t.out) == 0 && t.err == nil; {
		var n int
		n, t.err = t.r.Read(t.in[len(t.in):cap(t.in)])
		t.in = t.in[:len(t.in)+n]
		if n == 0 && t.err == nil {
			if idle++; idle == 100 {
				t.err = io.ErrNoProgress
			}
		}
		if !t.sniffed && len(t.in) < 4 && t.err != io.EOF { //nolint:errorlint // only a bare io.EOF is a clean end
			continue
		}
		if fault := t.convert(); fault != nil {
			t.err = fault
		}
	}
}

func (t *transcoder) convert() (fault *Error) {
	rest := t.in
	if !t.sniffed {
		t.sniffed = true
		if t.from, rest, fault = sniffCharset(t.from, rest); fault != nil {
			return fault
		}
	}
	t.out, rest, fault = appendUTF8(t.out, t.from, rest)
	t.in = append(t.in[:0], rest...)
	if fault == nil && t.err == io.EOF && len(rest) > 0 { //nolint:errorlint // only a bare io.EOF is a clean end
		return charsetError(cutUTF16)
	}
	return fault
}

// convertWhole returns a complete text, which has no mark, as UTF-8.
func convertWhole(from charset, text []byte) ([]byte, *Error) {
	if from == charsetUTF8 {
		return text, nil
	}
	out, rest, fault := appendUTF8(make([]byte, 0, len(text)), from, text)
	if fault == nil && len(rest) > 0 {
		fault = charsetError(cutUTF16)
	}
	return out, fault
}

func convertString(from charset, text string) (string, *Error) {
	if from == charsetUTF8 {
		return text, nil
	}
	out, fault := convertWhole(from, []byte(text))
	return string(out), fault
}

// sniffCharset settles the charset by the first bytes of a text, and returns them without a mark.
func sniffCharset(declared charset, head []byte) (charset, []byte, *Error) {
	has := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	switch {
	case has(utf8Mark):
		return charsetUTF8, head[len(utf8Mark):], nil
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		return 0, nil, unsupportedCharset("utf-32")
	case has("\xff\xfe"):
		return charsetUTF16LE, head[2:], nil
	case has("\xfe\xff"):
		return charsetUTF16BE, head[2:], nil
	case declared != charsetUTF16 || len(head) < 2:
		return declared, head, nil
	// Senders disagree on the default order, but a first character in ASCII, as JSON has, shows it.
	case head[0] == 0:
		return charsetUTF16BE, head, nil
	case head[1] == 0:
		return charsetUTF16LE, head, nil
	}
	return 0, nil, charsetError("the byte order of the UTF-16 text is unclear; send a byte order mark, or name utf-16le or utf-16be")
}

// appendUTF8 converts the whole characters of src and returns the bytes that are left over.
func appendUTF8(dst []byte, from charset, src []byte) (out, rest []byte, fault *Error) {
	if from == charsetUTF8 {
		return append(dst, src...), nil, nil
	}
	table := from.table()
	if table == nil {
		return appendFromUTF16(dst, from, src)
	}
	for _, c := range src {
		r := table.DecodeByte(c)
		if r == utf8.RuneError {
			return dst, nil, charsetError(fmt.Sprintf("the byte 0x%02X is no character in %s", c, table))
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst, nil, nil
}

func appendFromUTF16(dst []byte, from charset, src []byte) (out, rest []byte, fault *Error) {
	var order binary.ByteOrder = binary.LittleEndian
	if from == charsetUTF16BE {
		order = binary.BigEndian
	}
	for len(src) >= 2 {
		r, size := rune(order.Uint16(src)), 2
		if utf16.IsSurrogate(r) {
			if len(src) < 4 {
				break
			}
			if r, size = utf16.DecodeRune(r, rune(order.Uint16(src[2:]))), 4; r == utf8.RuneError {
				return dst, nil, charsetError("the UTF-16 text holds half of a surrogate pair")
			}
		}
		dst, src = utf8.AppendRune(dst, r), src[size:]
	}
	return dst, src, nil
}

package jsontext

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func checkString(t *testing.T, s string) {
	t.Helper()
	got, valid := AppendString([]byte("kept"), s)
	if valid != utf8.ValidString(s) {
		t.Fatalf("AppendString(%q) reports valid = %v", s, valid)
	}
	if !valid {
		return
	}
	room := make([]byte, len(s)+StringSlack)
	read, written := CopyEscaped(&room[0], s)
	if wantRead, _ := copyTextPortable(&bytes.Clone(room)[0], s, stopAtNonASCII, escapesPerCopy); read != wantRead {
		t.Fatalf("CopyEscaped(%q) read %d bytes, the portable code %d", s, read, wantRead)
	}
	if inTwoSteps, _ := AppendEscaped(room[:written], s[read:]); string(got) != `kept"`+string(inTwoSteps)+`"` {
		t.Fatalf("CopyEscaped and AppendEscaped of %q = %s, want %s", s, inTwoSteps, got)
	}
	want, err := json.Marshal(s)
	require.NoError(t, err)
	if html := EscapeHTML(bytes.Clone(got), len("kept")); string(html) != "kept"+string(want) {
		t.Fatalf("AppendString(%q) with HTML escapes = %s, want %s", s, html, want)
	}
	if !strings.ContainsAny(s, "<>&\u2028\u2029") && string(got) != "kept"+string(want) {
		t.Fatalf("AppendString(%q) = %s, want %s", s, got, want)
	}
}

func TestEveryByteAtEveryPosition(t *testing.T) {
	eachCopier(t, func(t *testing.T) {
		for _, length := range []int{1, 7, 8, 9, 31, 32, 33, 65} {
			for position := range length {
				for c := range 256 {
					text := bytes.Repeat([]byte("x"), length)
					text[position] = byte(c)
					checkString(t, string(text))
				}
			}
		}
	})
}

func TestRandomStringsMatchEncodingJSON(t *testing.T) {
	pieces := []string{
		"a", " ", "!", "#", "plain words, more than one vector of them", `"`, `\`, "\n", "\x00", "\x1f", "\x7f",
		"é", "日本語", "😀", "<", ">", "&", "\u2028", "\u2029", "\u2027", "¨", "©", "\ufffd",
	}
	broken := []string{"\xff", "\xc3", "\xe2\x80", "\xed\xa0\x80", "\xc0\xaf", "\xf4\x90\x80\x80"}
	eachCopier(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 5000 {
			var s strings.Builder
			for range random.IntN(30) {
				if random.IntN(100) == 0 {
					s.WriteString(broken[random.IntN(len(broken))])
				}
				s.WriteString(pieces[random.IntN(len(pieces))])
			}
			checkString(t, s.String())
			// What follows a substring in memory is not part of it.
			checkString(t, s.String()[:random.IntN(s.Len()+1)])
		}
	})
}

func TestNothingIsWrittenPastTheCapacity(t *testing.T) {
	eachCopier(t, func(t *testing.T) {
		for _, unit := range []string{"a", `"`, "\x01", "é", "a\n"} {
			for count := range 70 {
				for capacity := range 160 {
					backing := bytes.Repeat([]byte{0xee}, capacity+64)
					AppendString(backing[:0:capacity], strings.Repeat(unit, count))
					if bytes.Count(backing[capacity:], []byte{0xee}) != 64 {
						t.Fatalf("%d of %q overran a capacity of %d", count, unit, capacity)
					}
				}
			}
		}
	})
}

func TestEscapeHTMLLeavesEarlierBytes(t *testing.T) {
	require.Equal(t, `<p>"\u003c"`, string(EscapeHTML([]byte(`<p>"<"`), 3)))
}

func FuzzAppendString(f *testing.F) {
	f.Add("plain")
	f.Add("a \"long\" text with é, <b> and \x01, longer than a vector\xff")
	f.Fuzz(checkString)
}

func TestValidUTF8OnEveryKindOfSequence(t *testing.T) {
	// Both ends of each range of bytes that UTF-8 treats alike.
	edges := []byte{0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2, 0xe0, 0xed, 0xf0, 0xf4, 0xff}
	for _, position := range []int{14, 29, 30, 31, 60, 61, 62, 63} {
		text := bytes.Repeat([]byte("x"), max(position+4, 64))
		for first := range 256 {
			for _, second := range edges {
				for _, third := range edges {
					for _, fourth := range []byte{'x', 0x80, 0xc2} {
						copy(text[position:], []byte{byte(first), second, third, fourth})
						if ValidUTF8(string(text)) != utf8.Valid(text) || ValidUTF8(string(text[:64])) != utf8.Valid(text[:64]) {
							t.Fatalf("wrong on % x at %d", text[position:position+4], position)
						}
					}
				}
			}
		}
	}
}

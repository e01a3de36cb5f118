package formats

import (
	"slices"
	"unicode"

	"golang.org/x/net/idna"
)

// validPunycode judges a lower-case "xn--" label. Package idna checks the
// encoding, hyphens, joiners and direction; RFC 5892 narrows the characters further.
func validPunycode(label string) bool {
	decoded, err := idna.Registration.ToUnicode(label)
	if err != nil {
		return false
	}
	runes := []rune(decoded)
	for i := range runes {
		if !permitted(runes, i) {
			return false
		}
	}
	return true
}

func permitted(label []rune, i int) bool {
	var before, after rune
	if i > 0 {
		before = label[i-1]
	}
	if i+1 < len(label) {
		after = label[i+1]
	}
	switch r := label[i]; {
	case r == 0x00B7: // middle dot
		return before == 'l' && after == 'l'
	case r == 0x0375: // Greek keraia
		return unicode.Is(unicode.Greek, after)
	case r == 0x05F3, r == 0x05F4: // Hebrew geresh and gershayim
		return unicode.Is(unicode.Hebrew, before)
	case r == 0x30FB: // katakana middle dot
		return slices.ContainsFunc(label, func(other rune) bool {
			return unicode.In(other, unicode.Hiragana, unicode.Katakana, unicode.Han)
		})
	case 0x0660 <= r && r <= 0x0669: // the two sets of Arabic-Indic digits do not mix
		return !slices.ContainsFunc(label, func(other rune) bool { return 0x06F0 <= other && other <= 0x06F9 })
	case r == '-', r == 0x200C, r == 0x200D, r == 0x06FD, r == 0x06FE, r == 0x0F0B, r == 0x3007:
		return true
	case r == 0x0640, r == 0x07FA, r == 0x302E, r == 0x302F, 0x3031 <= r && r <= 0x3035, r == 0x303B:
		return false
	default:
		return unicode.In(r, unicode.Letter, unicode.Mn, unicode.Mc, unicode.Nd)
	}
}

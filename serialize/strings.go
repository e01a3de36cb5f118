package serialize

import "github.com/lamina-http/lamina/internal/jsontext"

// writeStringThen writes s and the separator that follows it, under one check
// of the capacity.
func writeStringThen(b []byte, s string, separator byte) ([]byte, *fault) {
	if cap(b)-len(b) < len(s)+jsontext.StringSlack {
		b = grow(b, len(s)+jsontext.StringSlack)
	}
	*at[byte](end(b)) = '"'
	read, written := jsontext.CopyEscaped(at[byte](offset(end(b), 1)), s)
	b = b[:len(b)+1+written]
	if read == len(s) {
		*at[[2]byte](end(b)) = [2]byte{'"', separator}
		return b[:len(b)+2], nil
	}
	b, valid := jsontext.AppendEscaped(b, s[read:])
	if b = append(b, '"', separator); !valid {
		return b, invalidUTF8()
	}
	return b, nil
}

func writeString(b []byte, s string) ([]byte, *fault) {
	b, f := writeStringThen(b, s, ',')
	return b[:len(b)-1], f
}

// writeStrings writes the inside of an array of strings.
func writeStrings(b []byte, items []string) ([]byte, *fault) {
	var f *fault
	for i, s := range items {
		if b, f = writeStringThen(b, s, ','); f != nil {
			return b, f.inItem(i)
		}
	}
	return withoutLastComma(b, len(items)), nil
}

// withoutLastComma ends a list of count elements that each wrote a comma after them.
func withoutLastComma(b []byte, count int) []byte {
	if count == 0 {
		return b
	}
	return b[:len(b)-1]
}

// writeKey writes a member's name, after a comma unless it is the first.
func writeKey(b []byte, name string) ([]byte, *fault) {
	if b[len(b)-1] != '{' {
		b = append(b, ',')
	}
	b, f := writeStringThen(b, name, ':')
	if f != nil {
		return b, invalidKey()
	}
	return b, nil
}

// writeQuotedString writes a string's JSON as the inside of another string.
func writeQuotedString(b []byte, p address, _ int) ([]byte, *fault) {
	start := len(b)
	b, f := writeString(b, *at[string](p))
	if f != nil {
		return b, f
	}
	once := len(b)
	b, _ = jsontext.AppendEscaped(b, viewString(b[start:once]))
	return append(b[:start], b[once:]...), nil
}

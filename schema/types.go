package schema

import "strings"

// Types is the set that the "type" keyword allows. Zero means that the keyword
// is absent, which allows everything.
type Types uint8

// The members of [Types]. The bit of a [Kind] k is 1<<k.
const (
	TypeNull Types = 1 << iota
	TypeBoolean
	TypeNumber
	TypeString
	TypeArray
	TypeObject
	TypeInteger // numbers with no fraction, 1.0 included
)

var typeNames = [...]string{"null", "boolean", "number", "string", "array", "object", "integer"}

// Allows reports whether some value of that kind fits; an integer is a number.
func (t Types) Allows(kind Kind) bool {
	return t == 0 || t&(1<<kind) != 0 || kind == KindNumber && t&TypeInteger != 0
}

// IntegerOnly reports whether numbers are allowed only when they are whole.
func (t Types) IntegerOnly() bool { return t&(TypeInteger|TypeNumber) == TypeInteger }

// String lists the types, as in "string or null".
func (t Types) String() string {
	if t == 0 {
		return "any"
	}
	return strings.Join(t.names(), " or ")
}

func (t Types) names() []string {
	var names []string
	for i := range typeNames {
		bit := (i + 1) % len(typeNames) // null reads best last
		if t&(1<<bit) != 0 {
			names = append(names, typeNames[bit])
		}
	}
	return names
}

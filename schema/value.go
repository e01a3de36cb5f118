package schema

import (
	"math"
	"slices"
	"strconv"

	"github.com/lamina-http/lamina/internal/decimal"
)

// Kind is one of the six kinds of JSON value.
type Kind uint8

// The kinds of [Value].
const (
	KindNull Kind = iota
	KindBool
	KindNumber
	KindString
	KindArray
	KindObject
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	if k > KindObject {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return typeNames[k]
}

// Member is one name and value of an object.
type Member struct {
	Name  string
	Value Value
}

// Bool returns true or false as JSON.
func Bool(b bool) Value {
	if b {
		return Value{word: pack(KindBool, 1)}
	}
	return Value{word: pack(KindBool, 0)}
}

// Int returns n as a JSON number.
func Int(n int64) Value { return Number(strconv.FormatInt(n, 10)) }

// Float returns the shortest JSON number that reads back as f. JSON has no NaN
// or infinity: validating or encoding one fails.
func Float(f float64) Value {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return Number(strconv.FormatFloat(f, 'e', -1, 64))
	}
	return Number(strconv.FormatFloat(f, 'f', -1, 64))
}

// Kind returns the kind of v.
func (v Value) Kind() Kind { return Kind(v.word) }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.Kind() == KindNull }

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.word == pack(KindBool, 1) }

// Int64 returns the value of a whole number that fits, however it is written.
func (v Value) Int64() (int64, bool) {
	if v.Kind() != KindNumber || !decimal.Valid(v.Text()) {
		return 0, false
	}
	return decimal.Int64(v.Text())
}

// Float64 returns the float nearest to a number that is within range.
func (v Value) Float64() (float64, bool) {
	if v.Kind() != KindNumber || !decimal.Valid(v.Text()) {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Text(), 64)
	if err != nil {
		return 0, false
	}
	return f, true
}

// Len returns the number of items or members, and 0 for any other kind.
func (v Value) Len() int {
	if v.Kind() < KindArray {
		return 0
	}
	return v.length()
}

// Get returns the member called name, and whether v is an object that has it.
// It searches the members one by one.
func (v Value) Get(name string) (Value, bool) {
	if i := v.indexOf(name); i >= 0 {
		return v.Members()[i].Value, true
	}
	return Value{}, false
}

// With returns a copy of the object v in which name has the given value: in its
// old place, or else last. Any other kind of v counts as an empty object.
func (v Value) With(name string, value Value) Value {
	members := append(make([]Member, 0, len(v.Members())+1), v.Members()...)
	if i := v.indexOf(name); i >= 0 {
		members[i].Value = value
		return Object(members...)
	}
	return Object(append(members, Member{name, value})...)
}

// Without returns a copy of the object v that lacks name, or v if it has no such member.
func (v Value) Without(name string) Value {
	i := v.indexOf(name)
	if i < 0 {
		return v
	}
	return Object(slices.Concat(v.Members()[:i], v.Members()[i+1:])...)
}

func (v Value) indexOf(name string) int {
	members := v.Members()
	for i := range members {
		if members[i].Name == name {
			return i
		}
	}
	return -1
}

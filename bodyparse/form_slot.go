package bodyparse

import (
	"encoding"
	"encoding/json"
	"reflect"

	"github.com/lamina-http/lamina/internal/fields"
	"github.com/lamina-http/lamina/schema"
)

// formSlot is a place in the decoded value, as both the schema and the Go type see it. The type
// matters where a schema given with [WithSchema] is silent, and it alone knows a [File].
type formSlot struct {
	shape *shape
	goal  *formGoal
}

// formStep leads from a slot to one of its members or items.
type formStep struct {
	name   string
	index  int
	isItem bool
}

func (s formSlot) member(name string) formSlot {
	child := formSlot{shape: s.shape.child(formStep{name: name})}
	if s.goal != nil {
		if child.goal = s.goal.fields[name]; child.goal == nil {
			child.goal = s.goal.others
		}
	}
	return child
}

func (s formSlot) item(index int) formSlot {
	child := formSlot{shape: s.shape.child(formStep{index: index, isItem: true})}
	if s.goal != nil {
		child.goal = s.goal.items
	}
	return child
}

// types returns the kinds of value that fit the slot.
func (s formSlot) types() schema.Types {
	types := formAnyTypes
	if s.shape != nil {
		types &= s.shape.types
	}
	if s.goal != nil {
		types &= s.goal.types
	}
	return types
}

// declares reports whether the slot has a member of exactly that name.
func (s formSlot) declares(name string) bool {
	return s.goal != nil && s.goal.fields[name] != nil ||
		s.shape.anyNode(func(node *shape) bool { return node.properties[name] != nil })
}

func (s formSlot) holds(special formSpecial) bool { return s.goal != nil && s.goal.special == special }

// formSpecial marks the places that treat an uploaded file in a way of their own.
type formSpecial uint8

const (
	formFileField    formSpecial = iota + 1 // a File
	formBytesField                          // a []byte
	formUnknownField                        // no field of the struct has this name
)

// formGoal is what a Go type can hold. A nil one holds anything.
type formGoal struct {
	types   schema.Types
	special formSpecial
	fields  map[string]*formGoal
	others  *formGoal
	items   *formGoal
}

// formGoals remembers the goal of each type, so that recursive types end.
type formGoals map[reflect.Type]*formGoal

func (known formGoals) of(t reflect.Type) *formGoal {
	if goal := known[t]; goal != nil {
		return goal
	}
	goal := &formGoal{types: formAnyTypes}
	known[t] = goal
	var nullable schema.Types
	for t.Kind() == reflect.Pointer || isOptionalType(t) {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		} else {
			t = t.Field(0).Type
		}
		if nullable = schema.TypeNull; t.Kind() == reflect.Pointer && t.Name() != "" {
			return goal // a named pointer type may lead back to itself
		}
	}
	known.describe(goal, t)
	goal.types |= nullable
	return goal
}

func isOptionalType(t reflect.Type) bool {
	_, ok := fields.Optional(t)
	return ok
}

func (known formGoals) describe(goal *formGoal, t reflect.Type) {
	switch methods := reflect.PointerTo(t); {
	case t == reflect.TypeFor[File]():
		goal.types, goal.special = schema.TypeString, formFileField
	case t == reflect.TypeFor[json.Number]():
		goal.types = schema.TypeNumber
	case methods.Implements(reflect.TypeFor[json.Unmarshaler]()), t.Kind() == reflect.Interface:
	case methods.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()), t.Kind() == reflect.String:
		goal.types = schema.TypeString
	case t.Kind() == reflect.Bool:
		goal.types = schema.TypeBoolean
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		goal.types, goal.special = schema.TypeString, formBytesField
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		goal.types, goal.items = schema.TypeArray, known.of(t.Elem())
	case t.Kind() == reflect.Map:
		goal.types, goal.others = schema.TypeObject, known.of(t.Elem())
	case t.Kind() == reflect.Struct:
		goal.types, goal.fields = schema.TypeObject, map[string]*formGoal{}
		goal.others = &formGoal{types: formAnyTypes, special: formUnknownField}
		goal.others.others, goal.others.items = goal.others, goal.others
		for _, f := range fields.Of(t) {
			if f.Quoted {
				goal.fields[f.Name] = &formGoal{types: schema.TypeString | schema.TypeNull}
			} else {
				goal.fields[f.Name] = known.of(f.Type)
			}
		}
	default:
		goal.types = schema.TypeNumber
	}
}

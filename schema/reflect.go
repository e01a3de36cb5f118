package schema

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/lamina-http/lamina/internal/fields"
)

// Provider is a type that gives its own schema, usually beside its own marshaler.
type Provider interface {
	// JSONSchema returns a document as [Parse] reads it. It is called on a zero value.
	JSONSchema() string
}

// For returns the schema of the JSON that stands for a T.
//
// Members are named as encoding/json names them. These tags set the keyword of
// the same name:
//
//	strings   minLength maxLength pattern format
//	numbers   minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
//	arrays    minItems maxItems uniqueItems
//	objects   minProperties maxProperties
//	any       enum default title description deprecated readOnly writeOnly required
//
// A member is required unless it is a pointer, an [Optional], omitempty, omitzero
// or read-only, has a default, or is promoted through an embedded pointer; the
// required tag overrides that. Pointers and Optionals may be null. A struct
// refuses unknown members if it has the field
//
//	_ struct{} `additionalProperties:"false"`
//
// A type that JSON cannot hold, or a tag that does not fit its field, is an
// error that names the type and the field.
func For[T any](opts ...Option) (*Schema, error) { return ForType(reflect.TypeFor[T](), opts...) }

// ForType is [For] for a type that is known only at run time.
func ForType(t reflect.Type, opts ...Option) (*Schema, error) {
	if t == nil {
		return nil, errors.New("schema: the type is nil")
	}
	r := reflector{config: newConfig(opts), shared: map[reflect.Type]*Schema{}}
	s, err := r.use(t, false, nil)
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	return s, nil
}

type reflector struct {
	config *config
	// shared holds the nodes that every use of a type points to, and so must not
	// take a field's tags. They are entered before they are filled, for recursion.
	shared map[reflect.Type]*Schema
}

// use returns the schema for one use of t, with the tags of that use.
func (r *reflector) use(t reflect.Type, quoted bool, tags []tag) (*Schema, error) {
	t, nullable, err := unwrap(t)
	if err != nil {
		return nil, err
	}
	base, err := r.describe(t)
	if err != nil {
		return nil, err
	}
	if quoted && !hasMarshaler(t) {
		base = &Schema{Types: TypeString}
	}
	shared := base == r.shared[t]
	if shared && !nullable && len(tags) == 0 {
		return base, nil
	}
	inner := &Schema{Ref: base}
	if !shared {
		inner = base.clone()
	}
	outer := inner
	if shared && nullable {
		outer = &Schema{}
	}
	target := tagTarget{base: base, rules: inner, notes: outer, goType: t, nullable: nullable}
	if err := r.applyTags(target, tags); err != nil {
		return nil, err
	}
	switch {
	case outer != inner && inner.Keywords() == KeywordRef && inner.Format == "":
		outer.AnyOf = []*Schema{base, {Types: TypeNull}}
	case outer != inner:
		outer.AnyOf = []*Schema{inner, {Types: TypeNull}}
	case nullable:
		outer.allowNull()
	}
	return outer, nil
}

func (s *Schema) allowNull() {
	if s.Types != 0 {
		s.Types |= TypeNull
	}
	if s.Enum != nil && s.Validate(Value{}) != nil {
		s.Enum = append(s.Enum, Value{})
	}
}

// unwrap removes the pointers and Optionals around a type.
func unwrap(t reflect.Type) (_ reflect.Type, nullable bool, err error) {
	for seen := map[reflect.Type]bool{}; !seen[t]; nullable = true {
		seen[t] = true
		if optional, ok := fields.Optional(t); ok {
			t = optional.Elem
		} else if t.Kind() == reflect.Pointer {
			t = t.Elem()
		} else {
			return t, nullable, nil
		}
	}
	return nil, false, fmt.Errorf("%s points only to itself", t)
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func hasJSONMarshaler(t reflect.Type) bool {
	return implements[json.Marshaler](t) || implements[json.Unmarshaler](t)
}

func hasTextMarshaler(t reflect.Type) bool {
	return implements[encoding.TextMarshaler](t) || implements[encoding.TextUnmarshaler](t)
}

func hasMarshaler(t reflect.Type) bool { return hasJSONMarshaler(t) || hasTextMarshaler(t) }

// describe returns the schema of a type that is no pointer and no Optional.
func (r *reflector) describe(t reflect.Type) (*Schema, error) {
	if s := r.shared[t]; s != nil {
		return s, nil
	}
	switch {
	case t == reflect.TypeFor[time.Time]():
		s := &Schema{Types: TypeString}
		return s, r.config.setFormat(s, "date-time", false)
	case t == reflect.TypeFor[json.Number]():
		return &Schema{Types: TypeNumber}, nil
	case implements[Provider](t):
		return r.provided(t)
	case !hasJSONMarshaler(t) && implements[encoding.TextMarshaler](t) && implements[encoding.TextUnmarshaler](t):
		return &Schema{Types: TypeString}, nil
	case hasMarshaler(t):
		return &Schema{}, nil
	}
	switch t.Kind() {
	case reflect.Interface:
		return &Schema{}, nil
	case reflect.Bool:
		return &Schema{Types: TypeBoolean}, nil
	case reflect.String:
		return &Schema{Types: TypeString}, nil
	case reflect.Float32, reflect.Float64:
		return &Schema{Types: TypeNumber}, nil
	case reflect.Slice, reflect.Array:
		return r.describeList(t)
	case reflect.Map:
		return r.describeMap(t)
	case reflect.Struct:
		return r.describeStruct(t)
	}
	if isInteger(t) {
		return describeInteger(t), nil
	}
	return nil, fmt.Errorf("JSON cannot hold a %s", t)
}

func isInteger(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr }

// describeInteger states the range of the narrow types. The 64-bit bounds would
// be noise in a document, and a decoder refuses what does not fit anyway.
func describeInteger(t reflect.Type) *Schema {
	s := &Schema{Types: TypeInteger}
	switch t.Kind() {
	case reflect.Int8, reflect.Int16, reflect.Int32:
		limit := int64(1) << (t.Bits() - 1)
		s.Minimum, s.Maximum = strconv.FormatInt(-limit, 10), strconv.FormatInt(limit-1, 10)
	case reflect.Uint8, reflect.Uint16, reflect.Uint32:
		s.Minimum, s.Maximum = "0", strconv.FormatInt(int64(1)<<t.Bits()-1, 10)
	case reflect.Uint, reflect.Uint64, reflect.Uintptr:
		s.Minimum = "0"
	}
	return s
}

func (r *reflector) provided(t reflect.Type) (s *Schema, err error) {
	defer func() {
		// A method promoted from an embedded pointer meets nil in a zero value.
		if cause := recover(); cause != nil {
			s, err = nil, fmt.Errorf("%s.JSONSchema panicked on a zero value: %v", t, cause)
		}
	}()
	s, err = parseDocument(reflect.New(t).Interface().(Provider).JSONSchema(), r.config)
	if err != nil {
		return nil, fmt.Errorf("%s.JSONSchema: %w", t, err)
	}
	s.Name, r.shared[t] = typeName(t), s
	return s, nil
}

// newContainer makes the node of a type that could contain itself.
func (r *reflector) newContainer(t reflect.Type, types Types) *Schema {
	s := &Schema{Name: typeName(t), Types: types}
	if s.Name != "" || t.Kind() == reflect.Struct {
		r.shared[t] = s
	}
	return s
}

func (r *reflector) describeList(t reflect.Type) (s *Schema, err error) {
	item := t.Elem()
	if t.Kind() == reflect.Slice && item.Kind() == reflect.Uint8 &&
		!implements[json.Marshaler](item) && !implements[encoding.TextMarshaler](item) {
		return &Schema{Types: TypeString, Annotations: []Member{{"contentEncoding", String("base64")}}}, nil
	}
	s = r.newContainer(t, TypeArray)
	if t.Kind() == reflect.Array {
		s.MinItems, s.MaxItems = t.Len(), new(t.Len())
	}
	s.Items, err = r.use(item, false, nil)
	return s, err
}

func (r *reflector) describeMap(t reflect.Type) (s *Schema, err error) {
	key := t.Key()
	if key.Kind() != reflect.String && !isInteger(key) && !hasTextMarshaler(key) &&
		!key.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return nil, fmt.Errorf("JSON cannot hold a %s: keys must be strings, integers or text marshalers", t)
	}
	s = r.newContainer(t, TypeObject)
	s.AdditionalProperties, err = r.use(t.Elem(), false, nil)
	return s, err
}

func (r *reflector) describeStruct(t reflect.Type) (*Schema, error) {
	s := r.newContainer(t, TypeObject)
	for declared := range t.Fields() {
		if declared.Name != "_" {
			continue
		}
		if err := r.applyStructTags(s, t, declared.Tag); err != nil {
			return nil, fmt.Errorf("%s._: %w", t, err)
		}
	}
	for _, field := range fields.Of(t) {
		if err := r.addField(s, field); err != nil {
			return nil, fmt.Errorf("%s.%s: %w", t, field.GoName, err)
		}
	}
	s.indexProperties()
	return s, nil
}

func (r *reflector) addField(object *Schema, field fields.Field) error {
	tags, err := parseTags(field.Tag)
	if err != nil {
		return err
	}
	_, optional := fields.Optional(field.Type)
	required := !optional && field.Type.Kind() != reflect.Pointer && !field.OmitEmpty && !field.OmitZero && field.Through == nil
	tags, override, err := takeFlag(tags, "required")
	if err != nil {
		return err
	}
	s, err := r.use(field.Type, field.Quoted, tags)
	if err != nil {
		return err
	}
	object.Properties = append(object.Properties, Property{field.Name, s})
	if override.Or(required && s.Default == nil && !s.ReadOnly) {
		object.Required = append(object.Required, field.Name)
	}
	return nil
}

// typeName returns a type's name without package paths: Page[model.User] gives Page_User.
func typeName(t reflect.Type) string {
	name := strings.ReplaceAll(t.Name(), "[]", "List,")
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("[]*,;{}() ", r) })
	for i, word := range words {
		words[i], _, _ = strings.Cut(word[strings.LastIndexByte(word, '.')+1:], "·") // a local type's number follows
	}
	return strings.Join(words, "_")
}

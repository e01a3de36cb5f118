package bind

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/internal/urlencoded"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/web"
)

// A group is the fields that come from one textual part of the request. They are
// decoded as a form into a struct made for the purpose, so that text obeys the
// very rules of a body. Plain strings and integers take a short cut, which
// leaves anything unusual, and every error, to that decoder.
type group struct {
	kind    groupKind
	names   []string
	fields  []reflect.StructField
	form    reflect.Type
	decoder *bodyparse.TypeDecoder
	plain   bool
	custom  bool // under a user's schema, which may speak of any name
}

type groupKind int

const (
	groupPath groupKind = iota
	groupQuery
	groupHeader
	groupCookie
	groupCount
)

type groupTraits struct {
	tag      string
	location Location
}

var groupKinds = [groupCount]groupTraits{
	{"path", LocationPath}, {"query", LocationQuery}, {"header", LocationHeader}, {"cookie", LocationCookie},
}

func compileGroup(c *Compiler, kind groupKind, fields []reflect.StructField, s *schema.Schema) (g *group, err error) {
	g = &group{kind: kind, fields: fields, plain: s == nil && kind <= groupQuery, custom: s != nil}
	tag := groupKinds[kind].tag
	var formFields []reflect.StructField
	for _, field := range fields {
		name := field.Tag.Get(tag)
		if kind == groupHeader {
			name = strings.ToLower(name)
		}
		if slices.Contains(g.names, name) || strings.ContainsAny(name, `,"\ `) {
			return nil, fmt.Errorf("field %s: the name %q is used twice or is not a plain name", field.Name, name)
		}
		g.names = append(g.names, name)
		formFields = append(formFields, renamed(field, name))
		g.plain = g.plain && !hasRules(field.Tag, tag) && field.Tag.Get("required") == "" && !strings.Contains(name, "[") &&
			slices.Contains([]reflect.Type{reflect.TypeFor[string](), reflect.TypeFor[int](), reflect.TypeFor[int64]()}, field.Type)
	}
	g.form = reflect.StructOf(formFields)
	var options []bodyparse.Option
	if kind != groupQuery {
		options = append(options, bodyparse.WithLiteralNames())
	}
	if s != nil && kind != groupQuery {
		if err = g.adopt(s); err != nil {
			return nil, err
		}
	}
	g.decoder, err = c.decoder(g.form, s, options...)
	return g, withoutType(err, g.form)
}

// adopt adds the names that a user's schema declares. Header names are read in
// lower case, so a schema that spells one otherwise would never check it.
func (g *group) adopt(s *schema.Schema) error {
	for node := range s.Walk() {
		names := slices.Clone(node.Required)
		for _, property := range node.Properties {
			names = append(names, property.Name)
		}
		for _, name := range names {
			if g.kind == groupHeader && name != strings.ToLower(name) {
				return fmt.Errorf("the schema names the header %q; write it in lower case", name)
			}
			if !slices.Contains(g.names, name) {
				g.names = append(g.names, name)
			}
		}
	}
	return nil
}

func (g *group) schema() *schema.Schema {
	if g == nil {
		return nil
	}
	return g.decoder.Schema()
}

// groupTarget holds one binding's pointers for a group.
type groupTarget struct {
	pointers []any // *string, *int or *int64, if the group is plain
	fields   []reflect.Value
	form     reflect.Value
}

func (g *group) target(root reflect.Value) groupTarget {
	t := groupTarget{form: reflect.New(g.form)}
	for _, field := range g.fields {
		value := root.FieldByIndex(field.Index)
		t.fields, t.pointers = append(t.fields, value), append(t.pointers, value.Addr().Interface())
	}
	return t
}

func (g *group) fill(x *web.Exchange, t *groupTarget) (err error) {
	if g.plain && g.fillPlain(x, t.pointers) {
		return nil
	}
	if g.kind == groupQuery {
		err = g.decoder.DecodeQuery(x.RawQuery(), t.form.Interface())
	} else {
		err = g.decoder.DecodePairs(g.pairs(x), t.form.Interface())
	}
	form := t.form.Elem()
	for i, field := range t.fields {
		field.Set(form.Field(i))
	}
	form.SetZero()
	return Explain(groupKinds[g.kind].location, err)
}

func (g *group) fillPlain(x *web.Exchange, pointers []any) bool {
	if g.kind == groupPath {
		for i, name := range g.names {
			if text := x.Param(name); text != "" && !setPlain(pointers[i], text) {
				return false
			}
		}
		return true
	}
	for name, text := range urlencoded.Pairs(x.RawQuery()) {
		if strings.Contains(name, "[") || !utf8.ValidString(name) || !utf8.ValidString(text) {
			return false
		}
		if i := slices.Index(g.names, name); i >= 0 && !setPlain(pointers[i], text) {
			return false
		}
	}
	return true
}

func setPlain(pointer any, text string) bool {
	if s, ok := pointer.(*string); ok {
		*s = text
		return true
	}
	if text == "" || text[0] < '1' || text[0] > '9' {
		return false
	}
	var err error
	switch n := pointer.(type) {
	case *int:
		*n, err = strconv.Atoi(text)
	case *int64:
		*n, err = strconv.ParseInt(text, 10, 64)
	}
	return err == nil
}

func (g *group) pairs(x *web.Exchange) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		if g.kind == groupHeader && g.custom {
			headers := x.Headers()
			for _, name := range slices.Sorted(maps.Keys(headers)) {
				if !yieldAll(yield, strings.ToLower(name), headers[name]) {
					return
				}
			}
			return
		}
		for _, name := range g.names {
			if !yieldAll(yield, name, g.values(x, name)) {
				return
			}
		}
	}
}

func (g *group) values(x *web.Exchange, name string) []string {
	switch g.kind {
	case groupHeader:
		return x.HeaderValues(name)
	case groupCookie:
		if value, found := x.Cookie(name); found {
			return []string{value}
		}
	default:
		if value := x.Param(name); value != "" {
			return []string{value}
		}
	}
	return nil
}

func yieldAll(yield func(name, value string) bool, name string, values []string) bool {
	for _, value := range values {
		if !yield(name, value) {
			return false
		}
	}
	return true
}

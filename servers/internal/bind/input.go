package bind

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lamina-http/lamina/schema"
)

// Schemas replace the schemas that an input's type and tags would give.
type Schemas struct {
	Path, Query, Header, Body *schema.Schema
}

// Input is the plan for filling an In: a struct whose fields are tagged path,
// query, header or cookie, beside an optional field named Body.
type Input[In any] struct {
	groups    [groupCount]*group // nil where nothing is read
	body      *Body
	bodyIndex []int // nil if the body is only checked
	idle      bool
	bindings  sync.Pool
}

// For returns the plan for In.
func For[In any](c *Compiler, schemas Schemas) (*Input[In], error) {
	t := reflect.TypeFor[In]()
	compile := func() (*Input[In], error) {
		in := new(Input[In])
		if err := in.compile(c, t, schemas); err != nil {
			return nil, fmt.Errorf("input %s: %w", t, err)
		}
		return in, nil
	}
	if schemas != (Schemas{}) {
		return compile()
	}
	return cached(&c.inputs, t, compile)
}

func (in *Input[In]) compile(c *Compiler, t reflect.Type, schemas Schemas) error {
	tagged, bodyField, err := sortFields(t)
	if err != nil {
		return err
	}
	for kind, s := range [groupCount]*schema.Schema{groupPath: schemas.Path, groupQuery: schemas.Query, groupHeader: schemas.Header} {
		if len(tagged[kind]) > 0 || s != nil {
			if in.groups[kind], err = compileGroup(c, groupKind(kind), tagged[kind], s); err != nil {
				return fmt.Errorf("%s fields: %w", groupKinds[kind].tag, err)
			}
		}
	}
	switch {
	case bodyField != nil:
		in.bodyIndex = bodyField.Index
		in.body, err = compileBodyField(c, *bodyField, schemas.Body)
	case schemas.Body != nil:
		in.body, err = c.Body(reflect.TypeFor[schema.Value](), schemas.Body)
	}
	if err != nil {
		return fmt.Errorf("body: %w", err)
	}
	in.idle = in.body == nil && in.groups == [groupCount]*group{}
	in.bindings.New = func() any { return newBinding(in) }
	return nil
}

func sortFields(t reflect.Type) (tagged [groupCount][]reflect.StructField, body *reflect.StructField, err error) {
	if t.Kind() != reflect.Struct {
		return tagged, nil, fmt.Errorf("it must be a struct; to read a body of this type use struct{ Body %s }", t)
	}
	var claimed [][]int
	for _, field := range reflect.VisibleFields(t) {
		if slices.ContainsFunc(claimed, func(outer []int) bool {
			return len(field.Index) > len(outer) && slices.Equal(field.Index[:len(outer)], outer)
		}) {
			continue
		}
		kind := slices.IndexFunc(groupKinds[:], func(k groupTraits) bool { return field.Tag.Get(k.tag) != "" })
		switch {
		case kind >= 0 && !field.IsExported():
			return tagged, nil, fmt.Errorf("field %s cannot be filled; export it", field.Name)
		case kind >= 0:
			tagged[kind] = append(tagged[kind], field)
		case field.Name == "Body":
			body = &field
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			continue
		case field.IsExported() || field.Anonymous:
			return tagged, nil, fmt.Errorf("field %s would never be filled; tag it path, query, header or cookie, "+
				"move it into a field named Body, or embed it without a pointer", field.Name)
		}
		claimed = append(claimed, field.Index)
	}
	return tagged, body, nil
}

// compileBodyField honours rules in the tags of the field itself, such as maxItems.
func compileBodyField(c *Compiler, field reflect.StructField, s *schema.Schema) (*Body, error) {
	if s == nil && hasRules(field.Tag, "json") {
		holder, err := schema.ForType(reflect.StructOf([]reflect.StructField{{Name: "Body", Type: field.Type, Tag: `json:"body" ` + field.Tag}}))
		if err != nil {
			return nil, err
		}
		s = holder.Property("body")
	}
	shared, err := c.Body(field.Type, s)
	if err != nil {
		return nil, err
	}
	body := *shared
	body.optional = cmp.Or(field.Tag.Get("required"), fmt.Sprint(!body.optional)) == "false"
	return &body, nil
}

// hasRules reports whether a tag has a key that may constrain its field.
func hasRules(tag reflect.StructTag, harmless string) bool {
	for rest := strings.TrimSpace(string(tag)); rest != ""; {
		key, quoted, _ := strings.Cut(rest, ":")
		value, err := strconv.QuotedPrefix(quoted)
		if err != nil || key != harmless && key != "description" && key != "required" {
			return true
		}
		rest = strings.TrimSpace(quoted[len(value):])
	}
	return false
}

// CheckParams reports a path tag that is not among the pattern's parameters.
func (in *Input[In]) CheckParams(names []string) error {
	if g := in.groups[groupPath]; g != nil {
		for _, name := range g.names {
			if !slices.Contains(names, name) {
				return fmt.Errorf("input %s reads the path parameter %q, but the pattern has only %q; add :%s to the pattern or mend the tag",
					reflect.TypeFor[In](), name, names, name)
			}
		}
	}
	return nil
}

// Description is what an input reads, for documentation. Each schema describes
// an object with a property for each parameter, and is nil if there is none.
type Description struct {
	Path, Query, Header, Cookie *schema.Schema
	// Body is nil if no body is read.
	Body *Body
}

// Describe returns what the input reads.
func (in *Input[In]) Describe() Description {
	return Description{in.groups[groupPath].schema(), in.groups[groupQuery].schema(),
		in.groups[groupHeader].schema(), in.groups[groupCookie].schema(), in.body}
}

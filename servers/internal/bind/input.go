package bind

import (
	"fmt"
	"reflect"
	"slices"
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
	fields, err := sortFields(t)
	if err != nil {
		return err
	}
	tagged, bodyField := fields.tagged, fields.body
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

// compileBodyField honours rules in the tags of the field itself, such as maxItems.
func compileBodyField(c *Compiler, field reflect.StructField, s *schema.Schema) (*Body, error) {
	if s == nil && hasRules(field.Tag, "json") {
		holderType := reflect.StructOf([]reflect.StructField{renamed(field, "body")})
		holder, err := schema.ForType(holderType)
		if err != nil {
			return nil, withoutType(err, holderType)
		}
		s = holder.Property("body")
	}
	shared, err := c.Body(field.Type, s)
	if err != nil {
		return nil, err
	}
	body := *shared
	if required := field.Tag.Get("required"); required != "" {
		if body.optional = required == "false"; !body.optional && required != "true" {
			return nil, fmt.Errorf(`the tag required is %q; write "true" or "false"`, required)
		}
	}
	return &body, nil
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

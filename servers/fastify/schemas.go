package fastify

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/schema"
)

type sharedSchema struct{ id, document string }

// AddSchema shares a JSON Schema document with the route schemas of this scope,
// which name it by its "$id", as in {"$ref": "user#"}.
func (a *App) AddSchema(document string) {
	if !a.open("AddSchema", true) {
		return
	}
	value, err := schema.ParseValue([]byte(document))
	if err != nil {
		a.mistake("the shared schema is not JSON: %w", err)
		return
	}
	id, _ := value.Get("$id")
	if id.Kind() != schema.KindString {
		a.mistake(`the shared schema has no "$id"; give it one, for "$ref" to name`)
		return
	}
	for scope := a; scope != nil; scope = scope.parent {
		if slices.ContainsFunc(scope.documents, func(s sharedSchema) bool { return s.id == id.Text() }) {
			a.mistake(`this scope already has a schema with the "$id" %s; rename or remove one`, id)
			return
		}
	}
	a.documents = append(a.documents, sharedSchema{id.Text(), document})
}

// library parses route schemas against the shared ones of a scope.
type library struct {
	options []schema.Option
	parsed  map[string]*schema.Schema
	typed   map[reflect.Type]*schema.Schema
}

func newLibrary(options []schema.Option) *library {
	return &library{options, map[string]*schema.Schema{}, map[reflect.Type]*schema.Schema{}}
}

func (l *library) with(documents []sharedSchema) *library {
	if len(documents) == 0 {
		return l
	}
	options := slices.Clip(l.options)
	for _, s := range documents {
		options = append(options, schema.WithDocument("", []byte(s.document)))
	}
	return newLibrary(options)
}

// parse returns nil for a document that was not given.
func (l *library) parse(part string, document *string) (*schema.Schema, error) {
	if document == nil {
		return nil, nil
	}
	if known := l.parsed[*document]; known != nil {
		return known, nil
	}
	s, err := schema.Parse([]byte(*document), l.options...)
	if err != nil && strings.HasSuffix(err.Error(), "WithDocument") {
		err = fmt.Errorf("%w, or here with AddSchema in this scope or one around it", err)
	}
	if err != nil {
		return nil, fmt.Errorf("the %s schema: %w", part, err)
	}
	l.parsed[*document] = s
	return s, nil
}

func (l *library) forType(t reflect.Type) (s *schema.Schema, err error) {
	if s = l.typed[t]; s == nil {
		s, err = schema.ForType(t)
		l.typed[t] = s
	}
	return s, err
}

// lowerNames puts the names of a headers schema in the case that headers are read in.
func lowerNames(document string) string {
	root, err := schema.ParseValue([]byte(document))
	if err != nil {
		return document // for the parser to report
	}
	if properties, _ := root.Get("properties"); properties.Kind() == schema.KindObject {
		members := slices.Clone(properties.Members())
		for i := range members {
			members[i].Name = strings.ToLower(members[i].Name)
		}
		root = root.With("properties", schema.Object(members...))
	}
	if required, _ := root.Get("required"); required.Kind() == schema.KindArray {
		names := slices.Clone(required.Items())
		for i, name := range names {
			if name.Kind() == schema.KindString {
				names[i] = schema.String(strings.ToLower(name.Text()))
			}
		}
		root = root.With("required", schema.Array(names...))
	}
	return root.String()
}

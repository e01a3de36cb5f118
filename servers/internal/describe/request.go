package describe

import (
	"slices"
	"strings"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/openapi"
)

func parameters(input bind.Description, path string) []openapi.Parameter {
	inPath := slices.DeleteFunc(properties(openapi.InPath, input.Path), func(p openapi.Parameter) bool {
		return !strings.Contains(path, "{"+p.Name+"}")
	})
	return slices.Concat(inPath, properties(openapi.InQuery, input.Query),
		properties(openapi.InHeader, input.Header), properties(openapi.InCookie, input.Cookie))
}

// nameWildcard renames the parameter "*", which tools take for an operator of
// URI templates. Names in a path are not sent, so clients lose nothing.
func nameWildcard(op *openapi.Operation) {
	name := "wildcard"
	for strings.Contains(op.Path, "{"+name+"}") {
		name += "_"
	}
	op.Path = strings.Replace(op.Path, "{*}", "{"+name+"}", 1)
	for i, p := range op.Parameters {
		if p.In == openapi.InPath && p.Name == "*" {
			op.Parameters[i].Name = name
		}
	}
}

// properties returns a parameter for each property that an object's schema names.
func properties(in openapi.Location, object *schema.Schema) (list []openapi.Parameter) {
	named := func(name string) *openapi.Parameter {
		at := slices.IndexFunc(list, func(p openapi.Parameter) bool { return p.Name == name })
		if at < 0 {
			at, list = len(list), append(list, openapi.Parameter{Name: name, In: in})
		}
		return &list[at]
	}
	for _, part := range conjuncts(object) {
		for _, property := range part.Properties {
			if p := named(property.Name); p.Schema == nil {
				p.Schema = withoutNull(property.Schema)
			} else {
				p.Schema = &schema.Schema{AllOf: []*schema.Schema{p.Schema, withoutNull(property.Schema)}}
			}
		}
		for _, name := range part.Required {
			named(name).Required = true
		}
	}
	return list
}

// conjuncts returns the schemas that a value of s must all fit.
func conjuncts(s *schema.Schema) []*schema.Schema {
	if s == nil {
		return nil
	}
	all := slices.Concat([]*schema.Schema{s}, conjuncts(s.Ref), conjuncts(s.NonNull()))
	for _, part := range s.AllOf {
		all = append(all, conjuncts(part)...)
	}
	return all
}

// withoutNull drops the null that a pointer field allows, since text cannot say it.
func withoutNull(s *schema.Schema) *schema.Schema {
	plain := *s
	switch branch := s.NonNull(); {
	case branch != nil && s.Ref == nil:
		plain.AnyOf, plain.OneOf, plain.Ref = nil, nil, branch
	case s.Types&schema.TypeNull != 0 && s.Types != schema.TypeNull:
		plain.Types &^= schema.TypeNull
		plain.Enum = slices.DeleteFunc(slices.Clone(s.Enum), schema.Value.IsNull)
	default:
		return s
	}
	plain.Name = ""
	return &plain
}

// bodyContent lists the media types that the body both accepts and can be written in.
func bodyContent(body *bind.Body, custom []string) openapi.Content {
	s := body.Schema()
	if s == nil {
		return openapi.Content{"application/octet-stream": nil}
	}
	parts := conjuncts(s)
	declares := func(t schema.Types) bool {
		return slices.ContainsFunc(parts, func(part *schema.Schema) bool { return part.Types&t != 0 })
	}
	files := slices.ContainsFunc(parts, hasFile) && body.Accepts(bodyparse.KindMultipart)
	content := openapi.Content{}
	offer := func(mediaType string, kind bodyparse.Kind, fits bool) {
		if fits && body.Accepts(kind) {
			content[mediaType] = s
		}
	}
	offer(typeJSON, bodyparse.KindJSON, !files)
	offer(typeText, bodyparse.KindText, declares(schema.TypeString))
	offer("application/x-www-form-urlencoded", bodyparse.KindForm, declares(schema.TypeObject) && !files)
	offer("multipart/form-data", bodyparse.KindMultipart, declares(schema.TypeObject))
	for _, mediaType := range custom {
		if !files { // a parser's value cannot hold one
			content[mediaType] = s
		}
	}
	return content
}

func hasFile(object *schema.Schema) bool {
	for _, property := range object.Properties {
		for _, part := range conjuncts(property.Schema) {
			if slices.ContainsFunc(append(conjuncts(part.Items), part), func(s *schema.Schema) bool { return s.Format == "binary" }) {
				return true
			}
		}
	}
	return false
}

package openapi

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/schema"
)

// template is a path with its parameters' names, and without them as its shape.
type template struct {
	text, shape string
	names       []string
}

func parseTemplate(path string) (template, error) {
	t := template{text: path}
	malformed := errors.New(`the path must start with a slash and name each parameter once, as in "/users/{id}"`)
	for rest := path; rest != ""; {
		literal, after, opened := strings.Cut(rest, "{")
		name, after, closed := strings.Cut(after, "}")
		if strings.ContainsAny(literal, "}?#") || opened && (!closed || name == "" || strings.Contains(name, "{") || slices.Contains(t.names, name)) {
			return t, malformed
		}
		if t.shape, rest = t.shape+literal, after; opened {
			t.shape, t.names = t.shape+"{}", append(t.names, name)
		}
	}
	if !strings.HasPrefix(path, "/") {
		return t, malformed
	}
	return t, nil
}

// parameters lists those of the path first, renamed from own's names to those of written.
func (b *builder) parameters(given []Parameter, own, written template) ([]parameterObject, error) {
	var out []parameterObject
	for i, name := range own.names {
		p := Parameter{Name: written.names[i], In: InPath, Required: true}
		if at := slices.IndexFunc(given, func(p Parameter) bool { return p.In == InPath && p.Name == name }); at >= 0 {
			p.Schema = given[at].Schema
		}
		out = append(out, b.parameter(p))
	}
	for i, p := range given {
		switch {
		case slices.ContainsFunc(given[:i], func(other Parameter) bool { return other.In == p.In && other.Name == p.Name }):
			return nil, fmt.Errorf("the %s parameter %q is listed twice; remove one", p.In, p.Name)
		case p.In == InPath && slices.Contains(own.names, p.Name):
		case p.In == InQuery || p.In == InHeader || p.In == InCookie:
			out = append(out, b.parameter(p))
		default:
			return nil, fmt.Errorf("the parameter %q is not in the path's template, the query, a header or a cookie", p.Name)
		}
	}
	return out, nil
}

func (b *builder) parameter(p Parameter) parameterObject {
	s := p.Schema
	if s == nil {
		s = &schema.Schema{Types: schema.TypeString}
	}
	out := parameterObject{Name: p.Name, In: p.In, Required: p.Required, Description: s.Description, Schema: b.schemas.Add(s)}
	for ; s != nil && p.In == InQuery; s = s.Ref {
		if s.Types&schema.TypeObject != 0 {
			out.Style, out.Explode = "deepObject", true // filter[name]=x
		}
	}
	return out
}

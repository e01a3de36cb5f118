package router

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// ParamNames returns the names of a pattern's parameters and wildcards, optional
// ones included, in order. The error is a [*PatternError].
func ParamNames(pattern string) ([]string, error) {
	variants, err := parse(pattern, false)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, p := range variants[0] { // the one with every optional part
		if p.kind != textPart && p.text != "" {
			names = append(names, p.text)
		}
	}
	return names, nil
}

// Templates writes a pattern as URI templates such as "/users/{id}", for API
// descriptions: one for each choice of its optional parts, the fullest first.
// Constraints are left out, and so is a template that differs from an earlier one
// only in its names. The error is a [*PatternError].
func Templates(pattern string) ([]string, error) {
	variants, err := parse(pattern, false)
	if err != nil {
		return nil, err
	}
	var templates, shapes []string
	for _, v := range variants {
		if shape := v.path(func(part) string { return "{}" }); !slices.Contains(shapes, shape) {
			shapes = append(shapes, shape)
			templates = append(templates, v.path(func(p part) string { return "{" + cmp.Or(p.text, "_") + "}" }))
		}
	}
	return templates, nil
}

// path writes v as a request would spell it, with fill's text for each value.
func (v variant) path(fill func(part) string) string {
	var path strings.Builder
	for _, p := range v {
		if p.kind == textPart {
			path.WriteString(escapePath(p.text))
		} else {
			path.WriteString(fill(p))
		}
	}
	return cmp.Or(path.String(), "/")
}

func escapePath(text string) string { return (&url.URL{Path: text}).EscapedPath() }

// samplePath returns a path that v matches, for the report of a conflict.
func (t *table) samplePath(v variant) string {
	// A value must not hold the text that parts it from the one before.
	filler := 'x'
	for slices.ContainsFunc(v, func(p part) bool { return p.kind == textPart && strings.HasPrefix(p.text, string(filler)) }) {
		filler = max(filler+1, 'à')
	}
	path := v.path(func(p part) string {
		switch {
		case p.rule == nil:
			return url.PathEscape(string(filler))
		case p.kind == wildcardPart:
			return escapePath(sampleText(p.rule.expr))
		}
		return url.PathEscape(sampleText(p.rule.expr))
	})
	if t.ignoreSlash && len(v) > 0 && strings.HasSuffix(path, "/") {
		path += "/"
	}
	return path
}

package router

import (
	"slices"
	"strings"
)

// AnyMethod registers a route for every method.
const AnyMethod = "*"

// A methodID stands for a method, so that a lookup compares its text only once.
type methodID int32

const (
	anyMethodPrefix methodID = iota // apart from anyMethod, for Allowed to leave out
	anyMethod
	unknownMethod
	methodGet
	methodPost
	methodPut
	methodPatch
	methodDelete
	methodHead
	methodOptions
	firstOtherMethod
)

type namedMethod struct {
	name string
	id   methodID
}

// methods numbers the methods of one tree.
type methods struct {
	used []namedMethod
}

func (m *methods) id(name string) methodID {
	switch name {
	case "GET":
		return methodGet
	case "POST":
		return methodPost
	case "PUT":
		return methodPut
	case "PATCH":
		return methodPatch
	case "DELETE":
		return methodDelete
	case "HEAD":
		return methodHead
	case "OPTIONS":
		return methodOptions
	case AnyMethod:
		return anyMethod
	}
	for _, used := range m.used {
		if used.name == name {
			return used.id
		}
	}
	return unknownMethod
}

// register returns the id under which a route is stored.
func (m *methods) register(name string, prefix bool) methodID {
	id := m.id(name)
	switch {
	case id == anyMethod && prefix:
		return anyMethodPrefix
	case id == unknownMethod:
		id = firstOtherMethod + methodID(len(m.used))
	}
	if method := (namedMethod{name, id}); !slices.Contains(m.used, method) {
		m.used = append(m.used, method)
	}
	return id
}

func isToken(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}

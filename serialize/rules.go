package serialize

// Several schemas can apply to one value at once, through $ref, allOf and the
// chosen branches of anyOf, oneOf and if. A rules is such a set. Equal sets are
// one object, so a recursive schema yields finitely many, and what lies below
// each is worked out only when a plan or a value gets there.

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/lamina-http/lamina/schema"
)

const (
	allTypes = schema.TypeNull | schema.TypeBoolean | schema.TypeNumber | schema.TypeInteger |
		schema.TypeString | schema.TypeArray | schema.TypeObject

	objectKeywords = schema.KeywordProperties | schema.KeywordRequired | schema.KeywordPatternProperties |
		schema.KeywordAdditionalProperties | schema.KeywordUnevaluatedProperties | schema.KeywordPropertyNames |
		schema.KeywordMinProperties | schema.KeywordMaxProperties |
		schema.KeywordDependentRequired | schema.KeywordDependentSchemas
	arrayKeywords = schema.KeywordPrefixItems | schema.KeywordItems | schema.KeywordUnevaluatedItems |
		schema.KeywordMinItems | schema.KeywordMaxItems | schema.KeywordUniqueItems | schema.KeywordContains
	choiceKeywords = schema.KeywordAnyOf | schema.KeywordOneOf | schema.KeywordIf | schema.KeywordEnum | schema.KeywordConst
)

type rules struct {
	book    *ruleBook
	schemas []*schema.Schema
	decided []fork // the choices whose branch is already among schemas

	types          schema.Types // here zero allows nothing, and number implies integer
	filtersNothing bool
	format         string

	objectLayout, arrayLayout func() *layout
	dynamicTypes              typeTable
}

// A ruleBook holds the rules of one Encoder.
type ruleBook struct {
	compiler *compiler
	free     *rules // of no schema at all

	mu      sync.Mutex
	numbers map[*schema.Schema]uint64
	types   map[*schema.Schema]schema.Types
	known   map[string]*rules
}

func newRuleBook(c *compiler) *ruleBook {
	book := &ruleBook{
		compiler: c,
		numbers:  map[*schema.Schema]uint64{},
		types:    map[*schema.Schema]schema.Types{},
		known:    map[string]*rules{},
	}
	book.free = book.rulesOf()
	return book
}

func (book *ruleBook) rulesOf(schemas ...*schema.Schema) *rules { return book.intern(schemas, nil) }

func (book *ruleBook) intern(schemas []*schema.Schema, decided []fork) *rules {
	schemas = withConjuncts(nil, schemas...)
	book.mu.Lock()
	defer book.mu.Unlock()
	key := book.keyOf(schemas, decided)
	if r := book.known[key]; r != nil {
		return r
	}
	r := &rules{book: book, schemas: schemas, decided: decided, types: allTypes}
	var keywords schema.Keywords
	for _, s := range schemas {
		r.types &= book.typesOf(s)
		keywords |= s.Keywords()
		if r.format == "" {
			r.format = s.Format
		}
	}
	r.filtersNothing = r.types == allTypes && r.format == "" &&
		keywords&(objectKeywords|arrayKeywords|choiceKeywords|schema.KeywordType) == 0
	r.objectLayout = sync.OnceValue(func() *layout { return r.newLayout(schema.KindObject) })
	r.arrayLayout = sync.OnceValue(func() *layout { return r.newLayout(schema.KindArray) })
	book.known[key] = r
	return r
}

func (book *ruleBook) keyOf(schemas []*schema.Schema, decided []fork) string {
	var key []byte
	for _, s := range schemas {
		if book.numbers[s] == 0 {
			book.numbers[s] = uint64(len(book.numbers) + 1)
		}
		var done schema.Keywords
		for _, f := range decided {
			if f.schema == s {
				done |= f.keyword
			}
		}
		key = binary.AppendUvarint(binary.AppendUvarint(key, book.numbers[s]), uint64(done))
	}
	return string(key)
}

// withConjuncts appends each schema and all that hold whenever it does.
func withConjuncts(list []*schema.Schema, more ...*schema.Schema) []*schema.Schema {
	for _, s := range more {
		if s != nil && !slices.Contains(list, s) {
			list = withConjuncts(withConjuncts(append(list, s), s.Ref), s.AllOf...)
		}
	}
	return list
}

// typesOf returns the types that can be written under s. The caller holds the lock.
func (book *ruleBook) typesOf(s *schema.Schema) schema.Types {
	if s == nil {
		return allTypes
	}
	if types, ok := book.types[s]; ok {
		return types
	}
	types := ownTypes(s) & book.typesOf(s.Ref)
	for _, part := range s.AllOf {
		types &= book.typesOf(part)
	}
	for _, branches := range [...][]*schema.Schema{s.AnyOf, s.OneOf} {
		var union schema.Types
		for _, branch := range branches {
			union |= book.typesOf(branch)
		}
		if len(branches) > 0 {
			types &= union
		}
	}
	if s.If != nil {
		types &= book.typesOf(s.Then) | book.typesOf(s.Else)
	}
	book.types[s] = types
	return types
}

// ownTypes reads the type keyword. Without one, a schema that speaks only of
// objects refuses arrays, and the reverse, and an enum of scalars refuses both:
// the standard lets them pass, but they would pass unfiltered.
func ownTypes(s *schema.Schema) schema.Types {
	switch {
	case s.Never:
		return 0
	case s.Types&schema.TypeNumber != 0:
		return s.Types | schema.TypeInteger
	case s.Types != 0:
		return s.Types
	}
	const containers = schema.TypeObject | schema.TypeArray
	var named schema.Types
	keywords := s.Keywords()
	if mentionsObjects(s) {
		named |= schema.TypeObject
	}
	if keywords&arrayKeywords != 0 {
		named |= schema.TypeArray
	}
	for _, v := range s.Enum {
		named |= 1 << v.Kind()
	}
	if s.Const != nil {
		named |= 1 << s.Const.Kind()
	}
	if named == 0 {
		return allTypes
	}
	return allTypes&^containers | named
}

// mentionsObjects reports whether s has a keyword that is about objects.
func mentionsObjects(s *schema.Schema) bool {
	return s.Keywords()&objectKeywords != 0 || s.Properties != nil || s.AdditionalProperties != nil
}

func (r *rules) allows(kind schema.Kind) bool { return r.types != 0 && r.types.Allows(kind) }

func (r *rules) integerOnly() bool {
	return r.types&(schema.TypeNumber|schema.TypeInteger) == schema.TypeInteger
}

func (r *rules) wants() string {
	switch {
	case r.types == 0:
		return "the schema allows no value here"
	case r.types&schema.TypeNumber != 0:
		return "the schema wants " + (r.types &^ schema.TypeInteger).String()
	}
	return "the schema wants " + r.types.String()
}

func (r *rules) wrongKind(kind schema.Kind) *fault {
	return faultf("value is %v, but %s", kind, r.wants())
}

// layout takes KindObject or KindArray.
func (r *rules) layout(kind schema.Kind) *layout {
	if kind == schema.KindObject {
		return r.objectLayout()
	}
	return r.arrayLayout()
}

package serialize

import (
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/lamina-http/lamina/internal/fields"
	"github.com/lamina-http/lamina/schema"
)

// A subject is what a plan is compiled for.
type subject struct {
	typ    reflect.Type
	rules  *rules
	quoted bool // the "string" option of a json tag
}

func (s subject) of(t reflect.Type) subject { return subject{t, s.rules, s.quoted} }

// A compiler holds the plans of one Encoder.
type compiler struct {
	book *ruleBook

	mu          sync.Mutex // held while compiling, once the Encoder is in use
	plans       map[subject]*plan
	firstMisfit *Error
}

func newCompiler() *compiler {
	c := &compiler{plans: map[subject]*plan{}}
	c.book = newRuleBook(c)
	return c
}

// plan returns the plan for s. In a recursive type its ops may be yet to come.
func (c *compiler) plan(s subject, origin string) *plan {
	if s.rules.filtersNothing {
		s.rules = c.book.free
	}
	if pl := c.plans[s]; pl != nil {
		return pl
	}
	pl := &plan{typ: s.typ, size: s.typ.Size(), exposesAddress: exposesAddress(s.typ)}
	if s.typ == reflect.TypeFor[any]() {
		pl.dynamic = s.rules
	}
	c.plans[s] = pl
	pl.ops = c.assemble(origin, func(a *assembler) { a.value(s, place{}) })
	return pl
}

// value emits the ops that write s.
func (a *assembler) value(s subject, p place) {
	if layout, ok := fields.Optional(s.typ); ok {
		a.optional(s, layout, p)
		return
	}
	switch kind := s.typ.Kind(); {
	case kind == reflect.Pointer:
		a.pointer(s, p)
	case kind == reflect.Interface:
		a.call(s.rules.interfaceWriter(s.typ), p)
	case s.typ == reflect.TypeFor[schema.Value]():
		a.call(s.rules.valueWriter(), p)
	case s.typ == reflect.TypeFor[time.Time]():
		a.time(s, p)
	case implements(s.typ, jsonMarshalerType):
		a.jsonMarshaler(s, p)
	case implements(s.typ, textMarshalerType):
		a.textMarshaler(s, p)
	case implements(s.typ, providerType):
		a.provider(s, p)
	default:
		a.byKind(s, p)
	}
}

// byKind emits the ops that write s as if it had no methods.
func (a *assembler) byKind(s subject, p place) {
	switch kind := s.typ.Kind(); {
	case isByteSlice(s.typ):
		a.base64(s, p)
	case kind == reflect.Struct, kind == reflect.Map:
		a.container(s, schema.KindObject, p)
	case kind == reflect.Slice, kind == reflect.Array:
		a.container(s, schema.KindArray, p)
	default:
		a.scalar(s, p)
	}
}

func (a *assembler) container(s subject, kind schema.Kind, p place) {
	if !a.fits(s, kind, p) {
		return
	}
	switch l := s.rules.layout(kind); {
	case l.choice != nil:
		// Which branch applies depends on the value, so it is written whole first.
		// The plan for what the branches share is built only to find misfits.
		a.inner(subject{typ: s.typ, rules: l.choice.common}, p.path)
		a.call(rewriter(a.unfiltered(s, p), nil, s.rules), p)
	case kind == schema.KindArray:
		a.array(s, l, p)
	case s.typ.Kind() == reflect.Map:
		a.call(a.mapWriter(s, l, p), p)
	default:
		a.object(s.typ, l, p)
	}
}

// unfiltered returns a writer of s that ignores both its rules and its methods.
func (a *assembler) unfiltered(s subject, p place) writer {
	s.rules = a.book.free
	pl := a.detached(p, func(a *assembler) { a.byKind(s, place{}) })
	return func(b []byte, p address, depth int) ([]byte, *fault) { return pl.run(b, p, single, depth) }
}

// fits reports whether the rules allow kind, and emits the misfit if not.
func (a *assembler) fits(s subject, kind schema.Kind, p place) bool {
	if !s.rules.allows(kind) {
		a.misfit(fmt.Sprintf("%v is written as %v, but %s", s.typ, kind, s.rules.wants()), p)
	}
	return s.rules.allows(kind)
}

func (a *assembler) null(r *rules, p place) {
	if r.allows(schema.KindNull) {
		a.text("null")
	} else {
		a.fail(r.wrongKind(schema.KindNull).message, p)
	}
}

func (a *assembler) pointer(s subject, p place) {
	if !s.rules.allows(schema.KindNull) {
		a.unless(op{code: opSkipIf, test: not(isNil)}, p, func() { a.null(s.rules, p) })
	}
	a.add(op{code: opPointer, inner: a.inner(s.of(s.typ.Elem()), p.path)}, p)
}

func (a *assembler) optional(s subject, layout fields.OptionalLayout, p place) {
	isSet := func(p address) bool { return *at[schema.State](p) == schema.StateSet }
	state := p.plus(layout.StateOffset)
	a.unless(op{code: opSkipIf, test: isSet}, state, func() { a.null(s.rules, p) })
	a.unless(op{code: opSkipIf, test: not(isSet)}, state, func() { a.value(s.of(layout.Elem), p.plus(layout.ValueOffset)) })
}

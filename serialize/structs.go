package serialize

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/lamina-http/lamina/internal/fields"
	"github.com/lamina-http/lamina/internal/jsontext"
	"github.com/lamina-http/lamina/schema"
)

// filling is what is known at compile time about the members written so far.
type filling uint8

const (
	stillEmpty filling = iota
	perhapsEmpty
	notEmpty
)

// An objectAssembler emits the members of one struct.
type objectAssembler struct {
	*assembler
	start   place
	filling filling
}

// object emits a struct: the schema's properties in its order, then the other
// fields that it lets through.
func (a *assembler) object(t reflect.Type, l *layout, p place) {
	all := fields.Of(t)
	o := objectAssembler{assembler: a, start: p}
	a.text("{")
	for _, prop := range l.properties {
		switch i := slices.IndexFunc(all, func(f fields.Field) bool { return f.Name == prop.name }); {
		case i >= 0:
			o.field(all[i], prop)
		case prop.fallback != "":
			o.key(prop.name, true)
			a.text(prop.fallback)
		case prop.required:
			a.misfit(fmt.Sprintf("%s: %v has no field for it", missingRequired, t), o.member(prop.name))
		}
	}
	for _, f := range all {
		if r := l.otherMember(f.Name); r != nil {
			o.field(f, property{name: f.Name, rules: r})
		}
	}
	a.text("}")
}

// isWriteOnly errs on the side of secrecy: a tag that is not a boolean hides too.
func isWriteOnly(f fields.Field) bool {
	text, tagged := f.Tag.Lookup("writeOnly")
	value, err := strconv.ParseBool(text)
	return tagged && (value || err != nil)
}

func (o *objectAssembler) member(name string) place {
	return place{o.start.offset, o.start.path + memberPath(name)}
}

// key emits a member's name and any comma. certain says that no skip can pass over it.
func (o *objectAssembler) key(name string, certain bool) {
	switch o.filling {
	case perhapsEmpty:
		o.add(op{code: opComma}, place{})
	case notEmpty:
		o.text(",")
	}
	quoted, valid := jsontext.AppendString(nil, name)
	if !valid {
		o.misfit(invalidKey().message, o.member(name))
	}
	o.text(string(quoted) + ":")
	if certain {
		o.filling = notEmpty
	} else {
		o.filling = max(o.filling, perhapsEmpty)
	}
}

func (o *objectAssembler) field(f fields.Field, prop property) {
	if isWriteOnly(f) {
		return
	}
	p := o.member(f.Name)
	omit := omissionOf(f, prop.rules != nil && !prop.rules.allows(schema.KindNull))
	if omit.absent != nil && prop.fallback != "" {
		o.unless(op{code: opSkipIf, test: not(omit.absent)}, p, func() {
			o.key(f.Name, false)
			o.text(prop.fallback)
		})
	}
	if omit.leftOut != nil && prop.required {
		fine := not(omit.leftOut)
		if omit.absent != nil && prop.fallback != "" {
			fine = either(fine, omit.absent)
		}
		o.unless(op{code: opSkipIf, test: fine}, p, func() { o.fail(missingRequired, p) })
	}
	if prop.rules == nil {
		return
	}
	s := subject{typ: f.Type, rules: prop.rules, quoted: f.Quoted}
	write := func() {
		o.key(f.Name, omit.leftOut == nil)
		if len(f.Through) == 0 {
			o.value(s, p.plus(f.Offset))
		} else {
			o.call(embeddedWriter(f, o.inner(s, p.path)), p)
		}
	}
	switch {
	case omit.leftOut == nil:
		write()
	case omit.shortcut != opSkipIf:
		o.unless(op{code: omit.shortcut}, p.plus(f.Offset), write)
	default:
		o.unless(op{code: opSkipIf, test: omit.leftOut}, p, write)
	}
}

// embeddedWriter writes a field that lies behind embedded pointers, none of them nil.
func embeddedWriter(f fields.Field, pl *plan) writer {
	return func(b []byte, p address, depth int) ([]byte, *fault) {
		if depth == 0 {
			return b, tooDeep()
		}
		return pl.run(b, locate(p, f.Through, f.Offset), single, depth-1)
	}
}

// locate returns a field's address, or nil if an embedded pointer on the way is.
func locate(p address, through []fields.Hop, last uintptr) address {
	for _, hop := range through {
		if p = *at[address](offset(p, hop.Offset)); p == nil {
			return nil
		}
	}
	return offset(p, last)
}

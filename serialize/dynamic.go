package serialize

import (
	"reflect"
	"sync/atomic"

	"github.com/lamina-http/lamina/schema"
)

// A dynamicType is a type that has been met inside an interface.
type dynamicType struct {
	id         typeID
	plan       *plan
	inDataWord bool
	pointee    *plan // for a pointer, so that its target is reached in one call
}

// A typeTable finds dynamic types without a lock. It is open-addressed and at
// most half full. Writers hold the compiler's lock.
type typeTable struct {
	slots atomic.Pointer[[]atomic.Pointer[dynamicType]]
	count int
}

func (t *typeTable) find(id typeID) *dynamicType {
	slots := t.slots.Load()
	if slots == nil {
		return nil
	}
	for i := hashID(id); ; i++ {
		if d := (*slots)[i&uint(len(*slots)-1)].Load(); d == nil || d.id == id {
			return d
		}
	}
}

func (t *typeTable) add(d *dynamicType) {
	var slots []atomic.Pointer[dynamicType]
	if current := t.slots.Load(); current != nil {
		slots = *current
	}
	if t.count++; 2*t.count > len(slots) {
		larger := make([]atomic.Pointer[dynamicType], max(2*len(slots), 16))
		for i := range slots {
			if old := slots[i].Load(); old != nil {
				insertType(larger, old)
			}
		}
		slots = larger
	}
	insertType(slots, d)
	t.slots.Store(&slots)
}

func insertType(slots []atomic.Pointer[dynamicType], d *dynamicType) {
	i := hashID(d.id)
	for !slots[i&uint(len(slots)-1)].CompareAndSwap(nil, d) {
		i++
	}
}

func (r *rules) interfaceWriter(t reflect.Type) writer {
	if t.NumMethod() > 0 {
		return func(b []byte, p address, depth int) ([]byte, *fault) {
			return r.writeAny(b, methodInterfaceAt(p), depth)
		}
	}
	return func(b []byte, p address, depth int) ([]byte, *fault) { return r.writeAny(b, *at[any](p), depth) }
}

func (r *rules) writeAny(b []byte, v any, depth int) ([]byte, *fault) {
	words := unpack(v)
	if words.id == nil {
		return r.writeValue(b, schema.Value{}, depth)
	}
	if s, ok := v.(string); ok && r.types&schema.TypeString != 0 {
		return writeString(b, s)
	}
	d := r.dynamicTypes.find(words.id)
	if d == nil {
		d = r.meet(v)
	}
	p := words.data
	if d.inDataWord {
		if d.pointee != nil && p != nil && depth > 0 {
			return d.pointee.run(b, p, single, depth-1)
		}
		word := p
		p = stackAddressOf(&word)
	}
	if d.plan.exposesAddress {
		private := reflect.New(d.plan.typ)
		private.Elem().Set(reflect.ValueOf(v))
		p = private.UnsafePointer()
	}
	return d.plan.run(b, p, single, depth)
}

// meet compiles the type of v.
func (r *rules) meet(v any) *dynamicType {
	c, t, id := r.book.compiler, reflect.TypeOf(v), unpack(v).id
	c.mu.Lock()
	defer c.mu.Unlock()
	if d := r.dynamicTypes.find(id); d != nil {
		return d
	}
	d := &dynamicType{id: id, plan: c.plan(subject{typ: t, rules: r}, ""), inDataWord: storedInDataWord(t)}
	if t.Kind() == reflect.Pointer {
		d.pointee = c.plan(subject{typ: t.Elem(), rules: r}, "")
	}
	r.dynamicTypes.add(d)
	return d
}

// lockedPlan returns the plan of t for rules that arose at run time.
func (r *rules) lockedPlan(t reflect.Type) *plan {
	c := r.book.compiler
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.plan(subject{typ: t, rules: r}, "")
}

package bodyparse

import (
	"encoding"
	"reflect"
	"strconv"
)

func (p *parser) decodeStruct(n *node, dst address) bool {
	if !p.enter() {
		return false
	}
	o := &n.object
	var w objectWalk
	for m := p.nextMember(o, &w); m != nil; m = p.nextMember(o, &w) {
		field := m.fieldOf(dst)
		if w.repeated {
			field.pointerTo(m.node.typ).Elem().SetZero()
		}
		if !p.decode(m.node, field) {
			p.memberFailed(&w)
		}
	}
	if !p.leaveObject(o, &w) {
		return false
	}
	for _, m := range o.defaults {
		if !w.seen.has(m.index) && !p.fillDefault(m, m.fieldOf(dst)) {
			return false
		}
	}
	return true
}

// fieldOf returns the member's field in a struct, allocating the embedded structs on the way.
func (m *member) fieldOf(dst address) address {
	for _, hop := range m.through {
		embedded := as[address](dst.plus(hop.Offset))
		if *embedded == (address{}) {
			*embedded = pointee(reflect.New(hop.Elem))
		}
		dst = *embedded
	}
	return dst.plus(m.offset)
}

func (p *parser) decodeSlice(n *node, dst address) bool {
	if !p.enter() {
		return false
	}
	a := &n.array
	slice := as[anySlice](dst)
	slice.first = a.empty
	var w arrayWalk
	for item := p.nextItem(a, &w); item != nil; item = p.nextItem(a, &w) {
		if slice.length == slice.capacity {
			dst.pointerTo(n.typ).Elem().Grow(max(a.firstCapacity, slice.length))
		}
		slice.length++
		if !p.decode(item, slice.first.plus(uintptr(slice.length-1)*a.itemSize)) {
			p.itemFailed(&w)
		}
	}
	return p.leaveArray(a, &w)
}

func (p *parser) decodeArray(n *node, dst address) bool {
	if !p.enter() {
		return false
	}
	a := &n.array
	var w arrayWalk
	// The walk yields no more than maxItems, which is at most the array's length.
	for item := p.nextItem(a, &w); item != nil; item = p.nextItem(a, &w) {
		if !p.decode(item, dst.plus(uintptr(w.count-1)*a.itemSize)) {
			p.itemFailed(&w)
		}
	}
	return p.leaveArray(a, &w)
}

func (p *parser) decodeMap(n *node, dst address) bool {
	o := &n.object
	if plain, ok := dst.pointerTo(n.typ).Interface().(*map[string]any); ok {
		*plain, ok = p.readAnyObject(o)
		return ok
	}
	if !p.enter() {
		return false
	}
	result := reflect.MakeMap(n.typ)
	dst.pointerTo(n.typ).Elem().Set(result)
	key, value := reflect.New(n.typ.Key()), reflect.New(n.typ.Elem())
	var w objectWalk
	for m := p.nextMember(o, &w); m != nil; m = p.nextMember(o, &w) {
		ok := p.decodeMapKey(o.mapKey, w.name, key)
		value.Elem().SetZero()
		if !p.stopped && p.decode(m.node, pointee(value)) && ok {
			result.SetMapIndex(key.Elem(), value.Elem())
		} else {
			p.memberFailed(&w)
		}
	}
	if !p.leaveObject(o, &w) {
		return false
	}
	for _, m := range o.defaults {
		if w.seen.has(m.index) {
			continue
		}
		value.Elem().SetZero()
		if !p.decodeMapKey(o.mapKey, m.name, key) || !p.fillDefault(m, pointee(value)) {
			return false
		}
		result.SetMapIndex(key.Elem(), value.Elem())
	}
	return true
}

// decodeMapKey stores name in the variable that key points to. An integer has one spelling, so that
// two different names never become one key.
func (p *parser) decodeMapKey(kind mapKeyKind, name string, key reflect.Value) bool {
	const rule = "propertyNames"
	var digits [20]byte
	switch v := key.Elem(); kind {
	case textKey:
		v.SetZero()
		err := key.Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(name))
		return err == nil || p.refuseFor(rule, err)
	case intKey:
		i, err := strconv.ParseInt(name, 10, v.Type().Bits())
		if v.SetInt(i); err != nil || string(strconv.AppendInt(digits[:0], i, 10)) != name {
			return p.refuse(rule, "the name must be a plainly written integer of at most "+strconv.Itoa(v.Type().Bits())+" bits")
		}
	case uintKey:
		u, err := strconv.ParseUint(name, 10, v.Type().Bits())
		if v.SetUint(u); err != nil || string(strconv.AppendUint(digits[:0], u, 10)) != name {
			return p.refuse(rule, "the name must be a plainly written, unsigned integer of at most "+strconv.Itoa(v.Type().Bits())+" bits")
		}
	default:
		v.SetString(name)
	}
	return true
}

package bodyparse

// A schema.Value is built on the parser's stacks. When an array or object closes, its content moves
// to a slab that it shares with its neighbours, so that a body costs a few allocations in all.

import "github.com/lamina-http/lamina/schema"

func (p *parser) readValue(n *node) (schema.Value, bool) {
	switch c := p.peek(); {
	case c == '"' && n.allows(schema.KindString):
		q, ok := p.scanString()
		if !ok {
			return schema.Value{}, false
		}
		s := p.own(q)
		return schema.String(s), n.text.plainlyHold(s) || p.checkString(n, s)
	case startsNumber(c) && n.allows(schema.KindNumber):
		num, ok := p.scanNumber()
		if !ok {
			return schema.Value{}, false
		}
		return schema.Number(p.ownNumber(num)), n.scalars == nil || p.checkNumber(n, num)
	case c == '{' && n.allows(schema.KindObject):
		return p.readValueObject(&n.object)
	case c == '[' && n.allows(schema.KindArray):
		return p.readValueArray(&n.array)
	case (c == 't' || c == 'f') && n.allows(schema.KindBool):
		return schema.Bool(c == 't'), p.readBool(n, c)
	case n.target == toBuffered:
		return p.readBufferedValue(n)
	default:
		return schema.Value{}, p.nullOrMismatch(n, c)
	}
}

func (p *parser) readBufferedValue(n *node) (schema.Value, bool) {
	v := new(schema.Value)
	ok := p.decodeBuffered(n, addressOf(v))
	return *v, ok
}

func (p *parser) readValueArray(a *arrayRules) (schema.Value, bool) {
	if !p.enter() {
		return schema.Value{}, false
	}
	base := len(p.items)
	var w arrayWalk
	for item := p.nextItem(a, &w); item != nil; item = p.nextItem(a, &w) {
		v, ok := p.readValue(item)
		if !ok {
			p.itemFailed(&w)
		}
		p.items = append(p.items, v)
	}
	ok := p.leaveArray(a, &w)
	const bytesPerItem = 32
	return schema.Array(settle(&p.items, base, &p.itemSlab, p.unread()/bytesPerItem)...), ok
}

func (p *parser) readValueObject(o *objectRules) (schema.Value, bool) {
	if !p.enter() {
		return schema.Value{}, false
	}
	base := len(p.entries)
	var w objectWalk
	var names nameIndex
	for m := p.nextMember(o, &w); m != nil; m = p.nextMember(o, &w) {
		v, ok := p.readValue(m.node)
		if !ok {
			p.memberFailed(&w)
		}
		if names.mayHave(w.name) {
			if i := names.find(w.name, p.entries[base:]); i >= 0 {
				p.entries[base+i].Value = v
				continue
			}
		}
		p.entries = append(p.entries, schema.Member{Name: w.name, Value: v})
	}
	ok := p.leaveObject(o, &w)
	for _, m := range o.defaults {
		if ok && !w.seen.has(m.index) {
			v := new(schema.Value)
			ok = p.fillDefault(m, addressOf(v))
			p.entries = append(p.entries, schema.Member{Name: m.name, Value: *v})
		}
	}
	const bytesPerMember = 20
	return schema.Object(settle(&p.entries, base, &p.entrySlab, p.unread()/bytesPerMember)...), ok
}

// unread is how much of the window is left, as far as it is worth sizing a slab for.
func (p *parser) unread() int { return min(p.end-p.pos, firstWindow) }

// settle moves what lies above base on the stack to the slab. A new slab has room for the rest of
// the stack and for as many more as are expected.
func settle[T any](stack *[]T, base int, slab *[]T, expected int) []T {
	const mostWaiting = 64
	content := (*stack)[base:]
	if len(content) == 0 {
		return nil
	}
	if len(content) > len(*slab) {
		*slab = make([]T, len(content)+min(base, mostWaiting)+expected)
	}
	settled := (*slab)[:len(content):len(content)]
	*slab = (*slab)[len(content):]
	copy(settled, content)
	clear(content)
	*stack = (*stack)[:base]
	return settled
}

// A nameIndex finds repeated names in one object. A filter of one word spares most names the
// search, and a map takes over before searching could take quadratic time.
type nameIndex struct {
	filter    uint64
	positions map[string]int
}

// mayHave reports false if name is certainly new, and notes it.
func (x *nameIndex) mayHave(name string) bool {
	hash := uint(len(name))
	if name != "" {
		hash += uint(name[0])*5 + uint(name[len(name)-1])*11
	}
	before := x.filter
	x.filter |= 1 << (hash & 63)
	return x.filter == before
}

// find returns the position of name in members, which only ever grows, or -1.
func (x *nameIndex) find(name string, members []schema.Member) int {
	const mostToSearch = 32
	if len(members) <= mostToSearch {
		for i := range members {
			if members[i].Name == name {
				return i
			}
		}
		return -1
	}
	if x.positions == nil {
		x.positions = make(map[string]int, 2*len(members))
	}
	for i := len(x.positions); i < len(members); i++ {
		x.positions[members[i].Name] = i
	}
	if i, ok := x.positions[name]; ok {
		return i
	}
	return -1
}

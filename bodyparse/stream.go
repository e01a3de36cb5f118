package bodyparse

// ownedInStream bounds how much of a stream a string keeps alive when its element is kept.
const ownedInStream = 2 << 10

// A streamWalk decodes each value of a stream into dst and calls deliver, until that returns false.
type streamWalk func(p *parser, n *node, dst address, deliver func() bool)

func (p *parser) elements(n *node, dst address, deliver func() bool) {
	c, ok := p.begin()
	if !ok {
		return
	}
	if c != '[' {
		if kind, isValue := kindAt(c); isValue {
			p.refuse("type", "must be of type array, not "+kind.String())
		} else {
			p.badValue()
		}
		return
	}
	p.enter()
	for index := 0; p.reachItem(index); index++ {
		if !p.element(n, dst) {
			p.underIndex(index)
			return
		}
		if !deliver() {
			return
		}
	}
	if p.depth--; !p.stopped {
		p.pos++
		p.finish()
	}
}

func (p *parser) lines(n *node, dst address, deliver func() bool) {
	p.takeByteOrderMark()
	for p.peek(); !p.atEnd() && !p.stopped; p.peek() {
		p.oneLine = true
		if p.element(n, dst) && p.peek() != '\n' && !p.atEnd() {
			p.unexpected("the end of the line after its value")
		}
		if p.oneLine = false; len(p.faults) > 0 || !deliver() {
			break
		}
	}
	for _, f := range p.faults {
		if f.err.Line == 0 {
			f.err.Line = p.here().line + 1
		}
	}
}

// element decodes the value at pos under the limit on an element's size.
func (p *parser) element(n *node, dst address) bool {
	p.elementStart, p.inElement = p.offset(p.pos), true
	ok := p.decode(n, dst)
	p.inElement = false
	// The limit is noticed on the way only when the window runs out. So that the outcome does not
	// depend on that, it also overrules whatever was found beyond it.
	if p.offset(p.pos)-p.elementStart > p.config.maxElementBytes {
		p.faults, p.stopped = nil, false
		return p.stop(sizeError("the element", p.config.maxElementBytes))
	}
	return ok
}

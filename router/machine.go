package router

import (
	"regexp/syntax"
	"slices"
	"sync"
	"unicode/utf8"
)

// A machine runs a matcher's program by backtracking. It takes no split twice at
// one offset, since what failed from there would fail again, so its time is
// linear in the text whatever the pattern and the constraints.
type machine struct {
	taken []uint64 // a bit for each offset and split
	stack []thread
	marks []int32
}

// A thread is a way not yet tried.
type thread struct{ pc, at int32 }

var machines = sync.Pool{New: func() any { return new(machine) }}

// match applies m to the path from start to end, and captures its values from
// slot on. It returns the offset where the match ends, or -1.
func (s *search) match(m *matcher, slot, start, end int, p *Params) int {
	text := s.path[start:end]
	if m.set != nil {
		if !m.set.covers(text) {
			return -1
		}
		s.capture(slot, start, end, p)
		return end
	}
	if len(text) < m.textBytes || !hasText(text, m.lead, m.fold) || !hasText(text[len(text)-len(m.trail):], m.trail, m.fold) {
		return -1
	}

	vm := machines.Get().(*machine)
	if end = vm.run(m, text); end >= 0 {
		end += start
		for i := range m.captures {
			s.capture(slot+i, start+int(vm.marks[2*i]), start+int(vm.marks[2*i+1]), p)
		}
	}
	if 8*(cap(vm.taken)+cap(vm.stack)) <= 8*maxPooledBytes {
		machines.Put(vm)
	}
	return end
}

// run returns the length of the match, or -1. Every way through a program passes
// every mark, so the way that succeeds overwrites the marks of those that failed.
func (vm *machine) run(m *matcher, text string) int {
	words := (len(text)+1)*m.splits/64 + 1
	vm.taken = slices.Grow(vm.taken[:0], words)[:words]
	clear(vm.taken)
	vm.marks = slices.Grow(vm.marks[:0], 2*m.captures)[:2*m.captures]
	vm.stack = vm.stack[:0]

	for pc, at := int32(0), 0; ; {
		in := &m.program[pc]
		ok := true
		switch in.op {
		case opText:
			ok = hasText(text[at:], in.text, m.fold)
			at += len(in.text)
		case opNotText:
			ok = !hasText(text[at:], in.text, m.fold)
		case opChar:
			if ok = at < len(text) && (in.crosses || text[at] != '/'); ok {
				r, size := charAt(text, at)
				ok = in.class == nil || in.class.MatchRune(r)
				at += size
			}
		case opSplit:
			bit := uint(at*m.splits + int(in.arg))
			if ok = vm.taken[bit/64]&(1<<(bit%64)) == 0; ok {
				vm.taken[bit/64] |= 1 << (bit % 64)
				vm.stack = append(vm.stack, thread{in.other, int32(at)})
			}
		case opBoundary:
			ok = syntax.EmptyOp(in.arg)&^neighbours(text, at) == 0
		case opMark:
			vm.marks[in.arg] = int32(at)
		case opMatch:
			if at == len(text) || m.prefix && text[at] == '/' {
				return at
			}
			ok = false
		case opFail:
			ok = false
		}
		if ok {
			pc = in.next
			continue
		}
		top := len(vm.stack) - 1
		if top < 0 {
			return -1
		}
		pc, at = vm.stack[top].pc, int(vm.stack[top].at)
		vm.stack = vm.stack[:top]
	}
}

func charAt(text string, at int) (rune, int) {
	switch c := text[at]; {
	case c < utf8.RuneSelf:
		return rune(c), 1
	case c == escapedSlash:
		return '/', 1
	}
	return utf8.DecodeRuneInString(text[at:])
}

// neighbours serves \b and \B, for which single bytes do: word characters are ASCII.
func neighbours(text string, at int) syntax.EmptyOp {
	before, after := rune(-1), rune(-1)
	if at > 0 {
		before = rune(text[at-1])
	}
	if at < len(text) {
		after = rune(text[at])
	}
	return syntax.EmptyOpContext(before, after)
}

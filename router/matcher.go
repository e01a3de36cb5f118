package router

import (
	"cmp"
	"fmt"
	"regexp/syntax"
	"strings"
)

// A matcher judges a piece of a pattern that the tree cannot: a segment with a
// constraint or with more than one part, or everything from a segment with a
// wildcard on. Text, values and constraints become one program for a machine.
type matcher struct {
	program  []instruction
	splits   int
	captures int
	set      *byteSet // if not nil, it stands in for the program
	fold     bool
	spans    bool // it has a wildcard, and takes the rest of the pattern
	prefix   bool // it spans, and may stop at a slash

	lead, trail string // the text that every match starts and ends with
	textBytes   int
	constraints int
	key         string // the piece without its names
}

type opcode uint8

const (
	opFail     opcode = iota
	opText            // consume text
	opNotText         // go on unless text comes next
	opChar            // consume a character of class, or any if class is nil
	opSplit           // go on at next, and failing that at other
	opJump            // go on at next
	opBoundary        // go on if the neighbours fit the assertion in arg
	opMark            // note the offset as the start or end of a value
	opMatch
)

type instruction struct {
	op          opcode
	crosses     bool // opChar may consume a raw slash
	next, other int32
	arg         int32 // the number of a split or a mark, or an assertion
	text        string
	class       *syntax.Inst
}

func newMatcher(piece variant, prefix bool, c *config) *matcher {
	m := &matcher{fold: c.ignoreCase}
	var key strings.Builder
	for i, p := range piece {
		if p.kind == textPart {
			m.emit(instruction{op: opText, text: p.text})
			m.textBytes += len(p.text)
			fmt.Fprintf(&key, "%q", p.text)
			continue
		}
		m.spans = m.spans || p.kind == wildcardPart
		fmt.Fprintf(&key, "<%d", p.kind)
		m.emit(instruction{op: opMark, arg: int32(2 * m.captures)})
		if p.rule != nil {
			m.emitConstraint(p.rule.prog, p.kind == wildcardPart)
			m.constraints++
			fmt.Fprintf(&key, "%q", p.rule.key)
		} else {
			m.emitValue(p.kind == wildcardPart, p.kind == wildcardPart || c.emptyParams, separator(piece, i))
		}
		m.emit(instruction{op: opMark, arg: int32(2*m.captures + 1)})
		m.captures++
	}
	m.emit(instruction{op: opMatch})

	m.key, m.prefix = key.String(), prefix && m.spans
	if first := piece[0]; first.kind == textPart {
		m.lead = first.text
	} else if len(piece) == 1 && !m.spans && first.rule != nil {
		m.set = first.rule.byteSet()
	}
	if last := piece[len(piece)-1]; last.kind == textPart && !m.prefix {
		m.trail = last.text
	}
	return m
}

// separator returns the text that the parameter piece[i] cannot hold, though it
// may be that text: what parts it from a wildcard after it in its segment, or else
// from an unconstrained value before it.
func separator(piece variant, i int) string {
	inSegment := func(k int) bool { return piece[k].kind == textPart && !strings.Contains(piece[k].text, "/") }
	switch {
	case piece[i].kind != paramPart:
		return ""
	case i+2 < len(piece) && inSegment(i+1) && piece[i+2].takesAll():
		return piece[i+1].text
	case i >= 2 && inSegment(i-1) && (piece[i-2].rule == nil || piece[i-2].takesAll()):
		return piece[i-1].text
	}
	return ""
}

func (m *matcher) here() int32 { return int32(len(m.program)) }

// emit appends an instruction that goes on to the one after it.
func (m *matcher) emit(in instruction) int32 {
	at := m.here()
	in.next = at + 1
	if in.op == opSplit {
		in.arg = int32(m.splits)
		m.splits++
	}
	m.program = append(m.program, in)
	return at
}

// emitValue compiles a value without a constraint, which takes as much as it can.
func (m *matcher) emitValue(crosses, mayBeEmpty bool, separator string) {
	var skip, alternative int32
	if mayBeEmpty {
		skip = m.emit(instruction{op: opSplit})
	}
	if separator != "" {
		alternative = m.emit(instruction{op: opSplit})
		m.program[alternative].other = m.emit(instruction{op: opText, text: separator})
		m.program[alternative].next = m.here()
	}
	loop := m.here()
	if separator != "" {
		m.emit(instruction{op: opNotText, text: separator})
	}
	m.emit(instruction{op: opChar, crosses: crosses})
	again := m.emit(instruction{op: opSplit})
	m.program[again].next, m.program[again].other = loop, m.here()
	if separator != "" {
		m.program[alternative+1].next = m.here()
	}
	if mayBeEmpty {
		m.program[skip].other = m.here()
	}
}

func (m *matcher) emitConstraint(prog *syntax.Prog, crosses bool) {
	entry := m.emit(instruction{op: opJump})
	base := m.here()
	m.program[entry].next = base + int32(prog.Start)
	for i := range prog.Inst {
		from := &prog.Inst[i]
		in, next := instruction{op: opJump}, base+int32(from.Out)
		switch from.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			in = instruction{op: opSplit, other: base + int32(from.Arg)}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAnyNotNL:
			in = instruction{op: opChar, class: from, crosses: crosses}
		case syntax.InstRuneAny:
			in = instruction{op: opChar, crosses: crosses}
		case syntax.InstEmptyWidth:
			in = instruction{op: opBoundary, arg: int32(from.Arg)}
		case syntax.InstFail:
			in.op = opFail
		case syntax.InstMatch:
			next = base + int32(len(prog.Inst))
		}
		m.program[m.emit(in)].next = next
	}
}

// compare orders matchers from the most specific, by nothing but their pieces, so
// that the order of registration plays no part. Zero means that they match alike.
func (m *matcher) compare(o *matcher) int {
	return cmp.Or(
		cmp.Compare(len(o.lead), len(m.lead)),
		falseFirst(m.spans, o.spans),
		cmp.Compare(o.textBytes, m.textBytes),
		cmp.Compare(o.constraints, m.constraints),
		falseFirst(m.prefix, o.prefix),
		cmp.Compare(m.key, o.key),
	)
}

func (m *matcher) beatsParam() bool { return m.lead != "" || !m.spans }

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

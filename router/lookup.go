package router

import (
	"math"
	"slices"
)

// A query is the index of the first route to consider in order of registration,
// or one of these.
const (
	mostSpecific  = -1
	ownMethodOnly = -2 // as mostSpecific, without the routes for any method
)

// lookUp answers every query, so that all of them read a path alike. It returns
// the index of the route.
func (t *table) lookUp(method methodID, raw string, query int, p *Params) (int, error) {
	if p == nil {
		p = new(Params)
	}
	p.layout = nil

	s := search{path: raw, method: method, config: &t.config, bestRank: math.MaxInt, anyBelow: unknownMethod}
	if query >= 0 {
		s.ordered, s.from = true, rankOf(query, 0)
	} else if query == ownMethodOnly {
		s.anyBelow = 0
	}
	last := lastWord(raw)
	if !isPlain(raw, last) {
		return t.lookUpEscaped(&s, raw, p)
	}
	p.escaped = false
	return t.run(&s, last, raw, p)
}

// lookUpEscaped searches for the decoded path, then points p at the raw one.
func (t *table) lookUpEscaped(s *search, raw string, p *Params) (int, error) {
	scratch := decodedPaths.Get().(*decodedPath)
	defer scratch.release()
	var ok bool
	if s.path, ok = scratch.decode(raw); !ok {
		return 0, ErrBadEscape
	}
	p.escaped = len(s.path) < len(raw)
	route, err := t.run(s, lastWord(s.path), raw, p)
	if err == nil && p.escaped {
		for slot := range p.layout.names {
			at := p.span(slot)
			*at = span{rawOffset(raw, at.start), rawOffset(raw, at.end)}
		}
		p.rest = rawOffset(raw, p.rest)
	}
	return route, err
}

// run searches for s.path, whose last word is given, and fills p with offsets into it.
func (t *table) run(s *search, last uint64, raw string, p *Params) (int, error) {
	size := len(s.path)
	switch {
	case size == 0:
		if !t.ignoreSlash {
			s.path, last = "/", '/'<<56
		}
	case s.path[0] != '/' || len(raw) >= math.MaxInt32:
		return 0, ErrNotFound
	case t.ignoreSlash && last>>56 == '/':
		s.path = s.path[:size-1]
		last = lastWord(s.path)
	}
	s.tail = last ^ slashes
	s.walk(&t.root, 0, p)

	l := s.best
	if l == nil {
		return 0, ErrNotFound
	}
	p.path, p.layout, p.rest = raw, &l.layout, uint32(size)
	if l.prefix && !l.openEnded {
		p.rest = uint32(min(s.bestAt, size))
	}
	if l.openEnded || len(l.names) > inlineSpans || size == 0 {
		s.settleSpans(size, p)
	}
	if t.maxParamBytes > 0 && size > t.maxParamBytes {
		for _, slot := range l.limited {
			if at := p.span(slot); int(at.end-at.start) > t.maxParamBytes {
				p.layout = nil
				return 0, ErrParamTooLong
			}
		}
	}
	return s.bestRank.route(), nil
}

// settleSpans completes the values that a search leaves unfinished. size is the
// length of the path with its trailing slash.
func (s *search) settleSpans(size int, p *Params) {
	l := s.best
	last := len(l.names) - 1
	if l.catchAll {
		s.capture(last, min(s.bestAt+1, size), size, p)
	}
	if last >= inlineSpans {
		p.layout = &layout{l.names, slices.Clone(s.spill)}
	}
	if l.openEnded {
		p.span(last).end = uint32(size)
	}
	// The empty path was searched for as "/".
	for slot := 0; size == 0 && slot <= last; slot++ {
		*p.span(slot) = span{}
	}
}

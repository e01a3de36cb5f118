package router

import "sort"

// A search walks the tree depth first, the most specific way first. For the most
// specific route it stops at the first match. In order of registration it goes
// on, keeping the earliest match, wherever an earlier one may still lie.
//
// The methods that return a bool report that the search is over. Their offset i
// is at the slash before the next segment, or at the end of the path. They take
// the Params apart from the search so that the caller's can stay on its stack.
type search struct {
	*table
	path     string // decoded
	tail     uint64 // its last word, XORed with slashes
	method   methodID
	anyBelow methodID // entries with a lower id match whatever the method
	ordered  bool
	from     rank

	best     *leaf
	bestRank rank
	bestAt   int    // where its pattern ended, or its catch-all began
	spill    []span // the values past inlineSpans; replaced, never changed
}

// walk follows the path from n.
func (s *search) walk(n *node, i int, p *Params) bool {
	n, i, end, static := s.descend(n, s.path, s.tail, i, s.from, p)
	return n != nil && s.choose(n, i, end, static, p)
}

// choose goes on from where descend stopped.
func (s *search) choose(n *node, i, end int, static *edge, p *Params) bool {
	if i == len(s.path) {
		return s.offer(n.exact, i) || n.rare != nil && s.offerOpen(n.rare, i)
	}
	if s.ordered {
		// Middleware tends to be added first, and then spares the rest of the walk.
		if n.rare != nil {
			s.offerOpen(n.rare, i)
		}
		if s.bestRank < n.firstBelow {
			return false
		}
	}
	if static != nil && s.walk(static.to, i+1+len(static.label), p) {
		return true
	}
	if (n.param != nil || n.rare != nil && len(n.rare.branches) > 0) && s.fork(n, i+1, end, p) {
		return true
	}
	return !s.ordered && n.rare != nil && s.offerOpen(n.rare, i)
}

// fork tries the parameter and the branches over the segment from start to end.
// Each may overwrite the values of the best match, and so restores them.
func (s *search) fork(n *node, start, end int, p *Params) bool {
	var before, after []*branch
	if x := n.rare; x != nil {
		before, after = x.branches[:x.beforeParam], x.branches[x.beforeParam:]
	}
	for _, b := range before {
		if s.tryBranch(n, b, start, end, p) {
			return true
		}
	}
	if n.param != nil && (end > start || s.emptyParams) {
		kept := s.keep(p)
		s.capture(n.slot, start, end, p)
		if s.walk(n.param, end, p) {
			return true
		}
		s.restore(&kept, p)
	}
	for _, b := range after {
		if s.tryBranch(n, b, start, end, p) {
			return true
		}
	}
	return false
}

func (s *search) tryBranch(n *node, b *branch, start, end int, p *Params) (over bool) {
	if b.spans {
		if s.pick(b.to.exact) == nil {
			return false
		}
		end = len(s.path)
	}
	kept := s.keep(p)
	switch end = s.match(b.matcher, n.slot, start, end, p); {
	case end < 0:
		return false
	case b.spans:
		return s.offer(b.to.exact, end)
	}
	if over = s.walk(b.to, end, p); !over {
		s.restore(&kept, p)
	}
	return over
}

// offerOpen offers the routes that match whatever follows i.
func (s *search) offerOpen(x *rare, i int) bool {
	left := len(s.path) - i
	return len(x.nonEmpty) > 0 && left > 1 && s.offer(x.nonEmpty, i) ||
		len(x.anything) > 0 && (left > 0 || s.ignoreSlash) && s.offer(x.anything, i) ||
		len(x.prefixes) > 0 && s.offer(x.prefixes, i)
}

// offer considers routes whose pattern is known to match.
func (s *search) offer(list entries, i int) bool {
	e := s.pick(list)
	if e == nil {
		return false
	}
	s.best, s.bestRank, s.bestAt = e.leaf, e.rank, i
	return !s.ordered
}

// pick returns the entry that would improve on the best match, if any.
func (s *search) pick(list entries) (picked *entry) {
	if len(list) > 16 {
		list = list.from(s.from)
	}
	for i := range list {
		e := &list[i]
		if e.method != s.method && e.method >= s.anyBelow || e.rank < s.from {
			continue
		}
		if e.rank >= s.bestRank {
			break
		}
		if s.ordered || e.method == s.method {
			return e
		}
		if picked == nil {
			picked = e
		}
	}
	return picked
}

func (es entries) from(r rank) entries {
	return es[sort.Search(len(es), func(i int) bool { return es[i].rank >= r }):]
}

func (s *search) capture(slot, start, end int, p *Params) {
	if at := (span{uint32(start), uint32(end)}); uint(slot) < inlineSpans {
		p.spans[slot] = at
	} else {
		s.spillOver(slot, at)
	}
}

//go:noinline
func (s *search) spillOver(slot int, at span) {
	// Slots fill in order, and the full slice expression forces a copy.
	slot -= inlineSpans
	s.spill = append(s.spill[:slot:slot], at)
}

// captured holds the values of the best match while another way is tried.
type captured struct {
	rank  rank
	spans [inlineSpans]span
	spill []span
}

func (s *search) keep(p *Params) captured { return captured{s.bestRank, p.spans, s.spill} }

func (s *search) restore(kept *captured, p *Params) {
	if s.bestRank == kept.rank {
		p.spans, s.spill = kept.spans, kept.spill
	}
}

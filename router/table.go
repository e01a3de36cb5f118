package router

import (
	"slices"
	"strings"
)

// A table is a Tree without its values, so that its code is compiled only once.
type table struct {
	config
	methods methods
	root    node
}

func (t *table) add(method, pattern string, prefix bool, route int) error {
	variants, err := parse(pattern, t.ignoreCase)
	if err != nil {
		return err
	}
	id := t.methods.register(method, prefix)

	// Nodes without entries match nothing, so a conflict needs no undoing.
	lists := make([]*entries, 0, 4)
	added := make([]entry, 0, 4)
	for i, v := range variants {
		if prefix || t.ignoreSlash {
			v = v.withoutTrailingSlash()
		}
		e := entry{id, rankOf(route, i), newLeaf(pattern, v, prefix)}
		list := t.place(v, e)
		if slices.Contains(lists, list) {
			continue // an earlier variant matches the same paths
		}
		if rival := t.rival(*list, id); rival != nil {
			return &ConflictError{method, pattern, rival.pattern, rival.rank.route(), t.samplePath(v)}
		}
		lists, added = append(lists, list), append(added, e)
	}
	for i, list := range lists {
		*list = append(*list, added[i])
	}
	return nil
}

func (t *table) rival(list entries, method methodID) *entry {
	for i := 0; !t.duplicates && i < len(list); i++ {
		if max(list[i].method, anyMethod) == max(method, anyMethod) {
			return &list[i]
		}
	}
	return nil
}

func newLeaf(pattern string, v variant, prefix bool) *leaf {
	l := &leaf{pattern: pattern, prefix: prefix}
	for _, p := range v {
		if p.kind == paramPart {
			l.limited = append(l.limited, len(l.names))
		}
		if p.kind != textPart {
			l.names = append(l.names, p.text)
		}
	}
	l.openEnded = len(v) > 0 && v[len(v)-1].takesAll()
	return l
}

// place returns the list in which a variant belongs, and makes the nodes on the
// way. It notes in e whether that is a list of catch-alls.
func (t *table) place(v variant, e entry) *entries {
	n := &t.root
	for len(v) > 0 {
		// Each round starts at a slash, and so at text.
		text := v[0].text
		if len(v) == 1 {
			n = n.overText(text[1:], t.ignoreCase, e.rank)
			break
		}
		slash := strings.LastIndexByte(text, '/')
		if slash > 0 {
			n = n.overText(text[1:slash], t.ignoreCase, e.rank)
		}
		var piece variant
		piece, v = cutPiece(text[slash+1:], v[1:])
		switch lone := len(piece) == 1; {
		case lone && piece[0].kind == paramPart && piece[0].rule == nil:
			n = n.overParam(e.rank)
		case lone && piece[0].takesAll():
			e.catchAll = true
			if piece[0].rule == nil {
				return &n.needRare(e.rank).anything
			}
			return &n.needRare(e.rank).nonEmpty
		default:
			m := newMatcher(piece, e.prefix, &t.config)
			if n = n.overMatcher(m, e.rank); m.spans {
				return &n.exact
			}
		}
	}
	if e.prefix {
		return &n.needRare(e.rank).prefixes
	}
	return &n.exact
}

// cutPiece takes one segment, which starts with the text lead and goes on in v.
// A segment with a wildcard takes the rest of the pattern with it.
func cutPiece(lead string, v variant) (piece, rest variant) {
	piece = variant{}.with(part{text: lead})
	for i, p := range v {
		if p.kind == wildcardPart {
			return append(piece, v[i:]...), nil
		}
		if slash := strings.IndexByte(p.text, '/'); p.kind == textPart && slash >= 0 {
			return piece.with(part{text: p.text[:slash]}), append(variant{{text: p.text[slash:]}}, v[i+1:]...)
		}
		piece = append(piece, p)
	}
	return piece, nil
}

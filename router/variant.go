package router

import (
	"slices"
	"strings"
)

// maxVariants bounds the work that one pattern can cause: each optional group
// beside another doubles it.
const maxVariants = 256

// A variant is a pattern with each optional part either taken or left out. It
// has no groups, no empty text and no two texts in a row.
type variant []part

// with appends p, and may change the memory of v.
func (v variant) with(p part) variant {
	switch last := len(v) - 1; {
	case p.kind == textPart && p.text == "":
		return v
	case p.kind == textPart && last >= 0 && v[last].kind == textPart:
		v[last].text += p.text
		return v
	}
	return append(v, p)
}

func (v variant) withoutTrailingSlash() variant {
	last := v[len(v)-1]
	if last.kind != textPart {
		return v
	}
	last.text = strings.TrimSuffix(last.text, "/")
	return v[:len(v)-1].with(last)
}

// expand lists the variants in order of preference: with a group before without
// it, the leftmost group deciding first.
func (ps *parser) expand(parts []part) ([]variant, error) {
	variants, err := ps.choices(parts)
	if err != nil {
		return nil, err
	}
	for i, v := range variants {
		if len(v) == 0 {
			variants[i] = variant{{text: "/"}}
		} else if err := ps.check(v); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

func (ps *parser) choices(parts []part) ([]variant, error) {
	heads := []variant{make(variant, 0, len(parts))}
	for _, p := range parts {
		if p.kind != groupPart {
			for i := range heads {
				heads[i] = heads[i].with(p)
			}
			continue
		}
		tails, err := ps.choices(p.group)
		if err != nil {
			return nil, err
		}
		if len(heads)*(len(tails)+1) > maxVariants {
			return nil, ps.tooManyVariants(p.offset)
		}
		var joined []variant
		for _, head := range heads {
			for _, tail := range tails {
				v := slices.Clone(head)
				for _, p := range tail {
					v = v.with(p)
				}
				joined = append(joined, v)
			}
			joined = append(joined, head)
		}
		heads = joined
	}
	return heads, nil
}

func (ps *parser) tooManyVariants(offset int) error {
	return ps.fail(offset, "the optional parts combine in more than %d ways; nest them, or add several routes", maxVariants)
}

func (ps *parser) check(v variant) error {
	if v[0].kind != textPart || v[0].text[0] != '/' {
		return ps.fail(v[0].offset, "a pattern must start with a slash")
	}
	for i, p := range v {
		if p.kind == textPart {
			continue
		}
		if before := v[i-1]; before.kind != textPart && before.rule == nil && p.rule == nil {
			return ps.fail(p.offset, "nothing tells where the parameter before this one ends; put text between them")
		}
		if p.text != "" && slices.ContainsFunc(v[:i], func(q part) bool { return q.kind != textPart && q.text == p.text }) {
			return ps.fail(p.offset, "the name %q is used twice", p.text)
		}
	}
	return nil
}

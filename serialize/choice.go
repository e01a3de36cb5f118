package serialize

import (
	"slices"

	"github.com/lamina-http/lamina/schema"
)

// A fork is the anyOf, the oneOf, the if or the enum of one schema.
type fork struct {
	schema  *schema.Schema
	keyword schema.Keywords
}

// A choice picks the rules for a value: those of the first branch that it passes.
type choice struct {
	keyword   string
	branches  []branch
	otherwise *rules // nil if passing no branch is an error
	common    *rules // what holds whichever is taken
	// foregone is the only outcome that the value's kind leaves, if there is just
	// one. It makes "this object or null" as fast as the object alone.
	foregone *rules
}

type branch struct {
	test       *schema.Schema
	outcome    *rules
	hasSecrets bool
}

// nextChoice returns the first choice still to be made for a value of that
// kind, without the branches that its kind rules out, or nil if none is left.
func (r *rules) nextChoice(kind schema.Kind) *choice {
	for _, s := range r.schemas {
		if f := (fork{s, schema.KeywordAnyOf}); len(s.AnyOf) > 0 && !slices.Contains(r.decided, f) {
			return r.choiceAmong(f, "anyOf", s.AnyOf, kind)
		}
		if f := (fork{s, schema.KeywordOneOf}); len(s.OneOf) > 0 && !slices.Contains(r.decided, f) {
			return r.choiceAmong(f, "oneOf", s.OneOf, kind)
		}
		if f := (fork{s, schema.KeywordIf}); s.If != nil && !slices.Contains(r.decided, f) {
			then := branch{test: s.If, outcome: r.taking(f, s.Then)}
			return &choice{keyword: "if", branches: []branch{then}, otherwise: r.taking(f, s.Else), common: r.taking(f, nil)}
		}
		// A container that is declared only by example must equal an example.
		if f := (fork{s, schema.KeywordEnum}); isEnumerated(s) && !slices.Contains(r.decided, f) {
			equal := branch{test: &schema.Schema{Enum: s.Enum, Const: s.Const}, outcome: r.taking(f, nil)}
			return &choice{keyword: "enum or const", branches: []branch{equal}, common: equal.outcome}
		}
	}
	return nil
}

func (r *rules) choiceAmong(f fork, keyword string, schemas []*schema.Schema, kind schema.Kind) *choice {
	c := &choice{keyword: keyword, common: r.taking(f, nil)}
	for _, s := range schemas {
		if outcome := r.taking(f, s); outcome.allows(kind) {
			c.branches = append(c.branches, branch{test: s, outcome: outcome})
		}
	}
	if len(c.branches) == 1 {
		c.foregone = c.branches[0].outcome
		return c
	}
	for i, b := range c.branches {
		c.branches[i].hasSecrets = ifAnySecret(b.test) != nil
	}
	return c
}

func isEnumerated(s *schema.Schema) bool {
	return (s.Enum != nil || s.Const != nil) && !mentionsObjects(s) && s.Items == nil && s.PrefixItems == nil
}

func (r *rules) taking(f fork, s *schema.Schema) *rules {
	return r.book.intern(append(slices.Clip(r.schemas), s), append(slices.Clip(r.decided), f))
}

// decide returns the rules for v, and v without what is write-only in any
// later branch that it passes too.
func (c *choice) decide(v schema.Value) (*rules, schema.Value, *fault) {
	for i, b := range c.branches {
		if b.test.Validate(v) != nil {
			continue
		}
		var masks []*schema.Schema
		for _, later := range c.branches[i+1:] {
			if later.hasSecrets && later.test.Validate(v) == nil {
				masks = append(masks, later.test)
			}
		}
		return b.outcome, withoutSecrets(v, masks...), nil
	}
	if c.otherwise == nil {
		return nil, v, faultf("value matches no branch of %s", c.keyword)
	}
	return c.otherwise, v, nil
}

package serialize

import (
	"math"
	"slices"

	"github.com/lamina-http/lamina/schema"
)

// A layout is what some rules say about the inside of an object or an array.
// Within it, nil rules mean "not declared".
type layout struct {
	choice *choice // if set, nothing else is: the outcome has the layout
	source *rules

	properties []property
	named      map[string]bool // the names of properties
	patterns   []*schema.Pattern
	// others holds the rules of a member that is not among properties: first
	// when it matches no pattern, then when it matches just patterns[i-1].
	others         []*rules
	treatsAllAlike bool // there are no properties and no patterns

	tuple []*rules
	items *rules // for those after the tuple
}

type property struct {
	name     string
	rules    *rules // nil for a name that is never written
	required bool
	fallback string // the JSON of its default, or ""
}

func (r *rules) newLayout(kind schema.Kind) *layout {
	if c := r.nextChoice(kind); c != nil {
		if c.foregone != nil {
			return c.foregone.layout(kind)
		}
		return &layout{choice: c}
	}
	l := &layout{source: r}
	if kind == schema.KindArray {
		l.layOutItems()
	} else {
		l.layOutProperties()
		l.layOutOthers()
	}
	return l
}

func (l *layout) layOutItems() {
	schemas, book := l.source.schemas, l.source.book
	length := 0
	for _, s := range schemas {
		length = max(length, len(s.PrefixItems))
	}
	for i := range length {
		l.tuple = append(l.tuple, book.rulesOf(itemSchemas(schemas, i)...))
	}
	// A tuple that says nothing of further items does not declare them.
	if rest := itemSchemas(schemas, math.MaxInt); !slices.ContainsFunc(rest, isNever) && (len(rest) > 0 || length == 0) {
		l.items = book.rulesOf(rest...)
	}
}

func (l *layout) layOutProperties() {
	var names []string
	required := map[string]bool{}
	for _, s := range l.source.schemas {
		for _, p := range s.Properties {
			names = append(names, p.Name)
		}
	}
	// With no properties to go by, the required names are all that is declared.
	requiredDeclares := len(names) == 0
	for _, s := range l.source.schemas {
		for _, name := range s.Required {
			names, required[name] = append(names, name), true
		}
	}
	l.named = make(map[string]bool, len(names))
	for _, name := range names {
		if l.named[name] {
			continue
		}
		l.named[name] = true
		schemas := memberSchemas(l.source.schemas, name)
		if isHidden(schemas) {
			continue
		}
		p := property{name: name, required: required[name]}
		if len(schemas) > 0 || requiredDeclares {
			p.rules = l.source.book.rulesOf(schemas...)
			p.fallback = p.rules.defaultText()
		}
		l.properties = append(l.properties, p)
	}
}

func (l *layout) layOutOthers() {
	r := l.source
	for _, s := range r.schemas {
		for _, p := range s.PatternProperties {
			l.patterns = append(l.patterns, p.Pattern)
		}
	}
	l.treatsAllAlike = len(l.named) == 0 && len(l.patterns) == 0
	if !slices.ContainsFunc(r.schemas, declaresMembers) {
		l.others = []*rules{r.book.free}
		return
	}
	for _, only := range append([]*schema.Pattern{nil}, l.patterns...) {
		matches := func(p *schema.Pattern) bool { return p == only }
		l.others = append(l.others, l.rulesUnlessHidden(selectSchemas(r.schemas, nil, matches)))
	}
}

// declaresMembers reports whether s takes an object's members to be only those
// that it lists. An if counts when a branch does, so that taking the other
// branch does not open the object.
func declaresMembers(s *schema.Schema) bool {
	own := func(s *schema.Schema) bool {
		return mentionsObjects(s) || s.Types&schema.TypeObject != 0 && !isEnumerated(s)
	}
	return own(s) || s.If != nil && slices.ContainsFunc(withBranches([]*schema.Schema{s.Then, s.Else}), own)
}

// otherMember returns the rules of a member that properties does not cover.
func (l *layout) otherMember(name string) *rules {
	if l.treatsAllAlike || len(l.patterns) == 0 && l.others[0] == nil {
		return l.others[0]
	}
	if l.named[name] {
		return nil
	}
	matched := 0
	for i, p := range l.patterns {
		if p.MatchString(name) {
			if matched > 0 {
				return l.rulesUnlessHidden(memberSchemas(l.source.schemas, name))
			}
			matched = i + 1
		}
	}
	return l.others[matched]
}

func (l *layout) rulesUnlessHidden(schemas []*schema.Schema) *rules {
	if len(schemas) == 0 || isHidden(schemas) {
		return nil
	}
	return l.source.book.rulesOf(schemas...)
}

func isNever(s *schema.Schema) bool { return s.Never }

// isHidden reports whether a member with these schemas is forbidden or write-only.
func isHidden(schemas []*schema.Schema) bool {
	return slices.ContainsFunc(withConjuncts(nil, schemas...), isNever) || marksWriteOnly(schemas)
}

// memberSchemas returns what the schemas of an object say about one member.
func memberSchemas(schemas []*schema.Schema, name string) []*schema.Schema {
	return selectSchemas(schemas, &name, func(p *schema.Pattern) bool { return p.MatchString(name) })
}

// selectSchemas takes a nil name for one that no properties keyword lists.
func selectSchemas(schemas []*schema.Schema, name *string, matches func(*schema.Pattern) bool) []*schema.Schema {
	var found, unevaluated []*schema.Schema
	for _, s := range schemas {
		var own []*schema.Schema
		if name != nil {
			own = appendNew(own, s.Property(*name))
		}
		for _, p := range s.PatternProperties {
			if matches(p.Pattern) {
				own = append(own, p.Schema)
			}
		}
		if len(own) == 0 {
			own = append(own, s.AdditionalProperties)
		}
		found, unevaluated = appendNew(found, own...), appendNew(unevaluated, s.UnevaluatedProperties)
	}
	if len(found) == 0 {
		return unevaluated
	}
	return found
}

// itemSchemas returns what the schemas of an array say about one item.
func itemSchemas(schemas []*schema.Schema, index int) []*schema.Schema {
	var found, unevaluated []*schema.Schema
	for _, s := range schemas {
		if index < len(s.PrefixItems) {
			found = appendNew(found, s.PrefixItems[index])
		} else {
			found = appendNew(found, s.Items)
		}
		unevaluated = appendNew(unevaluated, s.UnevaluatedItems)
	}
	if len(found) == 0 {
		return unevaluated
	}
	return found
}

// defaultText returns the JSON of the first default, which is not itself checked.
func (r *rules) defaultText() string {
	for _, s := range r.schemas {
		if s.Default != nil {
			if text, f := writeWholeValue(nil, withoutSecrets(*s.Default, r.schemas...), defaultMaxDepth); f == nil {
				return string(text)
			}
		}
	}
	return ""
}

// writeMissing deals with a property that a map or a generic value lacks.
func (p *property) writeMissing(b []byte) ([]byte, *fault) {
	if p.fallback != "" {
		b, f := writeKey(b, p.name)
		return append(b, p.fallback...), f
	}
	if p.required {
		return b, &fault{message: missingRequired}
	}
	return b, nil
}

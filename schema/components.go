package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Components writes many schemas against one set of named definitions, as an
// OpenAPI document has them. It is not safe for concurrent use.
type Components struct {
	prefix    string
	filed     map[string]*Schema
	written   []Member
	addresses map[*Schema]string
	shared    map[*Schema]bool
}

// NewComponents returns an empty set whose references start with prefix, such as
// "#/components/schemas/".
func NewComponents(prefix string) *Components {
	return &Components{prefix: prefix, filed: map[string]*Schema{}, addresses: map[*Schema]string{}, shared: map[*Schema]bool{}}
}

// Add returns s as JSON Schema 2020-12, in which each named or shared schema (s
// too) is a reference into the set. Schemas with one name and the same content
// share an entry; if they differ, the later gets a number, as in User_2.
func (c *Components) Add(s *Schema) Value {
	c.findShared(s)
	return c.subschema(s)
}

// Schemas returns the set as an object, sorted by name.
func (c *Components) Schemas() Value {
	return Object(slices.SortedFunc(slices.Values(c.written), func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })...)
}

// findShared marks the nodes with more than one way in, which every cycle has.
func (c *Components) findShared(root *Schema) {
	reached := map[*Schema]bool{root: true}
	for node := range root.Walk() {
		for _, link := range node.links() {
			if reached[*link] {
				c.shared[*link] = true
			}
			reached[*link] = true
		}
	}
}

func (c *Components) write(s *Schema) Value { return writeNode(s, c.address, c.subschema) }

func (c *Components) subschema(s *Schema) Value {
	if s.Name == "" && !c.shared[s] {
		return c.write(s)
	}
	return Object(Member{"$ref", String(c.address(s))})
}

// address files s, if need be, and returns the reference to it.
func (c *Components) address(s *Schema) string {
	if address, known := c.addresses[s]; known {
		return address
	}
	stem := componentName(s.Name)
	name := stem
	for n := 2; c.filed[name] != nil && !sameSchema(c.filed[name], s, map[[2]*Schema]bool{}); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	c.addresses[s] = c.prefix + name
	if c.filed[name] == nil {
		c.filed[name] = s
		body := c.write(s)
		c.written = append(c.written, Member{name, body})
	}
	return c.addresses[s]
}

// componentName keeps to the characters that OpenAPI allows, none of which needs escaping.
func componentName(name string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name), "Schema")
}

// sameSchema compares two graphs. Pairs already under comparison count as the
// same, which ends cycles.
func sameSchema(a, b *Schema, assumed map[[2]*Schema]bool) bool {
	if a == b || assumed[[2]*Schema{a, b}] {
		return true
	}
	assumed[[2]*Schema{a, b}] = true
	return a.Name == b.Name && outline(a) == outline(b) &&
		slices.EqualFunc(a.links(), b.links(), func(x, y **Schema) bool { return sameSchema(*x, *y, assumed) })
}

// outline writes a node with blanks for its subschemas.
func outline(s *Schema) string {
	return writeNode(s, func(*Schema) string { return "#" }, func(*Schema) Value { return Value{} }).String()
}

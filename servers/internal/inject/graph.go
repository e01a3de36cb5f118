package inject

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/web"
)

// Node is a definition in its module, joined to what it needs.
type Node struct {
	Definition
	module       *Module
	dependencies []*Node
	linked       bool
	// perRequest is true for request scope, which spreads to every consumer.
	perRequest bool
	instance   reflect.Value
}

// PerRequest reports whether the node's value is made for each request.
func (n *Node) PerRequest() bool { return n.perRequest }

// Graph holds the providers of an app.
type Graph struct {
	mistakes *setup.Errors
	modules  []*Module // imports before importers
	own      map[*Module]map[reflect.Type]*Node
	byType   map[reflect.Type][]*Node
	nodes    []*Node
	exchange *Node
	created  []any
}

// NewGraph joins the providers of root and of all that it imports, and records
// what is missing, hidden or circular. An override replaces every provider of its type.
func NewGraph(root *Module, overrides []Definition, mistakes *setup.Errors) *Graph {
	g := &Graph{mistakes: mistakes, own: map[*Module]map[reflect.Type]*Node{}, byType: map[reflect.Type][]*Node{}}
	g.exchange = &Node{Definition: Definition{Type: reflect.TypeFor[*web.Exchange]()}, linked: true, perRequest: true}
	g.collect(root)
	for _, override := range overrides {
		if g.sound(override) && len(g.byType[override.Type]) == 0 {
			mistakes.Addf(override.Site, "no module provides %s, so there is nothing to override; name the provided type exactly", override.Type)
		}
		for _, n := range g.byType[override.Type] {
			override.Exported = n.Exported
			n.Definition = override
		}
	}
	return g
}

func (g *Graph) sound(d Definition) bool {
	if d.Mistake != nil {
		g.mistakes.Addf(d.Site, "%w", d.Mistake)
	}
	return d.Mistake == nil
}

func (g *Graph) collect(m *Module) {
	if g.own[m] != nil {
		return
	}
	own := map[reflect.Type]*Node{}
	g.own[m] = own
	for _, imported := range slices.Concat(m.Imports, m.ReExports) {
		g.collect(imported)
	}
	g.modules = append(g.modules, m)
	for _, d := range m.Definitions {
		if !g.sound(d) {
			continue
		}
		if rival := own[d.Type]; rival != nil {
			g.mistakes.Addf(d.Site, "module %s already provides %s at %s; remove one, or give one a type of its own", m.Name, d.Type, rival.Site)
			continue
		}
		n := &Node{Definition: d, module: m}
		own[d.Type], g.byType[d.Type], g.nodes = n, append(g.byType[d.Type], n), append(g.nodes, n)
	}
}

// Provides reports whether any module provides t.
func (g *Graph) Provides(t reflect.Type) bool { return len(g.byType[t]) > 0 }

// Add joins a consumer that nothing can depend on, such as a controller. It
// returns nil if the definition is unsound.
func (g *Graph) Add(m *Module, d Definition) *Node {
	if !g.sound(d) {
		return nil
	}
	n := &Node{Definition: d, module: m}
	g.nodes = append(g.nodes, n)
	g.link(n, nil)
	return n
}

// Use joins a consumer of the provider of t, as module m sees it.
func (g *Graph) Use(m *Module, t reflect.Type, site setup.Site) *Node {
	return g.Add(m, Definition{Type: t, Site: site, needs: []reflect.Type{t}, alias: true,
		make: func(args []reflect.Value) (reflect.Value, error) { return args[0], nil }})
}

// Link joins the providers that no consumer has needed yet.
func (g *Graph) Link() {
	for _, n := range g.nodes {
		g.link(n, nil)
	}
}

func (g *Graph) link(n *Node, chain []*Node) {
	if start := slices.Index(chain, n); start >= 0 {
		g.mistakes.Addf(n.Site, "providers need each other in a circle: %s; move what they share into a third provider",
			describe(append(slices.Clip(chain[start:]), n), nil))
		return
	}
	if n.linked {
		return
	}
	chain = append(chain, n)
	n.perRequest = n.Scope == Request
	for _, t := range n.needs {
		dependency, advice := g.find(n.module, t)
		if dependency == nil {
			g.mistakes.Addf(n.Site, "%s: %s", describe(chain, t), advice)
			continue
		}
		g.link(dependency, chain)
		n.dependencies = append(n.dependencies, dependency)
		n.perRequest = n.perRequest || dependency.perRequest
	}
	n.linked = true
}

func describe(chain []*Node, last reflect.Type) string {
	var names []string
	for i, n := range chain {
		// A consumer made by Use has the type that it needs.
		if i > 0 || !n.alias || n.needs[0] != n.Type {
			names = append(names, n.Type.String())
		}
	}
	if last != nil {
		names = append(names, last.String())
	}
	return strings.Join(names, " -> ")
}

// find returns the provider of t that m sees, or says why there is none.
func (g *Graph) find(m *Module, t reflect.Type) (found *Node, advice string) {
	if n := g.own[m][t]; n != nil {
		return n, ""
	}
	if t == g.exchange.Type {
		return g.exchange, ""
	}
	visible := g.exportedBy(slices.Concat(m.Imports, m.ReExports), t)
	if len(visible) == 0 {
		visible = g.exportedBy(slices.DeleteFunc(slices.Clone(g.modules), func(m *Module) bool { return !m.Global }), t)
	}
	switch others := g.byType[t]; {
	case len(visible) == 1:
		return visible[0], ""
	case len(visible) > 1:
		return nil, fmt.Sprintf("module %s gets it from both %s and %s; import only one", m.Name, visible[0].module.Name, visible[1].module.Name)
	case len(others) == 0:
		return nil, fmt.Sprintf("no module provides it; add a provider to module %s, or import a module that exports one", m.Name)
	case !others[0].Exported:
		return nil, fmt.Sprintf("module %s provides it but does not export it; add nest.Exported() at %s", others[0].module.Name, others[0].Site)
	default:
		return nil, fmt.Sprintf("module %s exports it; add that to the Imports of module %s", others[0].module.Name, m.Name)
	}
}

func (g *Graph) exportedBy(modules []*Module, t reflect.Type) (nodes []*Node) {
	seen := map[*Module]bool{}
	for i := 0; i < len(modules); i++ {
		if m := modules[i]; !seen[m] {
			seen[m] = true
			modules = append(modules, m.ReExports...)
			if n := g.own[m][t]; n != nil && n.Exported {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

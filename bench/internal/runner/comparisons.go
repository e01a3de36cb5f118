package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/bench/internal/bare"
	"github.com/lamina-http/lamina/bench/internal/floor"
	"github.com/lamina-http/lamina/bench/internal/routes"
	"github.com/lamina-http/lamina/bench/internal/serve"
)

// manyConnections is the scale workload's count.
const manyConnections = 5000

// A comparison asks for one server's CPU per request over another's.
type comparison struct {
	group            string
	subject, against subject
	routes           []string
	// connections, if not 0, replaces the usual count for subject alone.
	connections int
}

func onFast(name string) subject { return subject{Server: name, Engine: serve.FastHTTP} }

func (p *Plan) mainRoutes() []string { return orElse(p.Routes, p.preset.routes) }

func (p *Plan) oneRoute() []string { return orElse(p.Routes, []string{routes.JSON}) }

// againstBare ends with bare against its own copy, which shows the method's noise.
func (p *Plan) againstBare() (list []comparison) {
	for _, s := range p.subjects(serve.Styles()...) {
		if isStyle(s.Server) {
			list = append(list, comparison{group: "bare", subject: s, against: subject{Server: bare.Name, Engine: s.Engine}, routes: p.mainRoutes()})
		}
	}
	twin := subject{Server: bare.Name, Engine: p.Engines[0]}
	return append(list, comparison{group: "noise", subject: twin, against: twin, routes: p.mainRoutes()[:1]})
}

// againstPeers sets each style beside the rival that its users would weigh it against.
func (p *Plan) againstPeers() (list []comparison) {
	add := func(ours subject, peer string, patterns ...string) {
		if len(p.Routes) > 0 {
			patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return !slices.Contains(p.Routes, pattern) })
		}
		for _, rival := range p.expand(subject{Server: peer}) {
			list = append(list, comparison{group: "peers", subject: ours, against: rival, routes: patterns})
		}
	}
	add(onFast("fastify"), "fiber-goccy", routes.JSON, routes.User, routes.Echo, routes.Validate)
	add(onFast("fastify"), "fiber-sonic", routes.List)
	add(with(onFast("fastify"), portable), "fiber-goccy", routes.JSON, routes.User)
	for _, ours := range []subject{onFast("hono"), with(onFast("express"), lean), onFast("nest-fastify")} {
		add(ours, "fiber-goccy", routes.JSON, routes.User, routes.Echo, routes.Validate)
	}
	add(subject{Server: "fastify", Engine: serve.NetHTTP}, "gin", routes.JSON, routes.User, routes.Echo, routes.Validate, routes.List)
	for _, style := range serve.Styles() {
		add(onFast(style), "node-"+style, routes.JSON, routes.User, routes.Echo)
	}
	add(onFast("hono"), "bun-hono", routes.JSON, routes.User, routes.Echo)
	return list
}

// againstDefaults prices each variant on the routes where it can matter.
func (p *Plan) againstDefaults() (list []comparison) {
	add := func(base subject, variant string, patterns ...string) {
		list = append(list, comparison{group: "variants", subject: with(base, variant), against: base, routes: orElse(p.Routes, patterns)})
	}
	bases := p.subjects("express", "fastify", "nest-express")
	for i := range bases {
		bases[i].Variant = ""
	}
	for _, s := range unique(bases) {
		switch onExpress := strings.HasSuffix(s.Server, "express"); {
		case !isStyle(s.Server):
		case onExpress:
			add(s, lean, routes.JSON, routes.List)
		default:
			add(s, noSchema, routes.JSON, routes.Echo, routes.Validate, routes.List)
			add(s, shopRoutes, routes.User)
			if s.Engine == serve.FastHTTP {
				// The connection's own gain, and then the layers' cost without it.
				add(s, portable, routes.JSON)
				list = append(list, comparison{group: "variants", subject: with(s, portable), against: onFast(bare.Name), routes: p.oneRoute()})
			}
		}
	}
	return list
}

func (p *Plan) againstFloor() (list []comparison) {
	for _, s := range p.subjects("fastify", bare.Name, "fiber-goccy") {
		if s.Server != floor.Name {
			list = append(list, comparison{group: "floor", subject: s, against: floorSubject(), routes: p.oneRoute()})
		}
	}
	return list
}

func (p *Plan) againstFewConnections() (list []comparison) {
	for _, s := range p.subjects("fastify", "fiber-goccy") {
		list = append(list, comparison{group: "connections", subject: s, against: s, routes: p.oneRoute(), connections: manyConnections})
	}
	return list
}

// chosenComparisons reads the user's own pairs. A side with no engine takes the
// other side's, or else the first chosen one.
func (p *Plan) chosenComparisons() (list []comparison, err error) {
	for _, text := range unique(p.Ratios) {
		texts := strings.Split(text, "/")
		if len(texts) != 2 {
			return nil, fmt.Errorf("--ratio takes two servers, such as fastify/bare, not %q", text)
		}
		var sides [2]subject
		engine := p.Engines[0]
		for i := range sides {
			if sides[i], err = p.parseSelector(texts[i]); err != nil {
				return nil, err
			}
			if peer, isPeer := p.peer(sides[i].Server); isPeer {
				sides[i].Engine = peer.Engine
			} else if sides[i].Server == floor.Name {
				sides[i] = floorSubject()
			}
			if slices.Contains(serve.Engines(), sides[i].Engine) {
				engine = sides[i].Engine
			}
		}
		for i := range sides {
			if sides[i].Engine == "" {
				sides[i].Engine = engine
			}
		}
		list = append(list, comparison{group: "chosen", subject: sides[0], against: sides[1], routes: p.mainRoutes()})
	}
	return list, nil
}

// narrow keeps the comparisons that the user's servers allow: if they name any
// of ours, the subject must be one; if any peer, so must a rival be.
func (p *Plan) narrow(list []comparison) []comparison {
	allows := func(s subject) bool {
		named := false
		for _, selector := range p.selectors {
			if matches(selector, s) {
				return selector.Engine != "" || p.onChosenEngine(s)
			}
			named = named || isOurs(selector.Server) == isOurs(s.Server)
		}
		return !named && p.onChosenEngine(s)
	}
	return slices.DeleteFunc(list, func(c comparison) bool {
		return !allows(c.subject) || !isOurs(c.against.Server) && !allows(c.against)
	})
}

package ladder

import (
	"strings"

	"github.com/lamina-http/lamina/servers/examples"
	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/web"
)

// The layers, from the bottom.
const (
	engineLayer     = "engine"
	seamLayer       = "seam"
	routerLayer     = "router"
	parserLayer     = "body parser"
	validationLayer = "validation"
	serializerLayer = "serializer"
	pipelineLayer   = "pipeline"
	etagLayer       = "ETag"
	nestLayer       = "Nest"
)

// The styles that can carry a request by themselves.
const (
	expressPlatform = "express"
	fastifyPlatform = "fastify"
	honoPlatform    = "hono"
)

// These stand in an engine's place for what is timed without one: whole requests
// that are handed straight to an app, and one library's call in a loop.
const (
	noEngine  = "no engine"
	noRequest = "a library's loop"
)

// A design says how each figure of a job follows from what is timed.
type design struct {
	ladders      []ladderDesign
	gaps         map[string]formula
	calibrations []calibrationDesign
}

type calibrationDesign struct{ injected, measured formula }

type ladderDesign struct {
	style, engine string
	total         formula
	layers        []layerDesign
}

// A layerDesign measures one layer twice over: alone, and as the step from the rung below.
type layerDesign struct {
	layerInfo
	alone, step formula
}

type layerInfo struct {
	Name string
	// TimedOn is the engine, or its stand-in, whose noise floor applies to the layer alone.
	TimedOn string
	// Replaces is set for a peer, and Extra for a rung above the example server.
	Replaces string
	Extra    bool
}

func (r *rig) design() design {
	d := design{gaps: map[string]formula{}}
	for _, engine := range r.Engines {
		for _, style := range r.Styles {
			d.ladders = append(d.ladders, r.ladder(style, engine))
		}
		server := r.example(r.Styles[0], false)
		d.gaps[engine] = r.on(engine, twin(server)).minus(r.on(engine, server))
		d.calibrations = append(d.calibrations, r.calibrate(engine, server))
	}
	platform := strings.TrimPrefix(r.Styles[0], "nest-")
	skeleton, find := r.skeleton(platform), r.tree(platform, r.table)
	d.gaps[noRequest] = r.alone(part{"second " + find.name, find.build}).minus(r.alone(find))
	d.gaps[noEngine] = r.direct(twin(skeleton)).minus(r.direct(skeleton))
	return d
}

// twin is a second copy of a, at other addresses.
func twin(a app) app { return app{"second " + a.name, a.build} }

// example is the very app that `lamina serve` runs.
func (r *rig) example(style string, lean bool) app {
	name := style
	if lean {
		name = "lean " + style
	}
	return app{name, func() (web.Handler, error) {
		return examples.New(style, model.Options{Lean: lean, Routes: r.Table})
	}}
}

// A climb is a ladder under construction.
type climb struct {
	*rig
	ladderDesign
	// below is the highest rung so far.
	below formula
}

func (c *climb) add(name, timedOn string, alone, rung formula) {
	c.layers = append(c.layers, layerDesign{layerInfo{Name: name, TimedOn: timedOn}, alone, rung.minus(c.below)})
	c.below = rung
}

// library adds a library's layer, and in a full run its peers in the same place.
func (c *climb) library(name string, own part, peers []peer, alone, rung func(part) formula) {
	if c.Full {
		for _, p := range peers {
			info := layerInfo{Name: p.label, TimedOn: noRequest, Replaces: name}
			c.layers = append(c.layers, layerDesign{info, alone(p.part), rung(p.part).minus(c.below)})
		}
	}
	c.add(name, noRequest, alone(own), rung(own))
}

func (r *rig) ladder(style, engine string) ladderDesign {
	platform, isNest := strings.CutPrefix(style, "nest-")
	c := &climb{rig: r, ladderDesign: ladderDesign{style: style, engine: engine}}
	read, canned := r.unparsed(), r.canned()
	// Copying a canned reply into the seam's buffer is work that no real rung does.
	cannedRung := func(parts ...part) formula {
		return r.on(engine, assemble(append(parts, canned)...)).minus(r.alone(canned))
	}

	c.add(engineLayer, engine, r.stock(engine), r.stock(engine))
	seam := cannedRung(read)
	c.add(seamLayer, engine, seam.minus(r.stock(engine)), seam)

	find := r.tree(platform, r.table)
	c.library(routerLayer, find, r.rivalRouters(r.table), r.alone, func(p part) formula { return cannedRung(p, read) })
	reading := func(p part) formula { return cannedRung(find, p) }
	if r.parser.name != "" {
		c.library(parserLayer, r.parser, r.parserPeers, r.alone, reading)
		read = r.parser
	}
	if r.validator.name != "" {
		c.library(validationLayer, r.validator, r.validatorPeers, func(p part) formula { return r.alone(p).minus(r.alone(r.parser)) }, reading)
		read = r.validator
	}
	write := r.dynamic
	if isNest || platform == fastifyPlatform {
		write = r.typed
	}
	c.library(serializerLayer, write, r.serializerPeers, r.alone, func(p part) formula { return r.on(engine, assemble(find, read, p)) })

	// A skeleton still passes the seam and looks up its one route.
	skeleton := r.direct(r.skeleton(platform))
	oneRoute := r.tree(platform, []model.Route{{Method: r.route.Method, Pattern: r.route.Pattern}})
	pipeline := skeleton.minus(r.direct(assemble(r.unparsed(), canned))).minus(r.alone(oneRoute))
	c.add(pipelineLayer, noEngine, pipeline, r.on(engine, r.example(platform, platform == expressPlatform)))
	if platform == expressPlatform {
		tagging := r.on(engine, assemble(r.unparsed(), canned, expressHeaders())).minus(r.on(engine, assemble(r.unparsed(), canned)))
		c.add(etagLayer, engine, tagging, r.on(engine, r.example(platform, false)))
	}
	c.total = r.on(engine, r.example(style, false))
	if isNest {
		c.add(nestLayer, noEngine, r.direct(r.nestSkeleton(platform)).minus(skeleton), c.total)
		if r.Full {
			c.addExtras(platform)
		}
	}
	return c.ladderDesign
}

// addExtras times each extra alone on Nest's skeleton, and stacks them on the engine.
func (c *climb) addExtras(platform string) {
	extras := nestExtras()
	for i, extra := range extras {
		c.layers = append(c.layers, layerDesign{
			layerInfo: layerInfo{Name: extra, TimedOn: noEngine, Extra: true},
			alone:     c.direct(c.nestSkeleton(platform, extra)).minus(c.direct(c.nestSkeleton(platform))),
			step:      c.on(c.engine, c.nestSkeleton(platform, extras[:i+1]...)).minus(c.on(c.engine, c.nestSkeleton(platform, extras[:i]...))),
		})
	}
}

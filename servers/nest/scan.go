package nest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"

	"github.com/lamina-http/lamina/servers/internal/inject"
	"github.com/lamina-http/lamina/servers/internal/setup"
)

// scanner turns modules into a graph of providers and a list of endpoints.
type scanner struct {
	app      *App
	modules  map[*Module]*inject.Module
	order    []*Module // a module before its imports, as Nest adds routes
	settings declaration
	injected []*enhancer
	mistakes setup.Errors
}

func (s *scanner) scan(root *Module, options []Option) {
	s.translate(root)
	// Overrides must be known before anything is joined, so each list is read first.
	lists := make([]declaration, len(s.order)+1)
	for i, m := range s.order {
		lists[i].read(m.AppWide, appLevel, &s.mistakes)
	}
	lists[len(s.order)].read(options, appLevel, &s.mistakes)
	s.settings.guardOverrides = map[reflect.Type]Guard{}
	for _, d := range lists {
		s.settings.prefix = cmp.Or(d.prefix, s.settings.prefix)
		s.settings.overrides = append(s.settings.overrides, d.overrides...)
		maps.Copy(s.settings.guardOverrides, d.guardOverrides)
	}
	s.app.graph = inject.NewGraph(s.modules[root], s.settings.overrides, &s.mistakes)

	s.app.global = &endpoint{app: s.app}
	for i, m := range append(slices.Clip(s.order), root) {
		s.app.global = s.extend(s.app.global, &lists[i], m)
	}
	for _, m := range s.order {
		for _, c := range m.Controllers {
			s.addController(m, c)
		}
	}
	s.app.graph.Link()
}

func (s *scanner) translate(m *Module) *inject.Module {
	if known := s.modules[m]; known != nil {
		return known
	}
	t := &inject.Module{Name: cmp.Or(m.Name, fmt.Sprintf("#%d (it has no Name)", len(s.order)+1)), Global: m.Global}
	s.modules[m], s.order = t, append(s.order, m)
	for _, p := range m.Providers {
		if p.definition.Type == nil && p.definition.Mistake == nil {
			s.mistakes.Addf(setup.Here(), "module %s has an empty provider; make it with Provide, Value or Bind", t.Name)
			continue
		}
		t.Definitions = append(t.Definitions, p.definition)
	}
	t.Imports, t.ReExports = s.translateAll(t, m.Imports), s.translateAll(t, m.ReExports)
	return t
}

func (s *scanner) translateAll(importer *inject.Module, modules []*Module) (translated []*inject.Module) {
	for _, m := range modules {
		if m == nil {
			s.mistakes.Addf(setup.Here(), "module %s imports a nil module; check that it has been initialised", importer.Name)
			continue
		}
		translated = append(translated, s.translate(m))
	}
	return translated
}

// extend returns a copy of outer with what an inner level adds.
func (s *scanner) extend(outer *endpoint, d *declaration, m *Module) *endpoint {
	e := *outer
	e.metadata = append(slices.Clip(e.metadata), d.metadata...)
	e.headers = append(slices.Clip(e.headers), d.headers...)
	e.bodyLimit = cmp.Or(d.bodyLimit, e.bodyLimit)
	for i := range d.enhancers {
		added := &d.enhancers[i]
		s.join(added, m)
		e.enhancers[added.role] = append(slices.Clip(e.enhancers[added.role]), added)
	}
	return &e
}

func (s *scanner) join(e *enhancer, m *Module) {
	switch {
	case e.typ == nil:
		if e.plain == nil {
			s.mistakes.Addf(e.site, "the middleware is nil; pass a function")
		}
	case e.role == guardRole && s.settings.guardOverrides[e.typ] != nil:
		e.fixed = s.settings.guardOverrides[e.typ]
	case !s.app.graph.Provides(e.typ) && stateless(e.typ) != nil:
		e.fixed = stateless(e.typ)
	default:
		e.node = s.app.graph.Use(s.modules[m], e.typ, e.site)
		s.injected = append(s.injected, e)
	}
}

// stateless returns a value of a struct type without fields, or of a pointer to one.
func stateless(t reflect.Type) any {
	switch {
	case t.Kind() == reflect.Struct && t.NumField() == 0:
		return reflect.Zero(t).Interface()
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct && t.Elem().NumField() == 0:
		return reflect.New(t.Elem()).Interface()
	}
	return nil
}

func (s *scanner) addController(m *Module, c Controller) {
	if c.definition.Type == nil && c.definition.Mistake == nil {
		s.mistakes.Addf(setup.Here(), "module %s has an empty controller; make it with Control", s.modules[m].Name)
		return
	}
	var d declaration
	d.read(c.options, controllerLevel, &s.mistakes)
	controller := &enhancer{typ: c.definition.Type, site: c.definition.Site, node: s.app.graph.Add(s.modules[m], c.definition)}
	if controller.node == nil {
		return
	}
	s.injected = append(s.injected, controller)
	shared := s.extend(s.app.global, &d, m)
	shared.controller = controller
	for _, r := range d.routes {
		var own declaration
		own.read(r.options, routeLevel, &s.mistakes)
		e := s.extend(shared, &own, m)
		e.route, e.pattern, e.status = r, joinPath(s.settings.prefix, c.prefix, r.pattern), own.status
		if err := s.compile(e); err != nil {
			s.mistakes.Addf(r.site, "%s %s: %w", r.method, e.pattern, err)
		}
		s.app.endpoints = append(s.app.endpoints, e)
	}
}

func (s *scanner) compile(e *endpoint) (err error) {
	if e.status == 0 && e.route.method == http.MethodPost {
		e.status = http.StatusCreated
	}
	switch {
	case e.route.function.IsNil():
		return errors.New("the handler is nil; pass a method such as (*Controller).Find")
	case !e.controller.typ.AssignableTo(e.route.receiver):
		return fmt.Errorf("the handler is a method of %s, but the controller's constructor returns %s; make them the same", e.route.receiver, e.controller.typ)
	case e.status != 0 && (e.status < 200 || e.status > 599):
		return fmt.Errorf("%d is not a final HTTP status; use one from 200 to 599", e.status)
	}
	if e.translated, err = s.app.host.Translate(e.pattern); err != nil {
		return err
	}
	return e.route.compile(e)
}

package ladder

import (
	"cmp"
	"slices"
	"time"

	"github.com/lamina-http/lamina/bench/internal/routes"
	"github.com/lamina-http/lamina/bench/internal/runner"
	"github.com/lamina-http/lamina/bench/internal/serve"
	"github.com/lamina-http/lamina/servers/examples/model"
)

// Routes returns those that have a ladder: the ones that neither wait nor query.
func Routes() []string {
	return []string{routes.JSON, routes.User, routes.Echo, routes.Search, routes.Validate, routes.Static, routes.List}
}

func threeRoutes() []string { return []string{routes.JSON, routes.User, routes.Echo} }

// A job is what one process measures.
type job struct {
	Route           string
	Table           model.RouteSet
	Styles, Engines []string
	// Full adds the swaps and Nest's extra rungs.
	Full   bool
	Budget time.Duration
}

type plan struct {
	routes []string
	jobs   []job
	rounds int
	// kernelSpell is the load on the floor, for each route in each round.
	kernelSpell time.Duration
}

func newPlan(scope runner.Scope) plan {
	const ms = time.Millisecond
	// Six rounds are the fewest that give a 95% interval; nine let it drop the extremes.
	p := plan{routes: threeRoutes(), rounds: 9, kernelSpell: 100 * ms}
	each := job{Styles: narrow(serve.Styles(), scope.Servers), Engines: narrow(serve.Engines(), scope.Engines), Budget: 1700 * ms}
	switch scope.Preset {
	case runner.Quick:
		p.rounds, p.kernelSpell, each.Budget = 6, 50*ms, 750*ms
	case runner.Full:
		p.routes = append(p.routes, routes.Validate, routes.List)
		each.Full, each.Budget = true, 2200*ms
	}
	p.rounds = cmp.Or(scope.Rounds, p.rounds)
	if len(scope.Routes) > 0 {
		p.routes = narrow(Routes(), scope.Routes)
	}
	if len(each.Styles) == 0 || len(each.Engines) == 0 {
		return plan{}
	}
	// Fewer servers take fewer turns, though they still need the rungs below them.
	const sharedRungs = 2
	each.Budget = each.Budget * time.Duration((len(each.Styles)+sharedRungs)*len(each.Engines)) /
		time.Duration((len(serve.Styles())+sharedRungs)*len(serve.Engines()))
	for _, each.Route = range p.routes {
		for _, each.Table = range tablesFor(each.Route, each.Full) {
			p.jobs = append(p.jobs, each)
		}
	}
	return p
}

func tablesFor(route string, full bool) []model.RouteSet {
	switch {
	case !full:
		return []model.RouteSet{model.AllRoutes}
	case slices.Contains(threeRoutes(), route):
		return []model.RouteSet{model.ThreeRoutes, model.ShopRoutes}
	}
	return []model.RouteSet{model.AllRoutes, model.ShopRoutes}
}

// narrow keeps those of all that were chosen. No choice keeps them all.
func narrow(all, chosen []string) []string {
	return slices.DeleteFunc(all, func(name string) bool { return len(chosen) > 0 && !slices.Contains(chosen, name) })
}

func (p plan) estimate() time.Duration {
	const startingUp = 30 * time.Millisecond
	round := time.Duration(len(p.routes)) * (p.kernelSpell + startingUp)
	for _, j := range p.jobs {
		round += j.Budget + startingUp
	}
	return time.Duration(p.rounds) * round
}

package runner

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bench/internal/result"
)

func mustPlan(t *testing.T, o Options) *Plan {
	p, err := NewPlan(o)
	require.NoError(t, err)
	return p
}

// visits lists whom each step of a workload starts.
func visits(p *Plan, workload string) (list []string) {
	for _, s := range p.steps {
		if s.workload == workload {
			list = append(list, fmt.Sprint(s.needs))
		}
	}
	return list
}

func TestTheDefaultCoversEveryStyleAndEngineInInterleavedRounds(t *testing.T) {
	p := mustPlan(t, Options{})
	load := visits(p, loadWorkload)
	const servers = 1 + 6*2
	require.Len(t, load, 3*servers)
	assert.Len(t, unique(load[:servers]), servers)
	assert.Equal(t, load[:servers], load[2*servers:])
	assert.Len(t, unique(visits(p, ratiosWorkload)), 5*2+1)
	assert.Contains(t, visits(p, ratiosWorkload), "[nest-express (nethttp) bare (nethttp)]")

	// The layer table takes the rest of five minutes, and of one.
	assert.InDelta(t, 240, estimate(p.steps).Seconds(), 15)
	quick := mustPlan(t, Options{Preset: Quick})
	assert.InDelta(t, 40, estimate(quick.steps).Seconds(), 5)
	assert.Equal(t, unique(load), unique(visits(quick, loadWorkload)))
}

func TestThePublishedPreset(t *testing.T) {
	p := mustPlan(t, Options{Preset: Published, Peers: true})
	assert.Equal(t, []any{100, 3, 3 * time.Second, 8 * time.Second, []string{loadWorkload}}, []any{p.Connections, p.Rounds, p.Warmup, p.Duration, p.Workloads})
}

func TestNarrowing(t *testing.T) {
	for name, c := range map[string]struct {
		options  Options
		workload string
		want     []string
	}{
		"a style on one engine": {Options{Servers: []string{"hono"}, Engines: []string{"nethttp"}}, ratiosWorkload, []string{"[hono (nethttp) bare (nethttp)]"}},
		"variants and repeats": {Options{Servers: []string{"express+no-schema+lean@nethttp", "fastify+portable", "floor", "floor"}}, loadWorkload,
			[]string{"[express lean no-schema (nethttp)]", "[fastify portable (fasthttp)]", "[floor (tcp)]"}},
		"a peer by name":          {Options{Servers: []string{"gin"}}, peerRatiosWorkload, []string{"[fastify (nethttp) gin (nethttp)]"}},
		"a style's rivals":        {Options{Servers: []string{"express"}, Peers: true}, peerRatiosWorkload, []string{"[express lean (fasthttp) fiber-goccy (fasthttp)]", "[express (fasthttp) node-express (node)]"}},
		"both sides named":        {Options{Servers: []string{"hono", "bun-hono"}}, peerRatiosWorkload, []string{"[hono (fasthttp) bun-hono (bun)]"}},
		"a route's rivals":        {Options{Peers: true, Routes: []string{"/list"}}, peerRatiosWorkload, []string{"[fastify (fasthttp) fiber-sonic (fasthttp)]", "[fastify (nethttp) gin (nethttp)]"}},
		"a pair shares an engine": {Options{Ratios: []string{"hono/bare@nethttp", "hono/gin", "bare/floor"}}, chosenWorkload, []string{"[hono (nethttp) bare (nethttp)]", "[hono (nethttp) gin (nethttp)]", "[bare (fasthttp) floor (tcp)]"}},
		"peers with a database": {Options{Servers: []string{"hono@fasthttp"}, Peers: true, Postgres: true}, databaseWorkload,
			[]string{"[hono (fasthttp)]", "[node-express (node)]", "[node-fastify (node)]"}},
	} {
		assert.Equal(t, c.want, unique(visits(mustPlan(t, c.options), c.workload)), name)
	}
}

func TestEveryWorkloadRunsAlone(t *testing.T) {
	for _, workload := range Workloads() {
		p := mustPlan(t, Options{Workloads: []string{workload}, Postgres: true, Layers: new(recordedLayers)})
		assert.NotEmpty(t, p.steps, workload)
		assert.Len(t, visits(p, workload), len(p.steps), workload)
	}
}

func TestPairsAreSpreadOverLaunchesWithoutLosingOne(t *testing.T) {
	for _, pairs := range []int{1, 7, 10} {
		p := mustPlan(t, Options{Peers: true, Pairs: pairs})
		for _, c := range p.againstPeers() {
			assert.Equal(t, pairs, p.newDuel(c, 0).pairs+p.newDuel(c, 1).pairs)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for cause, o := range map[string]Options{
		`unknown server "fastfy": choose from express,`: {Servers: []string{"fastfy"}},
		`unknown variant "thin"`:                        {Servers: []string{"express+thin"}},
		`unknown engine "uv"`:                           {Servers: []string{"hono@uv"}},
		`unknown engine "node"`:                         {Engines: []string{"node"}},
		`unknown route "/user"`:                         {Routes: []string{"/user"}},
		`unknown workload "lode"`:                       {Workloads: []string{"lode"}},
		"only the styles have variants":                 {Servers: []string{"bare+lean"}},
		"on fasthttp only":                              {Servers: []string{"hono+portable@nethttp"}},
		"takes two servers":                             {Ratios: []string{"hono"}},
		"/db/list needs --db":                           {Routes: []string{"/db/list"}},
		"database workload needs":                       {Workloads: []string{"database"}},
		"choose one":                                    {Postgres: true, DatabaseURL: "postgres:///x"},
		"--sweep must be":                               {Sweep: []int{10, 0}},
		"--rate must be":                                {Rates: []float64{0}},
		"--rounds must be":                              {Rounds: 1 << 30},
		"nothing to measure":                            {Servers: []string{"floor"}, Routes: []string{"/query"}},
	} {
		_, err := NewPlan(o)
		assert.ErrorContains(t, err, cause)
	}
}

func TestTheGeneratorKeepsOffTheServersCore(t *testing.T) {
	twins := func(a, b int) bool { return a/2 == b/2 }
	assert.Equal(t, cores{[]int{0, 1, 2, 3}, []int{3}, []int{0, 1}}, divide([]int{0, 1, 2, 3}, twins))
	assert.Equal(t, cores{[]int{0, 1}, []int{1}, []int{0}}, divide([]int{0, 1}, twins))
	assert.Equal(t, cores{[]int{5}, []int{5}, []int{5}}, divide([]int{5}, twins))
	assert.NotEmpty(t, divide(nil, twins).notes(), "an unpinned run says so")
}

type recordedLayers struct{ scope Scope }

func (*recordedLayers) Estimate(Scope) time.Duration { return time.Second }

func (l *recordedLayers) Run(_ context.Context, scope Scope, _ *result.File, progress func(float64, string)) error {
	l.scope = scope
	progress(0.5, "climbing")
	return nil
}

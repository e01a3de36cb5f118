package runner

import (
	"context"
	"time"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"

	"github.com/lamina-http/lamina/bench/internal/load"
	"github.com/lamina-http/lamina/bench/internal/result"
	"github.com/lamina-http/lamina/bench/internal/routes"
	"github.com/lamina-http/lamina/bench/internal/stats"
)

// latencySteps measures at fixed arrival rates.
func (p *Plan) latencySteps() []step {
	type key struct {
		who   subject
		route string
		rate  float64
	}
	totals := map[key]*latencyTotal{}
	busy := time.Duration(len(p.Rates)) * p.Duration
	return p.rounds(p.subjects(fewServers()...), p.oneRoute(), busy, func(ctx context.Context, s *session, v visit) {
		s.visit(ctx, v, func(sv *server, route routes.Route) {
			st := s.warm(ctx, sv, route, s.Connections)
			defer st.close()
			for _, rate := range s.Rates {
				round, m, ok := st.round(ctx, load.Plan{Duration: s.Duration, Rate: rate})
				if !ok {
					return
				}
				k := key{v.subject, route.Pattern, rate}
				if totals[k] == nil {
					totals[k] = &latencyTotal{histogram: load.NewHistogram()}
				}
				fresh := result.LatencyCurve{Subject: k.who, Route: k.route, Rate: rate, Connections: s.Connections}
				curve := row(&s.file.Latency, fresh, func(c result.LatencyCurve) bool { return key{c.Subject, c.Route, c.Rate} == k })
				totals[k].add(curve, round, m)
			}
		})
	})
}

// A latencyTotal is what a curve needs of its rounds beyond their rows.
type latencyTotal struct {
	histogram *hdrhistogram.Histogram
	saturated int
}

func (t *latencyTotal) add(curve *result.LatencyCurve, round result.Round, m *load.Measurement) {
	curve.Rounds = append(curve.Rounds, round)
	if m == nil {
		return
	}
	t.histogram.Merge(m.Latency)
	if m.Saturated() {
		t.saturated++
	}
	values := (&result.Result{Rounds: curve.Rounds}).Values
	curve.RPS = stats.Median(values(func(r result.Round) float64 { return r.RPS }))
	curve.P50Micros = stats.Summarize(values(func(r result.Round) float64 { return r.P50Micros }))
	curve.P99Micros = stats.Summarize(values(func(r result.Round) float64 { return r.P99Micros }))
	curve.GeneratorBound = stats.Median(values(func(r result.Round) float64 { return r.GeneratorLoad })) > result.GeneratorLimit
	curve.Saturated = 2*t.saturated >= curve.P50Micros.N
	curve.Points = nil
	for _, percent := range []float64{10, 25, 50, 75, 90, 95, 99, 99.5, 99.9, 99.99, 100} {
		curve.Points = append(curve.Points, result.Percentile{Percent: percent, Micros: float64(t.histogram.ValueAtPercentile(percent))})
	}
}

package runner

import (
	"cmp"
	"context"

	"github.com/lamina-http/lamina/bench/internal/load"
	"github.com/lamina-http/lamina/bench/internal/result"
	"github.com/lamina-http/lamina/bench/internal/routes"
)

// countedSteps follows a run of fixed duration with one of a fixed count.
func (p *Plan) countedSteps() []step {
	return p.rounds(p.subjects(fewServers()...), p.oneRoute(), 2*p.Duration, func(ctx context.Context, s *session, v visit) {
		s.visit(ctx, v, func(sv *server, route routes.Route) {
			st := s.warm(ctx, sv, route, s.Connections)
			defer st.close()
			timed := st.run(ctx, load.Plan{Duration: s.Duration})
			if timed == nil {
				return
			}
			fresh := result.CountedRun{Subject: v.subject, Route: route.Pattern, Connections: s.Connections, Count: cmp.Or(s.Count, timed.Requests)}
			same := func(c result.CountedRun) bool { return c.Subject == v.subject && c.Route == route.Pattern }
			for _, earlier := range s.file.Counted {
				if same(earlier) {
					fresh.Count = earlier.Count
				}
			}
			if counted := st.run(ctx, load.Plan{Count: fresh.Count}); counted != nil {
				row(&s.file.Counted, fresh, same).Add(result.CountedRound{DurationRPS: timed.RPS, CountRPS: counted.RPS, TailShare: counted.TailShare})
			}
		})
	})
}

package runner

import (
	"context"
	"time"

	"github.com/lamina-http/lamina/bench/internal/result"
)

// Layers is the layer table, which the runner only schedules.
type Layers interface {
	// Estimate returns how long Run takes, or 0 if scope holds nothing to measure.
	Estimate(scope Scope) time.Duration
	// Run adds its figures to file, also those measured before an error.
	Run(ctx context.Context, scope Scope, file *result.File, progress func(done float64, doing string)) error
}

// Scope is how the user narrowed a run. Empty lists and 0 mean the preset's own.
type Scope struct {
	// Preset is "quick", "default" or "full".
	Preset string
	// Servers may hold names that have no layers, such as a peer's.
	Servers, Engines, Routes []string
	Rounds                   int
}

func (p *Plan) layerSteps() []step {
	scope := Scope{Preset: p.Preset, Engines: p.Engines, Routes: p.Routes}
	if p.Preset == Published {
		scope.Preset = Default
	}
	if p.Rounds != p.preset.rounds {
		scope.Rounds = p.Rounds
	}
	if len(p.selectors) > 0 {
		scope.Engines = nil
		for _, who := range p.expand(p.selectors...) {
			scope.Servers = append(scope.Servers, who.Server)
			if isOurs(who.Server) && who != floorSubject() {
				scope.Engines = append(scope.Engines, who.Engine)
			}
		}
		scope.Servers, scope.Engines = unique(scope.Servers), unique(scope.Engines)
	}
	if p.Layers == nil || p.Layers.Estimate(scope) == 0 {
		return nil
	}
	return []step{{estimate: p.Layers.Estimate(scope), run: func(ctx context.Context, s *session) {
		s.cores.release() // It runs last, and places its own processes.
		if err := s.Layers.Run(ctx, scope, s.file, s.report); err != nil && ctx.Err() == nil {
			s.fail(subject{Server: layersWorkload}, "", notMeasured, 1, err.Error())
		}
	}}}
}

// Package ladder makes the layer table: where one request's time goes, for each
// style, engine and route. docs/layers.md describes the method.
//
// [Instrument.Run] starts a fresh process for each round of each route. There
// [Work] builds every rung, every layer alone and the example servers, and times
// them side by side. [Print] shows what the rounds add up to.
package ladder

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lamina-http/lamina/bench/internal/proc"
	"github.com/lamina-http/lamina/bench/internal/result"
	"github.com/lamina-http/lamina/bench/internal/runner"
)

// WorkerCommand is the hidden command that must call [Work] with its two arguments.
const WorkerCommand = "layers-worker"

// Instrument measures the layer table, as a [runner.Layers].
type Instrument struct {
	// Executable is the lamina command.
	Executable string
	// Rounds, if not 0, is the number of rounds whatever the scope says.
	Rounds int
}

// Estimate returns how long Run takes, or 0 if scope holds nothing to measure.
func (in Instrument) Estimate(scope runner.Scope) time.Duration { return in.plan(scope).estimate() }

func (in Instrument) plan(scope runner.Scope) plan {
	scope.Rounds = cmp.Or(in.Rounds, scope.Rounds)
	return newPlan(scope)
}

// Run adds the ladders to file after every process, so that an error keeps them.
// It measures the kernel's floor for the routes that file has none for.
func (in Instrument) Run(ctx context.Context, scope runner.Scope, file *result.File, progress func(done float64, doing string)) error {
	p := in.plan(scope)
	if len(file.Settings.Workloads) == 1 {
		// The load settings describe nothing in a run of the layers alone.
		s := file.Settings
		file.Settings = result.Settings{Command: s.Command, Preset: s.Preset, Workloads: s.Workloads,
			Rounds: p.rounds, ServerCPUs: s.ServerCPUs, GeneratorCPUs: s.GeneratorCPUs}
	}
	dir, err := os.MkdirTemp("", "lamina-layers-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	unfloored := slices.DeleteFunc(slices.Clone(p.routes), func(route string) bool { return kernelNanos(file, route) > 0 })
	readings := make([][]reading, len(p.jobs))
	for round := range p.rounds {
		for i, j := range p.jobs {
			done := float64(round*len(p.jobs)+i) / float64(p.rounds*len(p.jobs))
			progress(done, fmt.Sprintf("round %d/%d, %s", round+1, p.rounds, j.Route))
			r, err := in.runJob(ctx, j, filepath.Join(dir, "reading.json"), file.Settings.ServerCPUs)
			if err != nil {
				return fmt.Errorf("%s: %w", j.Route, err)
			}
			readings[i] = append(readings[i], r)
			gather(file, readings)
		}
		if err := in.measureKernel(ctx, file, unfloored, p.kernelSpell); err != nil {
			return fmt.Errorf("the kernel's floor: %w", err)
		}
	}
	return nil
}

func (in Instrument) runJob(ctx context.Context, j job, output string, cpus []int) (r reading, err error) {
	text, err := json.Marshal(j)
	if err != nil {
		return r, err
	}
	worker, err := in.start(cpus, WorkerCommand, string(text), output)
	if err != nil {
		return r, err
	}
	defer worker.Stop()
	select {
	case <-ctx.Done():
		return r, context.Cause(ctx)
	case <-worker.Done():
	}
	if err := worker.Wait(); err != nil {
		return r, err
	}
	if text, err = os.ReadFile(output); err != nil {
		return r, err
	}
	err = json.Unmarshal(text, &r)
	return r, err
}

// start runs the command as the load benchmark runs a server: on one core.
func (in Instrument) start(cpus []int, args ...string) (*proc.Process, error) {
	return proc.Start(proc.Command{Path: in.Executable, Args: args, Env: []string{"GOMAXPROCS=1"}, CPUs: cpus})
}

package ladder

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/lamina-http/lamina/bench/internal/floor"
	"github.com/lamina-http/lamina/bench/internal/load"
	"github.com/lamina-http/lamina/bench/internal/proc"
	"github.com/lamina-http/lamina/bench/internal/result"
	"github.com/lamina-http/lamina/bench/internal/routes"
)

const floorConnections = 100

// kernelNanos returns the CPU per request of the canned-reply server, or 0 if
// that was not measured.
func kernelNanos(file *result.File, route string) float64 {
	if at := floorRow(file, route); at >= 0 {
		return 1000 * file.KernelFloor[at].CPUMicros
	}
	return 0
}

func floorRow(file *result.File, route string) int {
	return slices.IndexFunc(file.KernelFloor, func(r result.Result) bool { return r.Route == route })
}

// measureKernel adds a round on a fresh canned-reply server to each route's floor.
func (in Instrument) measureKernel(ctx context.Context, file *result.File, patterns []string, spell time.Duration) error {
	if len(patterns) == 0 {
		return nil
	}
	port, err := proc.FreePort()
	if err != nil {
		return err
	}
	addr := fmt.Sprintf("127.0.0.1:%d", port)
	server, err := in.start(file.Settings.ServerCPUs, "serve", floor.Name, "--addr", addr)
	if err != nil {
		return err
	}
	defer server.Stop()
	if err := awaitListener(ctx, server, addr); err != nil {
		return err
	}
	if cpus, before := file.Settings.GeneratorCPUs, proc.CPUs(); len(cpus) > 0 {
		if err := proc.PinSelf(cpus); err != nil {
			return err
		}
		defer func() { _ = proc.PinSelf(before) }() // These were its cores a moment ago.
	}
	for _, pattern := range patterns {
		round, err := loadFloor(ctx, server.PID(), addr, pattern, spell)
		if err != nil {
			return fmt.Errorf("%s: %w", pattern, err)
		}
		if floorRow(file, pattern) < 0 {
			file.KernelFloor = append(file.KernelFloor, result.Result{
				Subject: result.Subject{Server: floor.Name, Engine: floor.Engine}, Route: pattern, Connections: floorConnections,
			})
		}
		file.KernelFloor[floorRow(file, pattern)].Add(round)
	}
	return nil
}

func awaitListener(ctx context.Context, server *proc.Process, addr string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, errors.New("the server did not start"))
	defer cancel()
	for ctx.Err() == nil {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr); err == nil {
			return conn.Close()
		}
		if server.Ended(time.Millisecond) {
			return errors.New(server.Epitaph())
		}
	}
	return context.Cause(ctx)
}

func loadFloor(ctx context.Context, pid int, addr, pattern string, spell time.Duration) (result.Round, error) {
	route, _ := routes.Find(pattern)
	generator, err := load.New(ctx, load.Config{
		URL: "http://" + addr + route.Target, Method: route.Method, Header: route.Header(), Body: []byte(route.Body),
		Expect: load.Expect{Status: http.StatusOK, Body: []byte(route.Reply)}, Connections: floorConnections, Threads: 1,
	})
	if err != nil {
		return result.Round{}, err
	}
	defer generator.Close()
	var m *load.Measurement
	for _, duration := range []time.Duration{spell / 5, spell} { // The first is a warm-up.
		m, err = generator.Measure(ctx, load.Plan{Duration: duration, StopOnFailure: true}, pid, 1)
		switch {
		case ctx.Err() != nil:
			return result.Round{}, context.Cause(ctx)
		case err != nil:
			return result.Round{}, err
		case m.Failed() > 0:
			return result.Round{}, fmt.Errorf("%s: %s", m.Failures[0].Kind, m.Failures[0].Example)
		}
	}
	return result.Round{
		Requests: m.Requests, Seconds: m.Elapsed.Seconds(), RPS: m.RPS, CPUMicros: m.ServerMicros(),
		P50Micros: m.Micros(50), P99Micros: m.Micros(99), ServerLoad: m.ServerLoad(), GeneratorLoad: m.GeneratorLoad,
	}, nil
}

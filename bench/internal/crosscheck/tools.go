package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/lamina-http/lamina/bench/internal/load"
	"github.com/lamina-http/lamina/bench/internal/peers"
	"github.com/lamina-http/lamina/bench/internal/routes"
)

func installedTools() (tools []tool) {
	if _, err := exec.LookPath("wrk"); err == nil {
		tools = append(tools, tool{"wrk", runWrk})
	} else {
		fmt.Fprintln(os.Stderr, "wrk is not on PATH, and is left out")
	}
	path, err := exec.LookPath("autocannon")
	if manifest, missing := peers.Load(""); err != nil && missing == nil {
		path, err = exec.LookPath(filepath.Join(manifest.Dir, "js", "node_modules", ".bin", "autocannon"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "autocannon is neither on PATH nor among the peers, and is left out")
		return tools
	}
	return append(tools, tool{"autocannon", func(ctx context.Context, url string, duration time.Duration) (outcome, error) {
		return runAutocannon(ctx, path, url, duration)
	}})
}

// runLamina checks every reply's body, which the other two do not.
func runLamina(ctx context.Context, url string, duration time.Duration) (outcome, error) {
	route, _ := routes.Find(routes.JSON)
	generator, err := load.New(ctx, load.Config{URL: url, Connections: connections, Expect: load.Expect{Body: []byte(route.Reply)}})
	if err != nil {
		return outcome{}, err
	}
	defer generator.Close()
	m, err := generator.Measure(ctx, load.Plan{Duration: duration}, 0, 1)
	if err != nil {
		return outcome{}, err
	}
	if m.Failed() > 0 {
		return outcome{}, fmt.Errorf("requests failed: %v", m.Failures)
	}
	return outcome{m.RPS, m.PerRequest(m.GeneratorCPU)}, nil
}

func runWrk(ctx context.Context, url string, duration time.Duration) (outcome, error) {
	out, cpuMicros, err := execute(ctx, "wrk", "-t", "1", "-c", strconv.Itoa(connections), "-d", wholeSeconds(duration), url)
	if err != nil {
		return outcome{}, err
	}
	match := regexp.MustCompile(`(?s)(\d+) requests in .*Requests/sec:\s+([\d.]+)`).FindSubmatch(out)
	if match == nil || regexp.MustCompile(`Socket errors|Non-2xx`).Match(out) {
		return outcome{}, fmt.Errorf("not a clean run:\n%s", out)
	}
	requests, _ := strconv.ParseFloat(string(match[1]), 64)
	rps, _ := strconv.ParseFloat(string(match[2]), 64)
	return outcome{rps, cpuMicros / requests}, nil
}

func runAutocannon(ctx context.Context, path, url string, duration time.Duration) (outcome, error) {
	// Its first second goes on compiling its own code, so it gets a warm-up.
	count := strconv.Itoa(connections)
	out, cpuMicros, err := execute(ctx, path, "--json", "-c", count, "-d", wholeSeconds(duration), "--warmup", "[", "-c", count, "-d", "1", "]", url)
	if err != nil {
		return outcome{}, err
	}
	type requests struct{ Average, Total float64 }
	var report struct {
		Requests       requests
		Warmup         struct{ Requests requests }
		Errors, Non2xx int
	}
	lastLine := regexp.MustCompile(`.+\s*$`).Find(out)
	if json.Unmarshal(lastLine, &report) != nil || report.Errors+report.Non2xx > 0 || report.Requests.Total == 0 {
		return outcome{}, fmt.Errorf("not a clean run:\n%s", out)
	}
	return outcome{report.Requests.Average, cpuMicros / (report.Requests.Total + report.Warmup.Requests.Total)}, nil
}

func execute(ctx context.Context, path string, args ...string) (out []byte, cpuMicros float64, err error) {
	cmd := exec.CommandContext(ctx, path, args...)
	if out, err = cmd.Output(); err != nil {
		return nil, 0, err
	}
	return out, float64((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Microseconds()), nil
}

func wholeSeconds(d time.Duration) string { return strconv.Itoa(int(d.Seconds())) }

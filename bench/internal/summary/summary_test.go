package summary

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lamina-http/lamina/bench/internal/result"
)

func TestTablesShowLimitsGapsAndFailuresForWhatTheyAre(t *testing.T) {
	hono, bare := result.Subject{Server: "hono", Engine: "fasthttp"}, result.Subject{Server: "bare", Engine: "fasthttp"}
	bound, voided := result.Result{Subject: bare, Route: "/json"}, result.Result{Subject: hono, Route: "/json"}
	bound.Add(result.Round{RPS: 101000, CPUMicros: 9.94, P50Micros: 900, P99Micros: 2000, GeneratorLoad: 0.97})
	voided.Add(result.Round{Errors: 3})
	ratio := result.Ratio{Subject: hono, Against: bare, Route: "/echo", Group: "bare"}
	ratio.Add(result.Pair{CPUMicros: 9, AgainstCPUMicros: 10})
	ratio.Add(result.Pair{CPUMicros: 22, AgainstCPUMicros: 20})
	file := &result.File{
		Results: []result.Result{bound, voided}, Ratios: []result.Ratio{ratio},
		Failures: []result.Failure{{Subject: hono, Workload: "load", Route: "/json", Kind: "server died", Count: 3, Message: "signal: killed"}},
	}
	var out strings.Builder
	Print(&out, file)
	PrintCaveats(&out, file)
	text := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"nothing is pinned",
		"/json bare fasthttp 101,000* 9.9 - 900 2,000 0",
		"/json hono fasthttp - - - - - 3",
		boundNote,
		"hono (fasthttp) bare 1.00 (0.90–1.10)",
		"hono (fasthttp) load /json server died 3 signal: killed",
	} {
		assert.Contains(t, text, want)
	}
	assert.NotContains(t, text, "Latency")
}

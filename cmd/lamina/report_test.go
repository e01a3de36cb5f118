package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// keptResults is a real, short run in the first format. It must never be written again.
const keptResults = "testdata/version1.json"

func runOnFiles(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(t.Context(), args, &out, &errs)
	return status, out.String(), errs.String()
}

func resultFileOf(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "results.json")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func resultsCosting(t *testing.T, cpuMicros int) string {
	return resultFileOf(t, fmt.Sprintf(`{"formatVersion":1,"results":[{"server":"hono","engine":"fasthttp","route":"/json","rps":1000,"cpuMicros":%d}]}`, cpuMicros))
}

func TestReportPresentsAFileOfTheFirstFormat(t *testing.T) {
	for format, start := range map[string]string{"html": "<!doctype html>", "markdown": "# Lamina benchmark"} {
		status, stdout, stderr := runOnFiles(t, "report", keptResults, "--format", format)
		require.Zero(t, status, stderr)
		assert.True(t, strings.HasPrefix(stdout, start), format)
		assert.True(t, strings.Contains(stdout, "/json"), format)
	}
	for format, name := range map[string]string{"svg": "load-json.svg", "csv": "load.csv"} {
		folder := filepath.Join(t.TempDir(), "new")
		status, stdout, stderr := runOnFiles(t, "report", keptResults, "--format", format, "-o", folder)
		require.Zero(t, status, stderr)
		assert.Contains(t, stdout, filepath.Join(folder, name))
		assert.FileExists(t, filepath.Join(folder, name))
	}
}

func TestCompareFailsOnlyPastAThreshold(t *testing.T) {
	before, after := resultsCosting(t, 10), resultsCosting(t, 12)
	for flag, want := range map[string]int{"--all": 0, "--threshold=25": 0, "--threshold=15": 1, "--threshold=15%": 1, "--threshold=0": 1} {
		status, stdout, _ := runOnFiles(t, "compare", before, after, flag)
		assert.Equal(t, want, status, flag)
		assert.Contains(t, stdout, "+20.0%")
	}
	status, stdout, stderr := runOnFiles(t, "compare", keptResults, keptResults)
	assert.Zero(t, status, stderr)
	assert.Contains(t, stdout, "Worse: 0. Better: 0.")
}

func TestReportAndCompareRefuseInOneLine(t *testing.T) {
	good := resultsCosting(t, 10)
	newer, cut := resultFileOf(t, `{"formatVersion":99}`), resultFileOf(t, `{"formatVersion":1,"results":[{`)
	for _, c := range []struct {
		status int
		want   string
		args   []string
	}{
		{1, "newer", []string{"report", newer}},
		{1, cut + ": damaged", []string{"report", cut}},
		{1, cut + ": damaged", []string{"compare", good, cut}},
		{1, "the result file itself", []string{"report", good, "-o", good}},
		{1, "no figure in common", []string{"compare", good, good, "--metric", "start"}},
		{2, "--output", []string{"report", good, "--format", "svg"}},
		{2, "html, markdown", []string{"report", good, "--format", "pdf"}},
		{2, "two arguments", []string{"compare", good}},
		{2, "choose among cpu", []string{"compare", good, good, "--metric", "speed"}},
		{2, "percentage", []string{"compare", good, good, "--threshold", "NaN"}},
		{2, "percentage", []string{"compare", good, good, "--threshold=-5"}},
	} {
		status, stdout, stderr := runOnFiles(t, c.args...)
		assert.Equal(t, c.status, status, c.args)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, c.want)
		assert.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
	}
}

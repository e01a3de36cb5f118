package result

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// keptFile is the first rows of a real, short run in format version 1. It is
// never written again.
const keptFile = "testdata/version1.json"

func TestNoMemberOfVersion1IsLostOrRenamed(t *testing.T) {
	file, err := Read(keptFile)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "again.json")
	require.NoError(t, file.Write(path))
	kept, err := os.ReadFile(keptFile)
	require.NoError(t, err)
	again, err := os.ReadFile(path)
	require.NoError(t, err)
	assertHolds(t, decode(t, kept), decode(t, again), "")
}

func TestTheLayerMembersOfVersion1(t *testing.T) {
	file, err := Parse([]byte("\ufeff" + `{"formatVersion":1,"later":true,"calibration":{"injectedNanos":1000,"measuredNanos":990},
		"ladders":[{"server":"hono","engine":"fasthttp","route":"/json","totalNanos":900,"remainderNanos":-4,
		"layers":[{"name":"router","nanos":30,"low":-2,"high":33,"allocs":1}]}]}`))
	require.NoError(t, err)
	assert.Equal(t, &Calibration{InjectedNanos: 1000, MeasuredNanos: 990}, file.Calibration)
	assert.Equal(t, []Ladder{{Subject: Subject{Server: "hono", Engine: "fasthttp"}, Route: "/json", TotalNanos: 900, RemainderNanos: -4,
		Layers: []Layer{{Name: "router", Nanos: 30, Low: -2, High: 33, Allocs: 1}}}}, file.Ladders)
}

func TestDamagedAndNewerFilesAreNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.json")
	for content, cause := range map[string]string{
		"":                                      "it is empty",
		"[]":                                    "holds a JSON array",
		"null":                                  "no formatVersion",
		`{"name":"x"}`:                          "no formatVersion",
		"{\n\"formatVersion\":1,\n\"results\":": "damaged result file: line 3",
		`{"formatVersion":2,"results":"new"}`:   "format version 2 is newer",
		`{"formatVersion":0}`:                   "no format version 0",
		`{"formatVersion":"1"}`:                 "formatVersion cannot be a JSON string",
		`{"formatVersion":1}`:                   "neither results nor ladders",
		`{"formatVersion":1,"results":[null]}`:  "results[0] names no server",
		`{"formatVersion":1,"results":[{"server":"x","rps":"fast"}]}`:               "rps cannot be a JSON string",
		`{"formatVersion":1,"results":[{"server":"x","rps":-1}]}`:                   "negative",
		`{"formatVersion":1,"results":[],"ratios":[{"server":"x","pairs":[{}]}]}`:   "ratios[0] has a pair without",
		`{"formatVersion":1,"results":[],"latency":[{"points":[{"percent":101}]}]}`: "impossible point",
	} {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := Read(path)
		assert.ErrorContains(t, err, path+": ")
		assert.ErrorContains(t, err, cause)
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "results.json")
	require.NoError(t, (&File{Seconds: 1}).Write(path))
	zero := 0.0
	require.ErrorContains(t, (&File{Seconds: 1 / zero}).Write(path), "cannot save results")
	file, err := Read(path)
	require.NoError(t, err)
	assert.Equal(t, 1.0, file.Seconds)
	entries, _ := os.ReadDir(dir)
	assert.Len(t, entries, 1)
}

func TestAVoidedRoundIsInNoMedian(t *testing.T) {
	var r Result
	for _, round := range []Round{{RPS: 10, CPUMicros: 4, GeneratorLoad: 0.95}, {RPS: 9999, Errors: 2}, {RPS: 20, CPUMicros: 6, GeneratorLoad: 0.99}} {
		r.Add(round)
	}
	assert.Equal(t, []any{15.0, 5.0, int64(2), true, 3}, []any{r.RPS, r.CPUMicros, r.Errors, r.GeneratorBound, len(r.Rounds)})
}

func decode(t *testing.T, data []byte) (value any) {
	require.NoError(t, json.Unmarshal(data, &value))
	return value
}

// assertHolds allows got members that want lacks, since a format may gain them.
func assertHolds(t *testing.T, want, got any, path string) {
	switch want := want.(type) {
	case map[string]any:
		require.IsType(t, want, got, path)
		for name, member := range want {
			assertHolds(t, member, got.(map[string]any)[name], path+"/"+name)
		}
	case []any:
		require.Len(t, got, len(want), path)
		for i, item := range want {
			assertHolds(t, item, got.([]any)[i], path)
		}
	default:
		assert.Equal(t, want, got, path)
	}
}

package peers

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bench/internal/routes"
)

func TestTheCheckoutsManifestNamesRealFilesAndRoutes(t *testing.T) {
	m, err := Load("")
	require.NoError(t, err)
	require.NotEmpty(t, m.Peers)
	for _, peer := range m.Peers {
		assert.True(t, exists(filepath.Join(m.Dir, peer.Package+peer.Script)), peer.Name)
		for _, pattern := range peer.Routes {
			_, known := routes.Find(pattern)
			assert.True(t, known, "%s: %s", peer.Name, pattern)
		}
	}
}

func TestAMissingOrDamagedManifest(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	_, err := Load("")
	assert.ErrorIs(t, err, ErrNoCheckout)
	for text, cause := range map[string]string{`[{`: "unexpected end", `[{"name":"x","runtime":"deno"}]`: "peer 1 needs"} {
		require.NoError(t, os.WriteFile(manifestName, []byte(text), 0o600))
		_, err = Load(dir)
		assert.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, manifestName)
	}
}

func TestAMissingRuntimeSaysHowToGetIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	m := &Manifest{Dir: t.TempDir()}
	for runtime, advice := range map[string]string{Go: "install Go", Node: "install Node 26", Bun: "make peers"} {
		_, err := m.Prepare(t.Context(), Peer{Name: "x", Runtime: runtime}, t.TempDir())
		assert.IsType(t, new(MissingError), err)
		assert.ErrorContains(t, err, advice)
	}
}

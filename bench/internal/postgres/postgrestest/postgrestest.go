// Package postgrestest gives tests a real PostgreSQL.
package postgrestest

import (
	"errors"
	"os"
	"testing"

	"github.com/lamina-http/lamina/bench/internal/postgres"
)

// Cluster starts a cluster that is removed with the test. It skips the test if
// PostgreSQL is not installed, unless CI is "true", where that is a failure.
func Cluster(t *testing.T) *postgres.Cluster {
	t.Helper()
	cluster, err := postgres.StartCluster(t.Context(), nil)
	if errors.Is(err, postgres.ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cluster.Remove(); err != nil {
			t.Error(err)
		}
	})
	return cluster
}

// Package postgrestest gives tests a real PostgreSQL.
package postgrestest

import (
	"os"
	"testing"

	"github.com/lamina-http/lamina/bench/internal/postgres"
)

// Require skips the test if PostgreSQL is not installed, unless CI is "true",
// where that is a failure.
func Require(t *testing.T) {
	t.Helper()
	if _, err := postgres.FindBinaries(); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// Cluster starts a cluster that is removed with the test.
func Cluster(t *testing.T) *postgres.Cluster {
	t.Helper()
	Require(t)
	cluster, err := postgres.StartCluster(t.Context(), nil)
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

package postgres_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bench/internal/postgres"
	"github.com/lamina-http/lamina/bench/internal/postgres/postgrestest"
	"github.com/lamina-http/lamina/servers/examples/model"
)

func TestASchemaServesThePayloadsAndLeavesNoTrace(t *testing.T) {
	ctx, cluster := t.Context(), postgrestest.Cluster(t)
	owner, err := pgx.Connect(ctx, cluster.URL)
	require.NoError(t, err)
	defer owner.Close(ctx)
	ask := func(query string) (answer string) {
		require.NoError(t, owner.QueryRow(ctx, query).Scan(&answer))
		return answer
	}
	const everything = `SELECT string_agg(nspname || '.' || coalesce(relname, ''), ' ' ORDER BY nspname, relname)
		FROM pg_namespace n LEFT JOIN pg_class c ON c.relnamespace = n.oid`
	_, err = owner.Exec(ctx, "CREATE TABLE users AS SELECT 'mine' AS name")
	require.NoError(t, err)
	before := ask(everything)

	schema, err := postgres.Seed(ctx, cluster.URL)
	require.NoError(t, err)
	assert.Equal(t, "100000", ask("SELECT count(DISTINCT email)::text FROM "+schema.Name+".users"))
	users, err := postgres.Open(ctx, schema.URL, schema.Name)
	require.NoError(t, err)
	encode := func(value any, err error) string {
		require.NoError(t, err)
		text, err := json.Marshal(value)
		require.NoError(t, err)
		return string(text)
	}
	assert.Equal(t, model.UserJSON, encode(users.ByID(ctx, 4242)))
	assert.Equal(t, model.UsersJSON, encode(users.List(ctx)))
	_, err = users.ByID(ctx, postgres.Rows+1)
	assert.ErrorIs(t, err, model.ErrNotFound)
	backends, err := cluster.BackendCPU(ctx)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, len(backends), 2, "the owner's and the pool's")
	users.Close()

	require.NoError(t, schema.Drop())
	assert.Equal(t, before, ask(everything))
	assert.Equal(t, "mine", ask("SELECT name FROM users"))
	_, err = postgres.Open(ctx, schema.URL, schema.Name)
	assert.ErrorContains(t, err, "cannot read the users of schema")

	_, err = postgres.Seed(ctx, strings.Replace(cluster.URL, "@", "hunter2@", 1))
	require.ErrorContains(t, err, "password authentication failed")
	assert.NotContains(t, err.Error(), "hunter2")

	dataDir := ask("SHOW data_directory")
	require.NoError(t, cluster.Remove())
	assert.NoDirExists(t, dataDir)
	assert.Error(t, owner.Ping(ctx))
}

func TestABrokenURLDoesNotShowItsPassword(t *testing.T) {
	_, err := postgres.Seed(t.Context(), "postgres://me:hunter2%@127.0.0.1:port/db")
	require.ErrorContains(t, err, "the database URL is not valid")
	assert.NotContains(t, err.Error(), "hunter2")
}

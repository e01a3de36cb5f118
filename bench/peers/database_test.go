package peers

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/examples/model"
)

func TestDatabaseRoutes(t *testing.T) {
	url := os.Getenv("LAMINA_TEST_DATABASE_URL")
	if url == "" {
		t.Skip("set LAMINA_TEST_DATABASE_URL to a PostgreSQL server; the test works in a schema of its own")
	}
	schema := seed(t, url, append([]model.User{*model.SampleUser()}, model.SampleUsers()...))
	seventh, err := json.Marshal(model.SampleUsers()[6])
	require.NoError(t, err)

	for _, peer := range manifest(t) {
		if !slices.Contains(peer.Routes, "/db/list") {
			continue
		}
		t.Run(peer.Name, func(t *testing.T) {
			s := peer.start(t, "DATABASE_URL="+url, "DATABASE_SCHEMA="+schema)
			assert.Equal(t, reply{http.StatusOK, "application/json", model.UserJSON}, s.call(t, "/db/users/4242", ""))
			assert.Equal(t, string(seventh), s.call(t, "/db/users/7", "").body)
			assert.Equal(t, reply{http.StatusOK, "application/json", model.UsersJSON}, s.call(t, "/db/list", ""))
			assert.Equal(t, http.StatusNotFound, s.call(t, "/db/users/101", "").status)
			assert.Equal(t, http.StatusBadRequest, s.call(t, "/db/users/seven", "").status)
		})
	}
}

// seed fills a new schema, whose name needs quoting, and drops it when the test ends.
func seed(t *testing.T, url string, users []model.User) (schema string) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, conn.Close(ctx)) })
	exec := func(statement string, args ...any) {
		_, err := conn.Exec(ctx, statement, args...)
		require.NoError(t, err)
	}

	schema = "lamina peers " + rand.Text()
	quoted := pgx.Identifier{schema}.Sanitize()
	exec("CREATE SCHEMA " + quoted)
	t.Cleanup(func() { exec("DROP SCHEMA " + quoted + " CASCADE") })
	exec("CREATE TABLE " + quoted + `.users (id bigint PRIMARY KEY, name text, email text, active boolean,
		score float8, city text, roles text[], bio text, created_at timestamptz)`)
	for _, u := range users {
		exec("INSERT INTO "+quoted+".users VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
			u.ID, u.Name, u.Email, u.Active, u.Score, u.City, u.Roles, u.Bio, u.CreatedAt)
	}
	return schema
}

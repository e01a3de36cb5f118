// Package postgres is the database behind the bench app's /db routes: a seeded
// schema of its own on any server, a throwaway cluster to put it on, and the
// queries.
package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/lamina-http/lamina/servers/examples/model"
)

// The environment variables that hand a seeded schema to a server.
const (
	URLVariable    = "DATABASE_URL"
	SchemaVariable = "DATABASE_SCHEMA"
)

// Rows is the number of users in the table.
const Rows = 100_000

const (
	columns = "id, name, email, active, score, city, roles, bio, created_at"
	// patience bounds connecting, and cleaning up after an interrupt.
	patience = 10 * time.Second
)

// Schema is a seeded schema. Nothing outside it is read or changed.
type Schema struct {
	URL  string
	Name string
	// Version is the PostgreSQL server's.
	Version string
}

// Seed creates a schema with a new name and fills its users table. It does so in
// one transaction, so a failure leaves nothing behind.
func Seed(ctx context.Context, url string) (*Schema, error) {
	conn, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	s := &Schema{URL: url, Name: "lamina_bench_" + strings.ToLower(rand.Text()[:12]), Version: conn.PgConn().ParameterStatus("server_version")}
	if err := pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return s.fill(ctx, tx) }); err != nil {
		return nil, fmt.Errorf("cannot seed the schema %s: %w", s.Name, err)
	}
	return s, nil
}

func (s *Schema) fill(ctx context.Context, tx pgx.Tx) error {
	table := pgx.Identifier{s.Name, "users"}
	_, err := tx.Exec(ctx, fmt.Sprintf(`CREATE SCHEMA %s; CREATE TABLE %s (
		id bigint PRIMARY KEY, name text NOT NULL, email text NOT NULL, active boolean NOT NULL, score float8 NOT NULL,
		city text NOT NULL, roles text[] NOT NULL, bio text NOT NULL, created_at timestamptz NOT NULL)`,
		pgx.Identifier{s.Name}.Sanitize(), table.Sanitize()))
	if err != nil {
		return err
	}
	_, err = tx.CopyFrom(ctx, table, strings.Split(columns, ", "), pgx.CopyFromSlice(Rows, func(i int) ([]any, error) {
		u := seedUser(int64(i + 1))
		return []any{u.ID, u.Name, u.Email, u.Active, u.Score, u.City, u.Roles, u.Bio, u.CreatedAt}, nil
	}))
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "ANALYZE "+table.Sanitize())
	return err
}

// seedUser gives the sample payloads their own ids, so that the /db routes owe
// the same bytes as the routes with no I/O.
func seedUser(id int64) model.User {
	if sample := model.SampleUser(); id == sample.ID {
		return *sample
	}
	samples := model.SampleUsers()
	user := samples[(id-1)%int64(len(samples))]
	if user.ID != id {
		user.ID, user.Email = id, fmt.Sprintf("user%d@example.com", id)
	}
	return user
}

// Env returns the variables that hand the schema to a server.
func (s *Schema) Env() []string {
	return []string{URLVariable + "=" + s.URL, SchemaVariable + "=" + s.Name}
}

// Drop removes the schema. It takes no context, since it must run after an interrupt.
func (s *Schema) Drop() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := connect(ctx, s.URL)
	if err == nil {
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, "DROP SCHEMA "+pgx.Identifier{s.Name}.Sanitize()+" CASCADE")
	}
	if err != nil {
		return fmt.Errorf("the schema %s is left behind: %w", s.Name, err)
	}
	return nil
}

func parseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// pgx's message quotes the URL, and cannot find the password in a broken one.
		return nil, errors.New("the database URL is not valid: it should look like postgres://user:password@host:5432/name")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = patience
	}
	return config, nil
}

func connect(ctx context.Context, url string) (*pgx.Conn, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("PostgreSQL: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return conn, nil
}

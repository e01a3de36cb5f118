package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/lamina-http/lamina/servers/examples/model"
)

const (
	poolSize = 10
	listSize = 100
)

// Users is a [model.UserSource] on a pool of ten connections.
type Users struct {
	pool       *pgxpool.Pool
	byID, list string
}

// Open connects to a seeded schema and checks that it answers.
func Open(ctx context.Context, url, schema string) (*Users, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = poolSize
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	from := "SELECT " + columns + " FROM " + pgx.Identifier{schema, "users"}.Sanitize()
	u := &Users{pool: pool, byID: from + " WHERE id = $1", list: fmt.Sprintf("%s ORDER BY id LIMIT %d", from, listSize)}
	if _, err := u.ByID(ctx, 1); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot read the users of schema %s: %w", schema, err)
	}
	return u, nil
}

// ByID returns one user, or [model.ErrNotFound].
func (u *Users) ByID(ctx context.Context, id int64) (model.User, error) {
	var user model.User
	err := u.pool.QueryRow(ctx, u.byID, id).Scan(fields(&user)...)
	if errors.Is(err, pgx.ErrNoRows) {
		return model.User{}, model.ErrNotFound
	}
	user.CreatedAt = user.CreatedAt.UTC()
	return user, err
}

// List returns the first 100 users by id.
func (u *Users) List(ctx context.Context) ([]model.User, error) {
	rows, err := u.pool.Query(ctx, u.list)
	if err != nil {
		return nil, err
	}
	users := make([]model.User, 0, listSize)
	var user model.User
	_, err = pgx.ForEachRow(rows, fields(&user), func() error {
		user.CreatedAt = user.CreatedAt.UTC()
		users = append(users, user)
		user = model.User{} // The next row must not share this one's roles.
		return nil
	})
	return users, err
}

// Close closes the pool.
func (u *Users) Close() { u.pool.Close() }

func fields(u *model.User) []any {
	return []any{&u.ID, &u.Name, &u.Email, &u.Active, &u.Score, &u.City, &u.Roles, &u.Bio, &u.CreatedAt}
}

package model

import (
	"context"
	"net/http"
	"time"

	"github.com/lamina-http/lamina/web"
)

// Greeting is the reply of /json.
type Greeting struct {
	Hello string `json:"hello"`
}

// Ref is the reply of /users/:id.
type Ref struct {
	ID string `json:"id"`
}

// Search is the reply of /search/:id.
type Search struct {
	ID string `json:"id"`
	Q  string `json:"q"`
}

// Identity is the reply of /__whoami.
type Identity struct {
	Server   string `json:"server"`
	Engine   string `json:"engine"`
	Lean     bool   `json:"lean"`
	NoSchema bool   `json:"noSchema"`
}

// Identity describes the server that these options and a style make.
func (o Options) Identity(style string) Identity {
	return Identity{Server: style, Engine: o.Engine, Lean: o.Lean, NoSchema: o.NoSchema}
}

// User has the shape of user.json and of a row of the database.
type User struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Email     string    `json:"email"`
	Active    bool      `json:"active"`
	Score     float64   `json:"score"`
	City      string    `json:"city"`
	Roles     []string  `json:"roles"`
	Bio       string    `json:"bio"`
	CreatedAt time.Time `json:"createdAt"`
}

// UserSource is the database behind the /db routes.
type UserSource interface {
	// ByID returns one user, or ErrNotFound.
	ByID(ctx context.Context, id int64) (User, error)
	// List returns the first 100 users.
	List(ctx context.Context) ([]User, error)
}

// ErrNotFound reports an unknown user id.
var ErrNotFound error = web.NewError(http.StatusNotFound, "no such user")

// QueryWait is how long /query waits before it answers.
const QueryWait = 10 * time.Millisecond

package model

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"
)

// The benchmark's payloads.
var (
	//go:embed data/echo-small.json
	EchoJSON string
	//go:embed data/order.json
	OrderJSON string
	//go:embed data/order.schema.json
	OrderSchemaJSON string
	//go:embed data/user.json
	UserJSON string
	//go:embed data/users-100.json
	UsersJSON string
)

//go:embed data/shop-api.txt
var shopAPI string

var (
	// SampleUser returns the struct of user.json. Callers share it and must not change it.
	SampleUser = sync.OnceValue(func() *User { return sample[*User](UserJSON) })
	// SampleUsers returns the structs of users-100.json, likewise shared.
	SampleUsers = sync.OnceValue(func() []User { return sample[[]User](UsersJSON) })
)

func sample[T any](document string) (v T) {
	if err := json.Unmarshal([]byte(document), &v); err != nil {
		panic("model: an embedded payload is damaged: " + err.Error())
	}
	return v
}

// Route is one line of shop-api.txt.
type Route struct{ Method, Pattern string }

// ShopTable returns the 196 routes of a made-up shop's API.
func ShopTable() []Route {
	var routes []Route
	for line := range strings.Lines(shopAPI) {
		if method, pattern, found := strings.Cut(strings.TrimSpace(line), " "); found {
			routes = append(routes, Route{method, pattern})
		}
	}
	return routes
}

// ExtraRoutes returns the routes to register before the bench app's own.
func (o Options) ExtraRoutes() []Route {
	if o.Routes == ShopRoutes {
		return ShopTable()
	}
	return nil
}

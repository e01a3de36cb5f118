package users_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/examples/nestapp/auth"
	"github.com/lamina-http/lamina/servers/examples/nestapp/users"
	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/servers/nest/nesttest"
)

type fakeStore struct {
	users.Store
	deleted []string
}

func (*fakeStore) List() []model.Account {
	return []model.Account{{ID: 7, Name: "Ada", Email: "ada@example.com"}}
}

func (s *fakeStore) Delete(id string) error {
	s.deleted = append(s.deleted, id)
	return nil
}

func TestTheModuleRunsAloneOnAFakeStoreAndGuard(t *testing.T) {
	for _, platform := range []nest.Platform{express.New(), fastify.New()} {
		store := new(fakeStore)
		admit := nest.GuardFunc(func(nest.ExecutionContext) (bool, error) { return true, nil })
		client := nesttest.New(t, users.Module, platform,
			nest.Override(nest.Value[users.Store](store)),
			nest.OverrideGuard[*auth.Guard](admit))

		assert.Equal(t, `[{"id":7,"name":"Ada","email":"ada@example.com"}]`, client.Get("/users").Body)
		assert.Equal(t, 204, client.Request("DELETE", "/users/7", "").Status)
		assert.Equal(t, []string{"7"}, store.deleted)
	}
}

func TestTheRealGuardKeepsARequestFromTheStore(t *testing.T) {
	store := new(fakeStore)
	root := &nest.Module{Imports: []*nest.Module{auth.Module([]byte("a key for these tests and no more")), users.Module}}
	client := nesttest.New(t, root, fastify.New(), nest.Override(nest.Value[users.Store](store)))

	assert.Equal(t, 401, client.Request("DELETE", "/users/7", "").Status)
	assert.Empty(t, store.deleted)
}

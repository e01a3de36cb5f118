package nest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/servers/nest/nesttest"
)

type pool struct{ name string }

func newPool() *pool { return &pool{"real"} }

func (p *pool) Name() string { return p.name }

type database interface{ Name() string }

type repository struct{ pool *pool }

func newRepository(p *pool) *repository { return &repository{p} }

type service struct{ repository *repository }

func newService(r *repository) *service { return &service{r} }

func resolve[T any](t *testing.T, root *nest.Module, options ...nest.Option) T {
	t.Helper()
	app, err := nest.New(root, fastify.New(), options...)
	require.NoError(t, err)
	return get[T](t, app)
}

func get[T any](t *testing.T, app *nest.App) T {
	t.Helper()
	v, err := nest.Resolve[T](app)
	require.NoError(t, err)
	return v
}

func poolModule(name string) *nest.Module {
	return providing(name, nest.Value(&pool{name}, nest.Exported()))
}

func repositoryModule(imports ...*nest.Module) *nest.Module {
	return importing(providing("repositories", nest.Provide(newRepository, nest.Exported())), imports...)
}

func TestEachKindOfProvider(t *testing.T) {
	type url string
	type user struct{ db database }
	app, err := nest.New(providing("root",
		nest.Provide(func(db database) *user { return &user{db} }),
		nest.Bind[database, *pool](),
		nest.Provide(func(u url) (*pool, error) { return &pool{string(u)}, nil }),
		nest.Value(url("postgres:")),
	), fastify.New())
	require.NoError(t, err)
	assert.Equal(t, "postgres:", get[*user](t, app).db.Name())
	assert.Same(t, get[*pool](t, app), get[*user](t, app).db)
	assert.Same(t, get[*pool](t, app), get[database](t, app))
}

func TestAModuleImportedTwiceIsOneInstance(t *testing.T) {
	made := 0
	shared := providing("shared", nest.Provide(func() *pool { made++; return newPool() }, nest.Exported()))
	root := importing(providing("root", nest.Provide(func(r *repository, p *pool) bool { return r.pool == p })), shared, repositoryModule(shared), shared)
	assert.True(t, resolve[bool](t, root))
	assert.Equal(t, 1, made)
}

func TestAppsShareAModuleButNotItsInstances(t *testing.T) {
	root := providing("root", nest.Provide(newPool))
	assert.NotSame(t, resolve[*pool](t, root), resolve[*pool](t, root))
}

func TestWhichProviderAModuleSees(t *testing.T) {
	global := poolModule("global")
	global.Global = true
	passing := func(modules ...*nest.Module) *nest.Module { return &nest.Module{ReExports: modules} }
	own := repositoryModule(poolModule("imported"))
	own.Providers = append(own.Providers, nest.Value(&pool{"own"}))
	decorating := poolModule("outer")
	decorating.ReExports = []*nest.Module{poolModule("inner")}
	reExporting := repositoryModule()
	reExporting.ReExports = []*nest.Module{poolModule("passed on")}
	shared := poolModule("shared")

	for want, consumer := range map[string]*nest.Module{
		"global":    repositoryModule(),
		"imported":  repositoryModule(poolModule("imported")),
		"own":       own,
		"deep":      repositoryModule(passing(passing(poolModule("deep")))),
		"outer":     repositoryModule(decorating),
		"passed on": reExporting,
		"shared":    repositoryModule(passing(shared), passing(shared)),
	} {
		assert.Equal(t, want, resolve[*repository](t, importing(providing("root"), consumer, global)).pool.name)
	}
}

func TestModulesMayImportEachOther(t *testing.T) {
	pools := poolModule("pools")
	repositories := repositoryModule(pools)
	pools.Imports = []*nest.Module{repositories}
	pools.Providers = append(pools.Providers, nest.Provide(newService))
	assert.Equal(t, "pools", resolve[*service](t, pools).repository.pool.name)
}

func TestAConfigurableModuleServesEachImporterItsOwn(t *testing.T) {
	other := importing(providing("other", nest.Provide(func(p *pool) string { return p.name })), poolModule("replica"))
	app, err := nest.New(importing(providing("root"), repositoryModule(poolModule("primary")), other), fastify.New())
	require.NoError(t, err)
	assert.Equal(t, "primary", get[*repository](t, app).pool.name)
	assert.Equal(t, "replica", get[string](t, app))
	_, err = nest.Resolve[*pool](app)
	assert.ErrorContains(t, err, "2 providers of *nest_test.pool")
}

func TestAnOverrideReplacesAProviderAndWhatItNeeded(t *testing.T) {
	unconfigured := providing("pools", nest.Provide(func(missing int) *pool { panic(missing) }, nest.Exported()))
	root := repositoryModule(unconfigured)
	assert.Equal(t, "fake", resolve[*repository](t, root, nest.Override(nest.Value(&pool{"fake"}))).pool.name)
	assert.Equal(t, "real", resolve[*repository](t, root, nest.Override(nest.Provide(newPool))).pool.name)

	bound := providing("root", nest.Provide(newPool), nest.Bind[database, *pool]())
	assert.Equal(t, "fake", resolve[database](t, bound, nest.Override(nest.Value[database](&pool{"fake"}))).Name())
}

type keyGuard struct{ key string }

func (g *keyGuard) CanActivate(c nest.ExecutionContext) (bool, error) {
	return c.Exchange().Header("X-Key") == g.key, nil
}

func TestAnOverriddenGuardNeedsNoProvider(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		root := serving(nest.Get("/open", ok, nest.UseGuard[*keyGuard]()), nest.Get("/shut", ok, nest.UseGuard[refusingGuard]()))
		client := nesttest.New(t, root, on, nest.OverrideGuard[*keyGuard](tracedGuard[first]{}))
		assert.Equal(t, "guard first", client.Get("/open").Header.Get("X-Trace"))
		assert.Equal(t, 403, client.Get("/shut").Status)
	})
}

func TestAnAppWideGuardComesFromItsOwnModule(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		keys := providing("keys", nest.Value(&keyGuard{"k"}))
		keys.AppWide = []nest.Option{nest.UseGuard[*keyGuard]()}
		client := nesttest.New(t, importing(serving(nest.Get("/", ok)), keys), on)
		assert.Equal(t, 403, client.Get("/").Status)
		assert.Equal(t, 200, client.Get("/", "X-Key", "k").Status)
	})
}

func TestResolveRefusesWhatHasNoOneInstance(t *testing.T) {
	app, err := nest.New(providing("root", nest.Provide(newPool, nest.Transient()), nest.Bind[database, *pool](),
		nest.Provide(newRepository, nest.RequestScoped())), fastify.New())
	require.NoError(t, err)
	_, err = nest.Resolve[database](app)
	assert.ErrorContains(t, err, "no one instance")
	_, err = nest.Resolve[*repository](app)
	assert.ErrorContains(t, err, "no one instance")
	_, err = nest.Resolve[*service](app)
	assert.ErrorContains(t, err, "0 providers")
}

package nest_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
)

var errHook = errors.New("the hook failed")

// script records hooks, and makes one of them fail or panic.
type script struct {
	journal
	fails, panics string
}

type hooked[Name any] struct{ script *script }

func (h *hooked[Name]) run(ctx context.Context, hook string) error {
	event := hook + " " + nameOf[Name]()
	h.script.add(event)
	switch event {
	case h.script.fails:
		return errHook
	case h.script.panics:
		panic(event)
	}
	return ctx.Err()
}

func (h *hooked[Name]) OnModuleInit(ctx context.Context) error { return h.run(ctx, "init") }
func (h *hooked[Name]) OnApplicationBootstrap(ctx context.Context) error {
	return h.run(ctx, "bootstrap")
}
func (h *hooked[Name]) OnModuleDestroy(ctx context.Context) error { return h.run(ctx, "destroy") }
func (h *hooked[Name]) BeforeApplicationShutdown(ctx context.Context) error {
	return h.run(ctx, "before")
}
func (h *hooked[Name]) OnApplicationShutdown(ctx context.Context) error {
	return h.run(ctx, "shutdown")
}

// layered declares the controller, the repository and the pool against the order of their need.
func layered(t *testing.T, s *script, on nest.Platform) web.Handler {
	pools := providing("pools", nest.Provide(func() *hooked[pool] { return &hooked[pool]{s} }, nest.Exported()))
	pools.Global = true
	repositories := providing("repositories",
		nest.Provide(func(r *hooked[repository]) nest.OnModuleInit { return r }),
		nest.Provide(func(*hooked[pool]) *hooked[repository] { return &hooked[repository]{s} }, nest.Exported()),
		nest.Value[*hooked[none]](nil))
	h, err := build(&nest.Module{
		Imports:     []*nest.Module{repositories, pools},
		Controllers: []nest.Controller{nest.Control("/", func(*hooked[repository]) *hooked[controller] { return &hooked[controller]{s} })},
	}, on)
	require.NoError(t, err)
	return h
}

func each(hooks, providers string) (events []string) {
	for hook := range strings.FieldsSeq(hooks) {
		for provider := range strings.FieldsSeq(providers) {
			events = append(events, hook+" "+provider)
		}
	}
	return events
}

var (
	wholeStart = each("init bootstrap", "pool repository controller")
	wholeStop  = each("destroy before shutdown", "controller repository pool")
)

func TestThePoolStartsFirstAndStopsLast(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		var s script
		h := layered(t, &s, on)
		assert.Empty(t, s.list())
		require.NoError(t, web.Start(t.Context(), h))
		assert.Equal(t, wholeStart, s.list())
		require.NoError(t, web.Stop(t.Context(), h))
		assert.Equal(t, slices.Concat(wholeStart, wholeStop), s.list())
	})
}

func TestAFailedStartStopsWhatHadStarted(t *testing.T) {
	s := script{fails: "init repository"}
	h := layered(t, &s, fastify.New())
	err := web.Start(t.Context(), h)
	require.ErrorIs(t, err, errHook)
	assert.ErrorContains(t, err, "OnModuleInit of *nest_test.hooked")
	require.NoError(t, web.Stop(t.Context(), h))
	assert.Equal(t, slices.Concat(wholeStart[:2], each("destroy before shutdown", "pool")), s.list())

	late := script{panics: "bootstrap repository"}
	assert.ErrorContains(t, web.Start(t.Context(), layered(t, &late, fastify.New())), "panic: bootstrap repository")
	assert.Equal(t, slices.Concat(wholeStart[:5], wholeStop), late.list())
}

func TestAnInterruptedStartStillStopsWithALiveContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	platform := fastify.New()
	platform.OnReady(func(context.Context) error { cancel(); return errHook })
	var s script
	err := web.Start(ctx, layered(t, &s, platform))
	require.ErrorIs(t, err, errHook)
	assert.NotErrorIs(t, err, context.Canceled)
	assert.Equal(t, slices.Concat(wholeStart, wholeStop), s.list())
}

func TestAFailedStopHookKeepsNoOtherFromRunning(t *testing.T) {
	s := script{fails: "destroy controller", panics: "before repository"}
	h := layered(t, &s, fastify.New())
	require.NoError(t, web.Start(t.Context(), h))
	err := web.Stop(t.Context(), h)
	assert.ErrorIs(t, err, errHook)
	assert.ErrorContains(t, err, "panic: before repository")
	assert.Equal(t, slices.Concat(wholeStart, wholeStop), s.list())
}

func TestTwoListenersRunTheHooksOnce(t *testing.T) {
	var s script
	h := layered(t, &s, fastify.New())
	require.NoError(t, errors.Join(web.Start(t.Context(), h), web.Start(t.Context(), h), web.Stop(t.Context(), h)))
	assert.Equal(t, wholeStart, s.list())
	require.NoError(t, web.Stop(t.Context(), h))
	assert.Equal(t, slices.Concat(wholeStart, wholeStop), s.list())
}

func TestEachTransientInstanceHasItsHooks(t *testing.T) {
	var s script
	h, err := build(providing("root",
		nest.Provide(func() *hooked[pool] { return &hooked[pool]{&s} }, nest.Transient()),
		nest.Provide(func(_, _ *hooked[pool]) int { return 0 })), fastify.New())
	require.NoError(t, err)
	require.NoError(t, web.Start(t.Context(), h))
	assert.Equal(t, each("init bootstrap", "pool pool"), s.list())
}

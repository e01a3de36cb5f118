package nest_test

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
)

// bareSource is a request without headers or a body, and allocates nothing.
type bareSource struct{ web.Source }

func (bareSource) Header(string) string         { return "" }
func (bareSource) HeaderValues(string) []string { return nil }
func (bareSource) ContentLength() int64         { return 0 }
func (bareSource) Context() context.Context     { return context.Background() }
func (bareSource) Logger() *slog.Logger         { return nil }

func dispatch(h web.Handler, target string) int {
	reply := web.Dispatch(h, bareSource{}, http.MethodGet, target)
	status := reply.Status
	reply.End(web.Result{Status: status})
	return status
}

// allocations returns the fewest of many runs, since the race detector empties pools at random.
func allocations(t *testing.T, h web.Handler, err error) float64 {
	require.NoError(t, err)
	require.Equal(t, 200, dispatch(h, "/7"))
	fewest := math.Inf(1)
	for range 100 {
		fewest = min(fewest, testing.AllocsPerRun(1, func() { dispatch(h, "/7") }))
	}
	return fewest
}

// passer lets every request through, in each role.
type passer struct{ service *service }

func newPasser(s *service) *passer { return &passer{s} }

func (*passer) Use(x *web.Exchange, next web.Handler) error                   { return next.Serve(x) }
func (*passer) Intercept(c nest.ExecutionContext) error                       { return c.Next() }
func (*passer) Catch(error, nest.ExecutionContext) error                      { return nil }
func (*passer) TransformInput(_ nest.ExecutionContext, in byID) (byID, error) { return in, nil }
func (p *passer) Find(_ context.Context, in byID) (ref, error)                { return ref(in), nil }

func (*passer) CanActivate(c nest.ExecutionContext) (bool, error) {
	open, _ := public.Get(c)
	return open, nil
}

type byID struct {
	ID string `path:"id"`
}

type ref struct {
	ID string `json:"id"`
}

func injected(options ...nest.Option) *nest.Module {
	return &nest.Module{
		Providers:   []nest.Provider{nest.Provide(newPool), nest.Provide(newRepository), nest.Provide(newService), nest.Provide(newPasser)},
		Controllers: []nest.Controller{nest.Control("/", newPasser, public.Set(true), nest.Get("/:id", (*passer).Find, options...))},
	}
}

var leanPlatforms = map[string]func() nest.Platform{
	"express": func() nest.Platform { return express.New(express.WithETag(false)) },
	"fastify": platforms["fastify"],
}

func TestSingletonInjectionAddsNoAllocationToThePlatforms(t *testing.T) {
	bare := fastify.New()
	fastify.Get(bare, "/:id", func(_ *fastify.Request, in byID) (ref, error) { return ref(in), nil })
	h, err := bare.Build()
	floor := allocations(t, h, err)
	assert.Equal(t, 1.0, floor)
	for name, platform := range leanPlatforms {
		h, err := build(injected(), platform())
		assert.Equal(t, floor, allocations(t, h, err), name)
	}
}

func TestWhatPassesARequestOnAddsNoAllocation(t *testing.T) {
	pass := func(next web.Handler) web.Handler { return web.HandlerFunc(next.Serve) }
	for name, platform := range leanPlatforms {
		h, err := build(injected(), platform())
		floor := allocations(t, h, err)
		for kind, option := range map[string]nest.Option{
			"middleware": nest.UseMiddleware(pass), "provided middleware": nest.UseMiddlewareOf[*passer](),
			"guard": nest.UseGuard[*passer](), "interceptor": nest.UseInterceptor[*passer](),
			"input pipe": nest.UseInputPipe[*passer](), "filter": nest.UseFilter[*passer](),
		} {
			h, err := build(injected(option, option), platform(), option)
			assert.Equal(t, floor, allocations(t, h, err), "%s on %s", kind, name)
		}
	}
}

func BenchmarkRequest(b *testing.B) {
	for _, platform := range []string{"express", "fastify"} {
		for _, c := range []struct {
			name    string
			options []nest.Option
		}{
			{"plain", nil},
			{"guard", []nest.Option{nest.UseGuard[*passer]()}},
			{"interceptor", []nest.Option{nest.UseInterceptor[*passer]()}},
			{"request-scope", []nest.Option{nest.Override(nest.Provide(newPool, nest.RequestScoped()))}},
		} {
			b.Run(platform+"/"+c.name, func(b *testing.B) {
				h, err := build(injected(), leanPlatforms[platform](), c.options...)
				require.NoError(b, err)
				b.ReportAllocs()
				for b.Loop() {
					dispatch(h, "/7")
				}
			})
		}
	}
}

// chainedConstructors returns constructors of n distinct types, each of which needs the one before.
func chainedConstructors(n int) (constructors []any) {
	var types []reflect.Type
	for i := range n {
		t := reflect.PointerTo(reflect.ArrayOf(i+1, reflect.TypeFor[byte]()))
		constructor := reflect.MakeFunc(reflect.FuncOf(types[max(i-1, 0):], []reflect.Type{t}, false),
			func([]reflect.Value) []reflect.Value { return []reflect.Value{reflect.New(t.Elem())} })
		constructors, types = append(constructors, constructor.Interface()), append(types, t)
	}
	return constructors
}

// largeApp declares 200 providers and 1,000 routes in 50 modules.
func largeApp(constructors []any) *nest.Module {
	var m *nest.Module
	for i := range 50 {
		next := providing(fmt.Sprint("module", i))
		if m != nil {
			next.Imports = []*nest.Module{m}
		}
		for _, constructor := range constructors[4*i : 4*i+4] {
			next.Providers = append(next.Providers, nest.Provide(constructor, nest.Exported()))
		}
		options := []nest.Option{nest.UseGuard[roleGuard](), nest.UseInterceptor[wrapping](), public.Set(true)}
		for j := range 4 {
			path := fmt.Sprint("/things", j)
			options = append(options, nest.Get(path, marking[page]), nest.Post(path, echo[kitten]), nest.Get(path+"/:id", echoID),
				nest.Put(path+"/:id", echo[kitten]), nest.Delete(path+"/:id", marking[byID], nest.WithStatus(204)))
		}
		next.Controllers = []nest.Controller{control(fmt.Sprint("/area", i), options...)}
		m = next
	}
	return m
}

func TestALargeAppBuildsAndAnswers(t *testing.T) {
	constructors := chainedConstructors(200)
	onBoth(t, func(t *testing.T, on nest.Platform) {
		h, err := build(largeApp(constructors), on)
		require.NoError(t, err)
		assert.Equal(t, 200, dispatch(h, "/area0/things3/7"))
	})
}

// BenchmarkBuild declares and builds 200 providers and 1,000 routes, for which the budget is 50 ms.
func BenchmarkBuild(b *testing.B) {
	constructors := chainedConstructors(200)
	for _, platform := range []string{"express", "fastify"} {
		b.Run(platform, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := build(largeApp(constructors), platforms[platform]())
				require.NoError(b, err)
			}
		})
	}
}

package nest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/servers/nest/nesttest"
	"github.com/lamina-http/lamina/web"
)

// guarded serves routes behind a guard that is a function.
func guarded(guard nest.GuardFunc, routes ...nest.Option) *nest.Module {
	root := serving(append(routes, nest.UseGuard[nest.GuardFunc]())...)
	root.Providers = []nest.Provider{nest.Value(guard)}
	return root
}

func intercepted(interceptor interceptorFunc, routes ...nest.Option) *nest.Module {
	root := serving(append(routes, nest.UseInterceptor[interceptorFunc]())...)
	root.Providers = []nest.Provider{nest.Value(interceptor)}
	return root
}

func TestAGuardKnowsTheHandlerAndLeavesValuesForIt(t *testing.T) {
	seen := web.NewKey[string]("seen")
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, guarded(func(c nest.ExecutionContext) (bool, error) {
			seen.Set(c, c.Exchange().Param("id"))
			mark(c, c.Controller()+" "+c.Handler())
			assert.Error(t, c.Next())
			assert.Error(t, c.SetResult(1))
			assert.Nil(t, c.Result())
			return true, nil
		}, nest.Get("/ok", ok), nest.Post("/generic", echo[okay]), nest.Get("/:id", func(_ *plain, ctx context.Context, _ none) (string, error) {
			id, _ := seen.From(ctx)
			return id, nil
		})), on)
		assert.Equal(t, "7", client.Get("/7").Body)
		assert.Equal(t, "*nest_test.plain ok", client.Get("/ok").Header.Get("X-Trace"))
		assert.Equal(t, "*nest_test.plain echo", client.Post("/generic", typeJSON, `{"ok":true}`).Header.Get("X-Trace"))
	})
}

func TestARefusingGuardKeepsItsOwnReply(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		reply := nesttest.New(t, guarded(func(c nest.ExecutionContext) (bool, error) {
			return false, c.Exchange().Redirect(302, "/login")
		}, nest.Get("/", marking[none])), on).Get("/")
		assert.Equal(t, 302, reply.Status)
		assert.Empty(t, reply.Header.Get("X-Trace"))
	})
}

func TestAnInterceptorSeesAPanicAndCanTryAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		tries := 0
		client := nesttest.New(t, intercepted(func(c nest.ExecutionContext) error {
			var panicked *web.PanicError
			assert.ErrorAs(t, c.Next(), &panicked)
			assert.Nil(t, c.Result())
			return c.Next()
		}, nest.Post("/", func(_ *plain, _ context.Context, in struct{ Body []int }) ([]int, error) {
			if tries++; tries%2 == 1 {
				panic("first try")
			}
			return in.Body, nil
		})), on)
		assert.Equal(t, "[1]", client.Post("/", typeJSON, "[1]").Body)
		assert.Equal(t, "[2]", client.Post("/", typeJSON, "[2]").Body)
	})
}

func TestAWrappedResultStillHidesWriteOnlyFields(t *testing.T) {
	type account struct {
		Name     string `json:"name"`
		Password string `json:"password" writeOnly:"true"`
	}
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, serving(nest.Get("/", giving(account{"a", "secret"}), nest.UseInterceptor[wrapping]())), on)
		assert.Equal(t, `{"data":{"name":"a"}}`, client.Get("/").Body)
	})
}

func TestAnInputPipeChangesOrRefusesTheInputsOfItsType(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, serving(nest.UseInputPipe[pagePipe](), nest.Get("/other", ok),
			nest.Get("/", func(_ *plain, _ context.Context, in page) (int, error) { return in.Limit, nil })), on)
		assert.Equal(t, "20", client.Get("/").Body)
		assert.Equal(t, 422, client.Get("/?limit=13").Status)
		assert.Equal(t, 200, client.Get("/other?limit=13").Status)
	})
}

func TestAPipeRepairsAForm(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, serving(nest.Post("/", echo[kitten], nest.UsePipe[trimming]())), on)
		assert.Equal(t, `{"name":"Tom","age":3}`, client.Post("/", "application/x-www-form-urlencoded", "name=+Tom+&age=3").Body)
	})
}

func TestTheBodyNeverOverwritesThePath(t *testing.T) {
	type input struct {
		ID   int `path:"id"`
		Body struct {
			ID int `json:"id"`
		}
	}
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, serving(nest.Put("/:id", func(_ *plain, _ context.Context, in input) ([]int, error) {
			return []int{in.ID, in.Body.ID}, nil
		})), on)
		assert.Equal(t, "[1,2]", client.Request("PUT", "/1", `{"id":2}`, "Content-Type", typeJSON).Body)
	})
}

func TestAFileIsBound(t *testing.T) {
	type upload struct {
		Body struct {
			File bodyparse.File `json:"file"`
		}
	}
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, serving(nest.Post("/", func(_ *plain, _ context.Context, in upload) ([]byte, error) {
			return io.ReadAll(in.Body.File.Reader())
		})), on, nest.UsePipe[tracedPipe[app]]())
		const body = "--b\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\nhello\r\n--b--\r\n"
		assert.Equal(t, "hello", client.Post("/", "multipart/form-data; boundary=b", body).Body)
	})
}

func TestAFieldIsNamedWithoutPointerEscapes(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, serving(nest.Post("/", echo[map[string]int])), on)
		assert.Contains(t, client.Post("/", typeJSON, `{"a/b~":true}`).Body, `["a/b~ must be`)
	})
}

type silentFilter struct{}

func (silentFilter) Catch(_ error, c nest.ExecutionContext) error {
	mark(c, "filter silent")
	return nil
}

type ruleFilter struct{}

func (ruleFilter) Catch(err *bodyparse.Error, c nest.ExecutionContext) error {
	return c.JSON(422, []string{err.Pointer, err.Rule})
}

func TestAFilterMayLeaveTheAnswerOrReshapeAFailedCheck(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, serving(
			nest.Get("/", failing(web.NewError(410, "")), nest.UseFilter[silentFilter]()),
			nest.Post("/", echo[kitten], nest.UseFilter[ruleFilter]()),
		), on)
		reply := client.Get("/")
		assert.Equal(t, `{"message":"Gone","statusCode":410}`, reply.Body)
		assert.Equal(t, []string{"filter silent"}, reply.Header.Values("X-Trace"))
		assert.Equal(t, `["/age","minimum"]`, client.Post("/", typeJSON, `{"name":"Tom","age":-1}`).Body)
	})
}

func TestAnExceptionsBodyIsSentOnlyWhenItDecidesTheReply(t *testing.T) {
	exception := &nest.Exception{Status: 402, Body: schema.String("own"), Cause: io.EOF}
	assert.ErrorIs(t, exception, io.EOF)
	for want, errs := range map[string][]error{
		`"own"`: {exception, fmt.Errorf("wrapped: %w", exception), errors.Join(io.EOF, exception)},
		`{"message":"Bad Gateway","statusCode":502}`: {&web.Error{Status: 502, Cause: exception}},
		opaque: {&nest.Exception{Status: 200, Body: "x"}, &nest.Exception{Status: 400, Body: make(chan int)}, (*nest.Exception)(nil)},
	} {
		for _, err := range errs {
			onBoth(t, func(t *testing.T, on nest.Platform) {
				reply := nesttest.New(t, serving(nest.Get("/", failing(err), nest.WithContentType("text/html"))), on).Get("/")
				assert.Equal(t, want, reply.Body)
				assert.Equal(t, web.TypeJSON, reply.Header.Get("Content-Type"))
			})
		}
	}
}

func TestARoutesBodyLimitReplacesThePlatformsForItsMiddlewareToo(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		client := nesttest.New(t, serving(nest.UseMiddleware(readingBody),
			nest.Post("/small", echo[[]string], nest.WithBodyLimit(8)), nest.Post("/large", echo[[]string], nest.WithBodyLimit(4<<20))), on)
		assert.Equal(t, 201, client.Post("/small", typeJSON, `["1234"]`).Status)
		assert.Equal(t, 413, client.Post("/small", typeJSON, `["12345"]`).Status)
		assert.Equal(t, 413, client.Post("/small", typeJSON, `["12345"]`, "Transfer-Encoding", "chunked").Status)
		assert.Equal(t, 201, client.Post("/large", typeJSON, `["`+strings.Repeat("x", 2<<20)+`"]`).Status)
	})
}

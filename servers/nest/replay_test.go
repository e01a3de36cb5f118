package nest_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/lamina-http/lamina/servers/internal/replay"
	"github.com/lamina-http/lamina/web"
)

func TestRepliesAsTheOriginalDid(t *testing.T) {
	apps := map[string]func() (web.Handler, error){}
	for name, twin := range twins {
		for platformName, platform := range platforms {
			apps[name+"-"+platformName] = func() (web.Handler, error) { return twin(platform()) }
		}
	}
	replay.Suite{Apps: apps, Headers: []string{"X-Trace", "Cache-Control", "Location", "X-Powered-By"}, Departures: departures()}.Run(t)
}

// departures are explained in docs/nest.md.
func departures() map[string]replay.Departure {
	all := map[string]replay.Departure{}
	// A key without a platform stands for both.
	depart := func(reason string, amendments map[string]func(*replay.Reply)) {
		for key, amend := range amendments {
			app, request, _ := strings.Cut(key, " ")
			for platform := range platforms {
				if name, only, found := strings.Cut(app, "-"); !found || only == platform {
					all[name+"-"+platform+" "+request] = replay.Departure{Reason: reason, Amend: amend}
				}
			}
		}
	}
	type amendments = map[string]func(*replay.Reply)

	depart("a failed check is worded by the schema's rule, and is always a list", amendments{
		"validation POST /cats #2":      invalid("name must have at least 2 characters"),
		"validation POST /cats #3":      invalid("name must have at least 2 characters", "age must be at least 0", "email must be a valid email"),
		"validation POST /cats #4":      invalid("name is required"),
		"validation POST /cats #5":      invalid("age must be of type integer, not string"),
		"validation POST /cats #6":      invalid("items.1.sku must have at least 2 characters"),
		"validation POST /cats #7":      invalid("admin is not a known property"),
		"validation POST /cats #8":      invalid("name is required", "age is required"),
		"validation PUT /cats #2":       invalid("name must have at least 2 characters"),
		"validation GET /cats?limit=51": invalid("limit must be at most 50"),
		"validation GET /cats/seven":    invalid("id must be of type integer, not string"),
	})
	depart("an unreadable body is refused with its cause, in one shape on both platforms", amendments{
		"bodies POST /echo #5":         refusal(400, "Bad Request", "body, line 1, column 8: a trailing comma before '}' is not allowed in JSON"),
		"bodies-fastify POST /echo #6": refusal(400, "Bad Request", "the request has no body"),
		"bodies POST /echo #8":         refusal(415, "Unsupported Media Type", "the request has a body but no Content-Type"),
	})
	depart("white space alone is an empty body", amendments{"bodies-express POST /echo #6": answer(201, `{}`)})
	depart("a +json media type is JSON", amendments{"bodies POST /echo #7": answer(201, `{"a":1}`)})
	depart("a body is read after the guards, only by a handler that has one, and once", amendments{
		"bodies-fastify DELETE /ignored #2": answer(200, `{"ok":true}`),
		"bodies DELETE /ignored #3":         answer(200, `{"ok":true}`),
		"order POST /order/refused #2": func(r *replay.Reply) {
			refusal(403, "Forbidden", "Forbidden resource")(r)
			trace("middleware app, middleware module, middleware imported, guard module, guard imported, guard app, guard controller, guard second, guard refusing")(r)
		},
		"order POST /order/retried": func(r *replay.Reply) {
			r.Headers["x-trace"] = strings.Replace(r.Headers["x-trace"], "pipe module, pipe app, pipe controller, ", "", 1)
		},
	})
	depart("results are written alike on both platforms, and never as HTML unasked", amendments{
		"results-express GET /null":   answer(200, "null"),
		"results-express GET /number": answer(200, "7"),
		"results-express GET /text":   func(r *replay.Reply) { r.Headers["content-type"] = web.TypeText },
	})
	depart("a 404 outside the global prefix is JSON like any other", amendments{
		"paths-express GET /":     refusal(404, "Not Found", "Cannot GET /"),
		"paths-express GET /cats": func(r *replay.Reply) { refusal(404, "Not Found", "Cannot GET /cats")(r); trace("middleware cats")(r) },
	})
	depart("path middleware covers all below its prefix, with and without the global prefix once a route is outside that", amendments{
		"paths GET /api/health":              trace("middleware health"),
		"paths-fastify GET /cats":            trace("middleware cats"),
		"paths-fastify GET /api/cats/7":      trace("middleware cats"),
		"paths-fastify GET /api/cats/new":    trace("middleware cats"),
		"paths-fastify GET /api/cats/7/toys": trace("middleware cats"),
		"paths-fastify GET /api/cats/a%2Fb":  trace("middleware cats"),
		"paths-fastify GET /api/cats//toys":  trace("middleware cats"),
		"paths-fastify GET /api/cats/7/x":    trace("middleware cats"),
	})
	depart("path middleware matches by the rules of the routes", amendments{
		"paths-fastify GET /API/Cats": func(r *replay.Reply) { delete(r.Headers, "x-trace") },
	})
	depart("Express ignores a trailing slash before an empty wildcard too", amendments{
		"paths-express GET /api/files": answer(200, `{"route":"files","value":""}`),
	})
	depart("an optional parameter that is empty is absent, on both platforms", amendments{
		"paths-fastify GET /api/page/": answer(200, `{"route":"page","value":""}`),
	})
	return all
}

func answer(status int, body string) func(*replay.Reply) {
	return func(r *replay.Reply) { r.Status, r.Headers["content-type"], r.Body = status, web.TypeJSON, body }
}

func refusal[Message string | []string](status int, title string, message Message) func(*replay.Reply) {
	text, _ := json.Marshal(message) // text always encodes
	return answer(status, `{"message":`+string(text)+`,"error":"`+title+`","statusCode":`+strconv.Itoa(status)+`}`)
}

func invalid(messages ...string) func(*replay.Reply) { return refusal(400, "Bad Request", messages) }

func trace(steps string) func(*replay.Reply) {
	return func(r *replay.Reply) { r.Headers["x-trace"] = steps }
}

package hono_test

import (
	"strings"
	"testing"

	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/internal/replay"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/web"
)

func TestRepliesAsHonoDoes(t *testing.T) {
	replay.Suite{
		Apps: map[string]func() (web.Handler, error){
			"onion": made(onionApp), "errors": made(errorsApp), "subapps": made(subappsApp), "basepaths": made(basepathsApp),
			"loose": made(looseApp, hono.WithIgnoreTrailingSlash()), "paths": made(pathsApp), "bodies": made(bodiesApp),
			"replies": made(repliesApp),
		},
		Headers: []string{"X-Trace", "X-Powered-By", "ETag", "Allow", "Location", "Set-Cookie", "Cache-Control", "X-Content-Type-Options"},
		Normalize: func(r *replay.Reply) {
			styletest.SortCookieAttributes(r)
			// Hono spells its text type with and without the space.
			r.Body = strings.ReplaceAll(r.Body, ";charset", "; charset")
			if contentType, set := r.Headers["content-type"]; set {
				r.Headers["content-type"] = strings.ReplaceAll(contentType, ";charset", "; charset")
			}
		},
		Departures: departures(),
	}.Run(t)
}

// departures are those of docs/hono.md.
func departures() map[string]replay.Departure {
	text := func(reason string, status int, body string) replay.Departure {
		return replay.Departure{Reason: reason, Amend: func(r *replay.Reply) {
			r.Status, r.Headers["content-type"], r.Body = status, web.TypeText, body
		}}
	}
	header := func(reason, name, value string) replay.Departure {
		return replay.Departure{Reason: reason, Amend: func(r *replay.Reply) { r.Headers[name] = value }}
	}
	badPath := text("a broken escape is refused", 400, "the path has a broken percent escape or is not UTF-8")
	otherType := text("a handler that asks for JSON refuses other media types", 415, "refused")
	return map[string]replay.Departure{
		"errors GET /forgetful": text("Next after a reply is an error", 500, "Internal Server Error"),
		"subapps GET /throw":    header("an error of the not-found handler becomes a reply like any other", "x-trace", "root, root 418 from notFound"),
		"subapps GET /growing/late": {Reason: "a sub-app is read at Build", Amend: func(r *replay.Reply) {
			r.Status, r.Headers["x-trace"], r.Body = 200, "root, root 200", "late"
		}},

		"paths GET /users/%C3": badPath, "paths GET /nope/50%": badPath,
		"paths GET /x/../json": text("dot segments are not resolved", 404, "404 Not Found"),
		"subapps GET /a%20b":   text("Path is as the client wrote it", 404, "nothing at /a%20b"),

		"bodies POST /echo?text": otherType, "bodies POST /valid/json?text": otherType,
		"bodies POST /echo?comma": text("a bad body is the client's error", 400, "refused"),
		"bodies POST /echo?digits": {Reason: "numbers keep their digits",
			Amend: func(r *replay.Reply) { r.Body = "[1.0,12345678901234567890]" }},

		"replies GET /typed":               header("a chosen Content-Type stays", "content-type", "application/problem+json"),
		"replies GET /redirect?to=/%C3%A9": header("Location is always ASCII", "location", "/%C3%A9"),
	}
}

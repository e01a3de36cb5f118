package express_test

import (
	"strings"
	"testing"

	"github.com/lamina-http/lamina/internal/etag"
	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/internal/replay"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/web"
)

func TestRepliesAsExpressDoes(t *testing.T) {
	replay.Suite{
		Apps: map[string]func() (web.Handler, error){
			"order": made(orderApp), "errors": made(errorsApp), "mounts": made(mountsApp), "methods": made(methodsApp),
			"paths": made(pathsApp), "etag": made(etagApp), "bodies": made(bodiesApp), "replies": made(repliesApp),
			"cookies": made(cookiesApp), "negotiation": made(negotiationApp), "proxies": proxiesApp,
			"settings": made(settingsApp, express.WithETag(false), express.WithPoweredBy(false),
				express.WithCaseSensitiveRouting(), express.WithStrictRouting()),
		},
		Headers: []string{"X-Trace", "X-Powered-By", "ETag", "Last-Modified", "Allow", "Location", "Vary", "Set-Cookie",
			"Content-Language", "Content-Security-Policy", "X-Content-Type-Options"},
		Normalize:  styletest.SortCookieAttributes,
		Departures: departures(),
	}.Run(t)
}

// departures are those of docs/express.md.
func departures() map[string]replay.Departure {
	sends := func(reason string, status int, contentType, body string) replay.Departure {
		return replay.Departure{Reason: reason, Amend: func(r *replay.Reply) {
			r.Status, r.Body = status, body
			r.Headers["content-type"], r.Headers["etag"] = contentType, etag.Weak([]byte(body))
			delete(r.Headers, "content-security-policy")
			delete(r.Headers, "x-content-type-options")
		}}
	}
	page := func(reason string, status int, text string) replay.Departure {
		return replay.Departure{Reason: reason, Amend: func(r *replay.Reply) {
			r.Status = status
			r.Body = strings.Join([]string{"<!DOCTYPE html>", `<html lang="en">`, "<head>", `<meta charset="utf-8">`, "<title>Error</title>",
				"</head>", "<body>", "<pre>" + text + "</pre>", "</body>", "</html>", ""}, "\n")
			r.Headers["content-security-policy"], r.Headers["x-content-type-options"] = "default-src 'none'", "nosniff"
			delete(r.Headers, "etag")
		}}
	}
	badPath := page("a broken escape is refused, with its cause, whether or not a route matches",
		400, "Bad Request<br>the path has a broken percent escape or is not UTF-8")
	otherType := sends("a handler that asks for a body refuses one that no middleware took", 415, web.TypeText, "Unsupported Media Type")
	return map[string]replay.Departure{
		"order GET /forgetful": page("Next after a reply is an error", 500, "Internal Server Error"),
		"errors GET /status":   page("only the error itself chooses its status", 500, "Internal Server Error"),
		"errors GET /told":     page("a web.Error's message is meant for the client", 403, "Forbidden<br>no &lt;entry&gt;"),

		"paths GET /users/%zz": badPath, "paths GET /users/%C3": badPath, "paths GET /users/%C0%AF": badPath, "paths GET /nope/50%": badPath,
		"mounts GET /%6fne/x":      sends("static text is compared once decoded", 200, web.TypeHTML, "/%6fne /x /%6fne/x []"),
		"mounts GET /plain/acme//": page("only one trailing slash is ignored, below a mount too", 404, "Cannot GET /plain/acme//"),
		"settings GET /r/X":        page("routers follow the app's routing settings", 404, "Cannot GET /r/X"),

		"bodies POST /json #8":      sends("a blank body is an empty one", 200, web.TypeJSON, "{}"),
		"bodies POST /json?suffix":  sends("+json is JSON", 200, web.TypeJSON, `{"a":1}`),
		"bodies POST /json?digits":  sends("numbers keep their digits", 200, web.TypeJSON, "[1.0,12345678901234567890]"),
		"bodies POST /json?invalid": sends("invalid UTF-8 is refused, not changed", 400, web.TypeText, "Bad Request"),
		"bodies POST /unread":       sends("decoding waits for the call that knows the type", 200, web.TypeHTML, "unread"),
		"bodies POST /json?form":    otherType, "bodies POST /none": otherType,

		"negotiation GET /accepts?parameter": sends("parameters other than q are ignored", 200, web.TypeHTML, "json"),
		"replies GET /status/205": {Reason: "a status without a body has no type",
			Amend: func(r *replay.Reply) { delete(r.Headers, "content-type") }},
	}
}

package fastify_test

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/lamina-http/lamina/servers/internal/replay"
	"github.com/lamina-http/lamina/web"
)

type amendments = map[string]func(*replay.Reply)

func answers(status int, body string) func(*replay.Reply) {
	return func(r *replay.Reply) { r.Status, r.Headers["content-type"], r.Body = status, web.TypeJSON, body }
}

func refuses(status int, code, message string) func(*replay.Reply) {
	name := map[int]string{413: "Payload Too Large", 414: "URI Too Long"}[status]
	if name == "" {
		name = http.StatusText(status)
	}
	if code != "" {
		code = fmt.Sprintf(`"code":"FST_ERR_%s",`, code)
	}
	return answers(status, fmt.Sprintf(`{"statusCode":%d,%s"error":%q,"message":%q}`, status, code, name, message))
}

func invalid(message string) func(*replay.Reply) { return refuses(400, "VALIDATION", message) }

func malformed(message string) func(*replay.Reply) {
	return refuses(400, "CTP_INVALID_JSON_BODY", message)
}

func unsupported(message string) func(*replay.Reply) {
	return refuses(415, "CTP_INVALID_MEDIA_TYPE", message)
}

func tooLarge(limit int) func(*replay.Reply) {
	return refuses(413, "CTP_BODY_TOO_LARGE", fmt.Sprintf("the request body is larger than %d bytes", limit))
}

// departures are those that docs/fastify.md lists, grouped by reason.
func departures() map[string]replay.Departure {
	badPath := refuses(400, "BAD_URL", "the path has a broken percent escape or is not UTF-8")
	longParam := refuses(414, "MAX_PARAM_LENGTH", "a path parameter is too long")
	query := func(q string) func(*replay.Reply) {
		return answers(200, `{"id":1,"limit":10,"tag":[],"on":false,"q":"`+q+`","version":1}`)
	}
	all := map[string]replay.Departure{}
	for reason, group := range map[string]amendments{
		"an unreadable request gets one shape, and a message with the cause and the place": {
			"bodies POST /any #8":       malformed("body, line 1, column 8: expected nothing after the JSON value, found 'x'"),
			"bodies POST /any #9":       malformed("body, line 1, column 8: a trailing comma before '}' is not allowed in JSON"),
			"lifecycle POST /run #3":    malformed("body/n, line 1, column 6: the input ends too soon: expected a value"),
			"bodies POST /any #12":      tooLarge(64),
			"bodies POST /csv #6":       tooLarge(64),
			"bodies POST /small #2":     tooLarge(8),
			"bodies POST /any?untyped":  unsupported("the request has a body but no Content-Type"),
			"routes GET /u/50%":         badPath,
			"routes GET /u/%FF":         badPath,
			"lenient GET /users/abcdef": longParam,

			"routes GET /u/" + strings.Repeat("x", 101):          longParam,
			"bodies POST /any?application/octet-stream":          unsupported(`this route does not read bodies of type "application/octet-stream"`),
			"bodies POST /any?application/x-www-form-urlencoded": unsupported(`this route does not read bodies of type "application/x-www-form-urlencoded"`),
		},
		"all styles read the same bodies: +json, compressed and every text type": {
			"bodies POST /any?gzip":                     answers(200, `{"got":[1]}`),
			"bodies POST /any?application/problem+json": answers(200, `{"got":[1]}`),
			"bodies POST /any?text/html":                answers(200, `{"got":"[1]"}`),
			"bodies POST /any?text/csv":                 answers(200, `{"got":"[1]"}`),
			"lifecycle POST /run #4":                    invalid("body must be object"),
			"lifecycle GET /log?3": func(r *replay.Reply) {
				r.Body = strings.Replace(r.Body, "outer.onError(415)", "outer.preValidation inner.preValidation route.preValidation outer.onError(400)", 1)
			},
		},
		"text can never fit a schema that is not a string's": {
			"validation POST /?text": unsupported(`body: the media type "text/plain" is not supported here`),
		},
		"the input's type says whether a body is needed, or read at all": {
			"bodies POST /any #10": answers(200, `{"got":null}`),
			"bodies POST /ignore": func(r *replay.Reply) {
				r.Status, r.Headers["content-type"], r.Body = 200, "text/plain; charset=utf-8", "ignored"
			},
		},
		"Go has no prototypes to poison": {"bodies POST /any?proto": answers(200, `{"got":{"__proto__":{"a":1}}}`)},
		"no value is changed silently": {
			"bodies POST /any?digits":       answers(200, `{"got":[1.0,12345678901234567890]}`),
			"bodies POST /any?utf8":         malformed("body, line 1, column 2: invalid UTF-8 (byte 0xFF): send UTF-8, or declare the charset in Content-Type"),
			"validation POST /?name #4":     invalid("body/name must be string"),
			"validation POST /?age #5":      invalid("body/age must be integer"),
			"validation POST /?age #6":      invalid("body/age must be integer"),
			"validation POST /?either":      invalid("body/either must match a schema in anyOf"),
			"validation POST /?closed":      invalid("body/closed must NOT have additional properties: 'b'"),
			"responses POST /send/201?text": answers(500, `{"message":"Internal Server Error"}`),
		},
		"a body is checked as it is read, so its first fault is reported": {"validation POST /?two": invalid("body/age must be >= 0")},
		"a query is read by the rules of a form": {
			"text GET /schemas/1?q=a&limit=": query("a"),
			"text GET /tags/1?q=a&limit=":    query("a"),
			"text GET /schemas/1?q=a&q=b":    query("b"),
			"text GET /tags/1?q=a&q=b":       query("b"),
		},
		"the text of an unknown error may be private": {
			"errors GET /unknown":              refuses(500, "", "Internal Server Error"),
			"errors GET /coded":                refuses(404, "", "Not Found"),
			"responses POST /send/201?missing": answers(500, `{"message":"Internal Server Error"}`),
		},
		"what a parser cannot read is the client's fault": {"bodies POST /csv #5": refuses(400, "", "the body could not be parsed")},
		"a forgotten status must not turn a failure into a success": {
			"errors GET /unset": func(r *replay.Reply) { r.Status = 409 },
			"scopes GET /v3/b":  func(r *replay.Reply) { r.Status = 404 },
		},
		"an error must get through":                  {"responses GET /misfit": refuses(409, "", "taken")},
		"no JSON reply gets past its route's schema": {"responses GET /raw": answers(200, `{"name":"a","plan":"free"}`)},
	} {
		for key, amend := range group {
			all[key] = replay.Departure{Reason: reason, Amend: amend}
		}
	}
	return all
}

package etag

import (
	"net/http"
	"strings"

	"github.com/lamina-http/lamina/web"
)

// Tag gives a reply that is held in memory a weak tag, unless it has one.
// A handler for HEAD may leave the body out, and its reply then gets none.
func Tag(x *web.Exchange) {
	if x.ReplyHeader("ETag") == "" {
		x.ViewReply(func(body []byte) {
			if len(body) > 0 || x.Method() != http.MethodHead || x.ReplyHeader("Content-Length") == "" {
				x.SetHeader("ETag", Weak(body))
			}
		})
	}
}

// Fresh reports whether the client already holds the reply, so that 304 will do.
func Fresh(x *web.Exchange) bool {
	if method := x.Method(); method != http.MethodGet && method != http.MethodHead {
		return false
	}
	tags, since := x.Header("If-None-Match"), x.Header("If-Modified-Since")
	if tags == "" && since == "" || x.Status()/100 != 2 || strings.Contains(x.Header("Cache-Control"), "no-cache") {
		return false
	}
	if tags != "" {
		return Matches(strings.Join(x.HeaderValues("If-None-Match"), ","), x.ReplyHeader("ETag"))
	}
	held, err := http.ParseTime(since)
	if err != nil {
		return false
	}
	modified, err := http.ParseTime(x.ReplyHeader("Last-Modified"))
	return err == nil && !modified.After(held)
}

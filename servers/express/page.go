package express

import (
	"fmt"
	"html"
	"strings"

	"github.com/lamina-http/lamina/web"
)

// sendPage replies with the error page that Express's clients know.
func sendPage(x *web.Exchange, text string) {
	const (
		before = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>Error</title>\n</head>\n<body>\n<pre>"
		after  = "</pre>\n</body>\n</html>\n"
	)
	x.DiscardReply()
	x.SetHeader("Content-Security-Policy", "default-src 'none'")
	x.SetHeader("X-Content-Type-Options", "nosniff")
	// Sending fails only once the request has ended.
	_ = x.SendString(web.TypeHTML, before+strings.ReplaceAll(html.EscapeString(text), "\n", "<br>")+after)
}

// encodeURL escapes the bytes that cannot stand in a URL, and keeps the escapes it has.
func encodeURL(url string) string {
	return escape(url, func(c byte) bool { return c > ' ' && c < 0x7f && !strings.ContainsRune("\"<>`{}", rune(c)) })
}

// encodeComponent escapes as JavaScript's encodeURIComponent does.
func encodeComponent(text string) string {
	return escape(text, func(c byte) bool {
		return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.ContainsRune("-_.!~*'()", rune(c))
	})
}

func escape(text string, keep func(byte) bool) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if keep(c) {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, "%%%02X", c)
		}
	}
	return out.String()
}

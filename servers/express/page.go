package express

import (
	"html"
	"net/http"
	"strings"

	"github.com/lamina-http/lamina/servers/internal/reply"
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

func sendErrorPage(x *web.Exchange, err error) {
	public := x.Fail(err)
	text := reply.StatusText(public.Status)
	if public.Message != http.StatusText(public.Status) {
		text += "\n" + public.Message
	}
	sendPage(x, text)
}

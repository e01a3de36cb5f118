package reply

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/lamina-http/lamina/web"
)

// StatusText uses Node's names where Go's differ.
func StatusText(status int) string {
	switch status {
	case http.StatusRequestEntityTooLarge:
		return "Payload Too Large"
	case http.StatusRequestURITooLong:
		return "URI Too Long"
	case http.StatusRequestedRangeNotSatisfiable:
		return "Range Not Satisfiable"
	case http.StatusTeapot:
		return "I'm a Teapot"
	}
	return cmp.Or(http.StatusText(status), "Error")
}

// ValidText makes text that quotes a request fit for JSON.
func ValidText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// RedirectStatus returns the redirect status that has been set, or else 302.
func RedirectStatus(x *web.Exchange) int {
	if status := x.Status(); status/100 == 3 {
		return status
	}
	return http.StatusFound
}

package styletest

import (
	"slices"
	"strings"

	"github.com/lamina-http/lamina/servers/internal/replay"
)

// SortCookieAttributes hides the order of cookies' attributes, which means nothing.
func SortCookieAttributes(r *replay.Reply) {
	if lines, set := r.Headers["set-cookie"]; set {
		parts := strings.Split(lines, "; ")
		slices.Sort(parts[1:])
		r.Headers["set-cookie"] = strings.Join(parts, "; ")
	}
}

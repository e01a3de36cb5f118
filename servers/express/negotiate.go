package express

import (
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/lamina-http/lamina/web"
)

const typeBinary = "application/octet-stream"

// mediaType turns a short name such as "json" into a media type.
func mediaType(name string) string {
	switch {
	case strings.Contains(name, "/"):
		return name
	case name == "text", name == "txt":
		return "text/plain"
	case name == "xml":
		return "application/xml"
	case name == "urlencoded":
		return "application/x-www-form-urlencoded"
	case name == "multipart":
		return "multipart/*"
	}
	if known := mime.TypeByExtension("." + strings.TrimPrefix(name, ".")); known != "" {
		return essence(known)
	}
	return typeBinary
}

func withCharset(contentType string) string {
	if !strings.Contains(contentType, ";") && (strings.HasPrefix(contentType, "text/") || contentType == "application/json") {
		return contentType + "; charset=utf-8"
	}
	return contentType
}

// essence drops the parameters of a media type.
func essence(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// covers reports whether a range such as "text/*" or "application/*+json" holds a type.
func covers(mediaRange, name string) bool {
	rangeType, rangeSubtype, _ := strings.Cut(mediaRange, "/")
	mainType, subtype, found := strings.Cut(name, "/")
	suffix, wild := strings.CutPrefix(rangeSubtype, "*")
	return found && (rangeType == "*" || rangeType == mainType) && (rangeSubtype == subtype || wild && strings.HasSuffix(subtype, suffix))
}

// Is reports whether the request has a body of a type such as "json" or "text/*".
func (r *Request) Is(name string) bool {
	return r.x.ContentLength() != 0 && covers(essence(mediaType(name)), essence(r.x.Header("Content-Type")))
}

// Accepts returns the offer that the Accept header likes best, or "" if it
// likes none. An offer is a media type or a short name such as "json".
func (r *Request) Accepts(offers ...string) (best string) {
	accept := strings.Join(r.x.HeaderValues("Accept"), ",")
	if accept == "" {
		accept = "*/*"
	}
	var bestRank rank
	for _, offer := range offers {
		if rank := rankOf(accept, essence(mediaType(offer))); rank.weight > 0 && rank.above(bestRank) {
			best, bestRank = offer, rank
		}
	}
	return best
}

type rank struct {
	weight      float64
	specificity int
	order       int
}

func (r rank) above(other rank) bool {
	switch {
	case r.weight != other.weight:
		return r.weight > other.weight
	case r.specificity != other.specificity:
		return r.specificity > other.specificity
	}
	return r.order < other.order
}

// rankOf finds the most specific range that holds a type.
func rankOf(accept, name string) (found rank) {
	for order, item := range strings.Split(accept, ",") {
		mediaRange := essence(item)
		specificity := 3 - strings.Count(mediaRange, "*")
		if !covers(mediaRange, name) || specificity <= found.specificity {
			continue
		}
		found = rank{1, specificity, order}
		for parameter := range strings.SplitSeq(strings.ToLower(item), ";") {
			if text, isWeight := strings.CutPrefix(strings.TrimSpace(parameter), "q="); isWeight {
				found.weight, _ = strconv.ParseFloat(text, 64) // an unreadable weight counts as a refusal
			}
		}
	}
	return found
}

// Offer is one form of a reply, for [Response.Format].
type Offer struct {
	// Type is a media type or a short name such as "json".
	Type string
	// Send replies in that form.
	Send func() error
}

// Format replies with the offer that the client likes best, setting its type,
// or fails with status 406.
func (r *Response) Format(offers ...Offer) error {
	r.x.Vary("Accept")
	types := make([]string, len(offers))
	for i, offer := range offers {
		types[i] = offer.Type
	}
	best := (*Request)(r).Accepts(types...)
	for _, offer := range offers {
		if offer.Type == best {
			r.Type(best)
			return offer.Send()
		}
	}
	return web.NewError(http.StatusNotAcceptable, "")
}

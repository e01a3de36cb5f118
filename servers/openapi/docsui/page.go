package docsui

import (
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/servers/openapi"
)

// page uses relative addresses only, so it works below any prefix, also one
// that a proxy strips.
func page(title string) []byte {
	return []byte(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>` + html.EscapeString(title) + `</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<body style="margin: 0">
<div id="ui"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
`)
}

// startScript is a file because the page's policy allows no inline script.
const startScript = `SwaggerUIBundle({url: "openapi.json", dom_id: "#ui", deepLinking: true, validatorUrl: null});
`

// policy lets the page reach its own host, and for "Try it out" and "Authorize"
// the hosts that info names. The UI's icons are data URLs with inline styles.
func policy(info openapi.Info) string {
	var addresses []string
	for _, server := range info.Servers {
		addresses = append(addresses, server.URL)
	}
	for _, scheme := range info.SecuritySchemes {
		addresses = append(addresses, scheme.OpenIDConnectURL)
		for _, flow := range scheme.Flows {
			addresses = append(addresses, flow.TokenURL)
		}
	}
	sources := []string{"'self'"}
	for _, address := range addresses {
		if u, err := url.Parse(address); err == nil && u.Host != "" && !strings.ContainsAny(u.Host, `;,'"* `) {
			sources = append(sources, strings.TrimPrefix(u.Scheme+"://"+u.Host, "://"))
		}
	}
	slices.Sort(sources)
	return "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'self'; connect-src " + strings.Join(slices.Compact(sources), " ")
}

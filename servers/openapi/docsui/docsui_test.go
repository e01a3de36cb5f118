package docsui_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/servers/openapi"
	"github.com/lamina-http/lamina/servers/openapi/docsui"
)

var plain = openapi.Info{Title: "Notes", Version: "1"}

func serve(t *testing.T, prefix string, info openapi.Info) *memory.Client {
	app := fastify.New()
	app.UseAt(prefix, docsui.New(app, info))
	fastify.Get(app, "/notes/docs", listNotes)
	h, err := app.Build()
	require.NoError(t, err)
	return styletest.Quiet(h)
}

func TestThePageNeedsOnlyItsOwnFiles(t *testing.T) {
	for _, prefix := range []string{"", "/api"} {
		client := serve(t, prefix, plain)
		page := client.Get(prefix + "/docs")
		assert.Regexp(t, `^default-src 'none'; script-src 'self';.* connect-src 'self'$`, page.Header.Get("Content-Security-Policy"))
		links := regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(page.Body, -1)
		require.Len(t, links, 4)
		for _, link := range links {
			if link[1] == "data:," {
				continue
			}
			file := client.Get(prefix + "/" + link[1])
			assert.Equal(t, 200, file.Status, link[1])
			assert.Regexp(t, "(?i)swagger", file.Body[:min(len(file.Body), 500)], link[1])
			assert.Equal(t, 304, client.Get(prefix+"/"+link[1], "If-None-Match", file.Header.Get("ETag")).Status)
		}
		assert.Contains(t, client.Get(prefix+"/openapi.json").Body, `"/notes/docs"`)
		assert.Equal(t, "../docs", client.Get(prefix+"/docs/").Header.Get("Location"))
		assert.Equal(t, "[]", client.Get("/notes/docs").Body, "the app's own routes are left alone")
	}
}

func TestFilesAreCompressedOnlyForClientsThatAskForIt(t *testing.T) {
	client := serve(t, "", plain)
	for accepted, want := range map[string]string{"br, GZIP": "gzip", "gzip;q=0.5": "gzip", "gzip; q=0": "", "br": ""} {
		assert.Equal(t, want, client.Get("/docs/swagger-ui.css", "Accept-Encoding", accepted).Header.Get("Content-Encoding"), accepted)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	client := serve(t, "", openapi.Info{Title: `</title><script>alert("x")</script>`, Version: "1",
		Servers: []openapi.Server{{URL: "https://api.example/v1"}, {URL: "https://a.example;script-src"}, {URL: "https://*"}}})
	page := client.Get("/docs")
	assert.Contains(t, page.Body, "<title>&lt;/title&gt;&lt;script&gt;alert(&#34;x&#34;)&lt;/script&gt;</title>")
	assert.Regexp(t, `connect-src 'self' https://api\.example$`, page.Header.Get("Content-Security-Policy"))
	assert.NotContains(t, client.Get("/openapi.json").Body, "<")
}

func TestAMistakeInTheDocumentStaysPrivate(t *testing.T) {
	reply := serve(t, "", openapi.Info{}).Get("/openapi.json")
	assert.Equal(t, 500, reply.Status)
	assert.NotContains(t, reply.Body, "Title")
}

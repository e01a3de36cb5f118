package express_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/express/expresstest"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/bodylimit"
)

func TestWhichBodyLimitApplies(t *testing.T) {
	read := func(req request, res response) error {
		if _, err := req.BodyBytes(); err != nil {
			return err
		}
		return res.End()
	}
	app := express.New(express.WithBodyLimit(10))
	app.Post("/app", express.Text(), read)
	app.Post("/no-middleware", read)
	app.Post("/no-middleware-bound", echo[string])
	app.Post("/own", express.Text(express.WithLimit(20)), read)
	app.Post("/zero", express.Text(express.WithLimit(0)), read)
	app.Post("/shared", express.Adapt(bodylimit.New(web.DefaultBodyLimit)), express.Text(), read)
	client := expresstest.New(t, app)
	for target, limit := range map[string]int{"/app": 10, "/no-middleware": 10, "/no-middleware-bound": 10, "/own": 20, "/zero": 0, "/shared": web.DefaultBodyLimit} {
		assert.Equal(t, 200, client.Post(target, "text/plain", strings.Repeat("x", limit)).Status, target)
		assert.Equal(t, 413, client.Post(target, "text/plain", strings.Repeat("x", limit+1)).Status, target)
	}
}

func TestMultipartBindsFiles(t *testing.T) {
	type upload struct {
		Note bodyparse.File `json:"note"`
	}
	app := express.New()
	app.Post("/", express.Multipart(express.WithLimit(200)), func(req request, res response) error {
		form, err := express.Bind[upload](req)
		if err != nil {
			return err
		}
		content, err := io.ReadAll(form.Note.Reader())
		if err != nil {
			return err
		}
		return res.Text(form.Note.Name + ": " + string(content))
	})
	send := func(content string) (int, string) {
		got := expresstest.New(t, app).Post("/", "multipart/form-data; boundary=b",
			"--b\r\nContent-Disposition: form-data; name=\"note\"; filename=\"résumé.txt\"\r\n\r\n"+content+"\r\n--b--\r\n", "Transfer-Encoding", "chunked")
		return got.Status, got.Body
	}
	_, body := send("hello")
	assert.Equal(t, "résumé.txt: hello", body)
	status, _ := send(strings.Repeat("x", 200))
	assert.Equal(t, 413, status)
}

func TestBindSchemaChecksAndFillsDefaults(t *testing.T) {
	rules, err := schema.Parse([]byte(`{"properties":{"n":{"maximum":3},"unit":{"default":"kg"}}}`))
	require.NoError(t, err)
	app := express.New(express.WithParserOptions(bodyparse.WithMaxDepth(2)))
	app.Post("/", express.JSON(), func(req request, res response) error {
		body, err := express.BindSchema[schema.Value](req, rules)
		if err != nil {
			return err
		}
		return res.JSON(body)
	})
	client := expresstest.New(t, app)
	styletest.Expect(t, client.Post("/", typeJSON, `{"n":3}`), 200, `{"n":3,"unit":"kg"}`)
	styletest.ExpectError(t, client.Post("/", typeJSON, `{"n":4}`), 400, "body/n")
	assert.Equal(t, 400, client.Post("/", typeJSON, `{"a":[[1]]}`).Status)
}

func TestAPathTagThatThePatternLacksIsTheServersFault(t *testing.T) {
	type input struct {
		Org string `path:"org"`
		ID  int    `path:"id"`
	}
	bound := func(req request, res response) error {
		if _, err := express.BindInput[input](req); err != nil {
			return err
		}
		return res.End()
	}
	serve(t, func(app *express.App) {
		app.UseRouter("/merged/:org", router(func(r *express.Router) { r.Get("/:id", bound) }, express.WithMergeParams()))
		app.UseRouter("/apart/:org", router(func(r *express.Router) { r.Get("/:id", bound) }))
	}, func(t *testing.T, s server) {
		assert.Equal(t, 200, s.Get("/merged/a/1").Status)
		styletest.ExpectError(t, s.Get("/merged/a/x"), 400, "params/id")
		assert.Equal(t, 500, s.Get("/apart/a/1").Status)
		assert.Contains(t, s.Logs(), "add :org to the pattern")
	})
}

func TestBindQueryRefusesTagsThatItWouldIgnore(t *testing.T) {
	type paging struct {
		Limit int `query:"limit" default:"20"`
	}
	serve(t, func(app *express.App) {
		app.Get("/", func(req request, _ response) error {
			_, err := express.BindQuery[struct{ paging }](req)
			return err
		})
	}, func(t *testing.T, s server) {
		assert.Equal(t, 500, s.Get("/?limit=5").Status)
		assert.Contains(t, s.Logs(), "as BindInput does")
	})
}

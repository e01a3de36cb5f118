package bare

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bench/internal/routes"
	"github.com/lamina-http/lamina/servers/examples/model"
)

type samples struct{}

func (samples) List(context.Context) ([]model.User, error) { return model.SampleUsers(), nil }

func (samples) ByID(_ context.Context, id int64) (model.User, error) {
	if user := model.SampleUser(); id == user.ID {
		return *user, nil
	}
	return model.User{}, model.ErrNotFound
}

func TestBothEnginesServeTheBenchApp(t *testing.T) {
	for engine, serve := range map[string]func(context.Context, net.Listener, model.Options) error{"fasthttp": ServeFast, "nethttp": ServeHTTP} {
		t.Run(engine, func(t *testing.T) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			require.NoError(t, err)
			ctx, stop := context.WithCancel(t.Context())
			ended := make(chan error)
			go func() { ended <- serve(ctx, listener, model.Options{Engine: engine, Users: samples{}}) }()
			do := func(method, target, body string) (int, string) {
				request, err := http.NewRequest(method, "http://"+listener.Addr().String()+target, strings.NewReader(body))
				require.NoError(t, err)
				response, err := http.DefaultClient.Do(request)
				require.NoError(t, err)
				defer response.Body.Close()
				reply, err := io.ReadAll(response.Body)
				require.NoError(t, err)
				return response.StatusCode, string(reply)
			}

			for _, route := range routes.All() {
				status, reply := do(route.Method, route.Target, route.Body)
				assert.Equal(t, 200, status, route.Pattern)
				assert.JSONEq(t, route.Reply, reply, route.Pattern)
			}
			_, reply := do("GET", "/search/a%20b?q=%22", "")
			assert.JSONEq(t, `{"id":"a b","q":"\""}`, reply)
			_, reply = do("GET", "/__whoami", "")
			assert.JSONEq(t, `{"server":"bare","engine":"`+engine+`","lean":false,"noSchema":false}`, reply)
			for _, c := range []struct {
				method, target, body string
				status               int
			}{
				{"GET", "/users/1/2", "", 404}, {"GET", "/db/users/7", "", 404}, {"POST", "/echo", "{", 400},
				{"POST", "/query", "{}", 400}, {"POST", "/validate", model.OrderJSON + "1", 400},
			} {
				status, _ := do(c.method, c.target, c.body)
				assert.Equal(t, c.status, status, c.target)
			}
			stop()
			assert.NoError(t, <-ended)
		})
	}
}

// A baseline that skipped rules would flatter nobody but itself, so each member
// of the order is removed and replaced in turn, and a validator is the judge.
func TestValidateAgreesWithTheSchema(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(model.OrderSchemaJSON))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	require.NoError(t, compiler.AddResource("urn:order", document))
	schema := compiler.MustCompile("urn:order")

	var order map[string]any
	require.NoError(t, json.Unmarshal([]byte(model.OrderJSON), &order))
	check := func(name string) {
		body, err := json.Marshal(order)
		require.NoError(t, err)
		assert.Equal(t, schema.Validate(any(order)) == nil, validate(body).status == http.StatusOK, "%s in %s", name, body)
	}
	objects := []any{order, order["customer"], order["shipping"], order["items"].([]any)[1]}
	for _, object := range objects {
		members := object.(map[string]any)
		var names []string
		for name := range members {
			names = append(names, name)
		}
		for _, name := range names {
			original := members[name]
			delete(members, name)
			check(name)
			for _, value := range []any{nil, true, -1.0, 0.0, 1.5, 1000.0, "", "éé", strings.Repeat("é", 33), strings.Repeat("é", 101), strings.Repeat("x", 1001), []any{}} {
				members[name] = value
				check(name)
			}
			members[name] = original
		}
		members["extra"] = 1.0
		check("extra")
		delete(members, "extra")
	}
	bad := strings.Replace(model.OrderJSON, `"quantity":2`, `"quantity":0`, 1)
	assert.Equal(t, refuse(400, "items[1].quantity is missing or not valid"), validate([]byte(bad)))
}

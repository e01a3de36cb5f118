package serve

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bench/internal/postgres/postgrestest"
	"github.com/lamina-http/lamina/servers/examples/model"
)

func TestAServerSeedsItsOwnSchemaAndDropsIt(t *testing.T) {
	cluster := postgrestest.Cluster(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	log, logged := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		err := Run(ctx, Settings{Style: "fastify", Engine: FastHTTP, Addr: "127.0.0.1:0", App: "bench", DatabaseURL: cluster.URL}, logged)
		logged.CloseWithError(err)
		ended <- err
	}()
	line, err := bufio.NewReader(log).ReadString('\n')
	require.NoError(t, err)
	_, url, _ := strings.Cut(strings.TrimSpace(line), "listens on ")

	get := func(path string) (int, string) {
		response, err := http.Get(url + path)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(body)
	}
	_, body := get("/db/users/4242")
	assert.Equal(t, model.UserJSON, body)
	for _, id := range []string{"100001", "1%20OR%201=1"} {
		status, _ := get("/db/users/" + id)
		assert.Contains(t, []int{http.StatusNotFound, http.StatusBadRequest}, status, id)
	}
	stop()
	require.NoError(t, <-ended)

	conn, err := pgx.Connect(t.Context(), cluster.URL)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	var left int
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'lamina%'").Scan(&left))
	assert.Zero(t, left)
}

package floor

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bench/internal/routes"
)

func wire(t *testing.T, route routes.Route) []byte {
	request, err := http.NewRequest(route.Method, "http://floor"+route.Target, strings.NewReader(route.Body))
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, request.Write(&out))
	return out.Bytes()
}

func TestEveryRouteIsAnsweredInOrderEvenWhenRepliesBackUp(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- Serve(ctx, listener) }()
	conn, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer conn.Close()

	var sent []routes.Route
	var requests []byte
	for range 300 {
		for _, route := range routes.All() {
			sent, requests = append(sent, route), append(requests, wire(t, route)...)
		}
	}
	go conn.Write(requests) //nolint:errcheck // A failure shows as missing replies.
	replies := bufio.NewReader(conn)
	for _, route := range sent {
		response, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		if Serves(route) {
			require.True(t, route.Reply == string(body), route.Pattern)
		} else {
			require.Equal(t, http.StatusNotFound, response.StatusCode)
		}
	}
	stop()
	assert.NoError(t, <-ended)
}

func TestARequestIsAnsweredAtItsLastByte(t *testing.T) {
	route, _ := routes.Find(routes.Echo)
	request, replies := wire(t, route), newCanned()
	var s session
	for i := range request {
		out, ok := s.take(replies, request[i:i+1])
		require.True(t, ok)
		require.Equal(t, i == len(request)-1, out != nil, "byte %d", i)
	}
	_, ok := s.take(replies, make([]byte, maxRequestBytes))
	assert.False(t, ok, "an endless request ends the connection")
}

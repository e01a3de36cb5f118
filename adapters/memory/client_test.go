package memory_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
)

var describe = memory.New(web.HandlerFunc(func(x *web.Exchange) error {
	body, _ := x.BodyBytes()
	return x.SendString(web.TypeText, fmt.Sprintf("%s %v %d %s", x.Target(), x.Client(), x.ContentLength(), body))
}))

func TestDoTakesBothKindsOfRequest(t *testing.T) {
	assert.Equal(t, "/a%2Fb?q {192.0.2.1 https shop.test} 2 hi",
		describe.Do(httptest.NewRequest("POST", "https://shop.test/a%2Fb?q", strings.NewReader("hi"))).Body)

	req, err := http.NewRequest("POST", "/a%2Fb?q", io.MultiReader(strings.NewReader("hi")))
	require.NoError(t, err)
	assert.Equal(t, "/a%2Fb?q {127.0.0.1 http localhost} -1 hi", describe.Do(req).Body)
	assert.Empty(t, req.Header, "the caller's request is left alone")
}

func TestBrokenEscapesReachTheHandler(t *testing.T) {
	assert.Contains(t, describe.Get("/50%").Body, "/50% ")
}

func TestHeaderWithoutAValueIsAnError(t *testing.T) {
	assert.ErrorContains(t, describe.Get("/", "Accept").Err, `"Accept" has no value`)
}

func TestCancellingEndsAnEndlessStream(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client := memory.New(web.HandlerFunc(func(x *web.Exchange) error {
		return x.Stream(web.TypeText, func(_ context.Context, w web.StreamWriter) error {
			for ; ; cancel() {
				if _, err := io.WriteString(w, "tick"); err != nil {
					return err
				}
			}
		})
	}))
	reply := client.Do(httptest.NewRequestWithContext(ctx, "GET", "/", nil))
	assert.Equal(t, "tick", reply.Body)
	assert.ErrorIs(t, reply.Err, context.Canceled)
}

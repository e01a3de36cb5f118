package accesslog_test

import (
	"log/slog"
	"os"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/accesslog"
)

func Example() {
	ok := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") })
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if a.Key == "time" || a.Key == "duration" || a.Key == "ip" {
				return slog.Attr{} // these differ from run to run
			}
			return a
		},
	}))
	memory.New(web.Chain(ok, accesslog.New(accesslog.Config{Logger: logger}))).Get("/users?token=secret")
	// Output: level=INFO msg=request method=GET path=/users route="" status=200 bytes=2
}

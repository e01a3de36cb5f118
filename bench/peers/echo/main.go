// Command echo serves the bench app on Echo, with no middleware and its default codec.
package main

import (
	"context"
	"log"
	"net/http"
	"time"

	"github.com/labstack/echo/v5"

	"github.com/lamina-http/lamina/bench/peers/internal/order"
	"github.com/lamina-http/lamina/bench/peers/internal/peer"
	"github.com/lamina-http/lamina/servers/examples/model"
)

func main() {
	app := echo.New()
	app.GET("/json", func(c *echo.Context) error { return c.JSON(http.StatusOK, model.Greeting{Hello: "world"}) })
	app.GET("/users/:id", func(c *echo.Context) error { return c.JSON(http.StatusOK, model.Ref{ID: c.Param("id")}) })
	app.POST("/echo", func(c *echo.Context) error {
		var value any
		if err := echo.BindBody(c, &value); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, value)
	})
	app.GET("/search/:id", func(c *echo.Context) error {
		return c.JSON(http.StatusOK, model.Search{ID: c.Param("id"), Q: c.QueryParam("q")})
	})
	app.POST("/validate", answerOrder(0))
	app.POST("/query", answerOrder(model.QueryWait))
	app.GET("/static/:id", func(c *echo.Context) error { return c.JSON(http.StatusOK, model.SampleUser()) })
	app.GET("/list", func(c *echo.Context) error { return c.JSON(http.StatusOK, model.SampleUsers()) })
	app.GET("/__whoami", func(c *echo.Context) error {
		return c.JSON(http.StatusOK, peer.Identify("echo", "nethttp", "github.com/labstack/echo/v5"))
	})
	log.Fatal(echo.StartConfig{Address: peer.Addr(), HideBanner: true, HidePort: true}.Start(context.Background(), app))
}

// answerOrder decodes by itself because Echo's binder cannot refuse unknown fields.
func answerOrder(wait time.Duration) echo.HandlerFunc {
	rules := order.NewValidator()
	return func(c *echo.Context) error {
		placed, err := order.Read(c.Request().Body, rules)
		if err != nil {
			return echo.NewHTTPError(http.StatusBadRequest, err.Error())
		}
		time.Sleep(wait)
		return c.JSON(http.StatusOK, placed)
	}
}

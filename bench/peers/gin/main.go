// Command gin serves the bench app on Gin, in release mode, with no middleware and its default codec.
package main

import (
	"log"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/gin-gonic/gin/binding"
	"github.com/go-playground/validator/v10"

	"github.com/lamina-http/lamina/bench/peers/internal/order"
	"github.com/lamina-http/lamina/bench/peers/internal/peer"
	"github.com/lamina-http/lamina/servers/examples/model"
)

func main() {
	gin.SetMode(gin.ReleaseMode)
	binding.EnableDecoderDisallowUnknownFields = true
	order.Configure(binding.Validator.Engine().(*validator.Validate))

	app := gin.New()
	app.GET("/json", func(c *gin.Context) { c.JSON(http.StatusOK, model.Greeting{Hello: "world"}) })
	app.GET("/users/:id", func(c *gin.Context) { c.JSON(http.StatusOK, model.Ref{ID: c.Param("id")}) })
	app.POST("/echo", echo)
	app.GET("/search/:id", func(c *gin.Context) { c.JSON(http.StatusOK, model.Search{ID: c.Param("id"), Q: c.Query("q")}) })
	app.POST("/validate", answerOrder(0))
	app.POST("/query", answerOrder(model.QueryWait))
	app.GET("/static/:id", func(c *gin.Context) { c.JSON(http.StatusOK, model.SampleUser()) })
	app.GET("/list", func(c *gin.Context) { c.JSON(http.StatusOK, model.SampleUsers()) })
	app.GET("/__whoami", func(c *gin.Context) {
		c.JSON(http.StatusOK, peer.Identify("gin", "nethttp", "github.com/gin-gonic/gin"))
	})
	log.Fatal(app.Run(peer.Addr()))
}

func echo(c *gin.Context) {
	var value any
	if err := c.ShouldBindJSON(&value); err != nil {
		c.JSON(http.StatusBadRequest, peer.Problem{Error: err.Error()})
		return
	}
	c.JSON(http.StatusOK, value)
}

func answerOrder(wait time.Duration) gin.HandlerFunc {
	return func(c *gin.Context) {
		var placed order.Order
		if err := c.ShouldBindJSON(&placed); err != nil {
			c.JSON(http.StatusBadRequest, peer.Problem{Error: err.Error()})
			return
		}
		time.Sleep(wait)
		c.JSON(http.StatusOK, &placed)
	}
}

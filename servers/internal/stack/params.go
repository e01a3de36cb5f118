package stack

import (
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
)

// BlamePattern returns the failure to bind an In, unless In has a path tag that
// none of the patterns has: that is the program's mistake and not the client's.
// A plain handler does not show its types at set-up, so it cannot be found sooner.
func BlamePattern[In any](failure error, c *bind.Compiler, patterns []string) error {
	input, err := bind.For[In](c, bind.Schemas{})
	if err != nil {
		return failure
	}
	var names []string
	for _, pattern := range patterns {
		own, _ := router.ParamNames(pattern) // only "" fails, which has none
		names = append(names, own...)
	}
	if mistake := input.CheckParams(names); mistake != nil {
		return mistake
	}
	return failure
}

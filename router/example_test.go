package router_test

import (
	"fmt"
	"log"

	"github.com/lamina-http/lamina/router"
)

func Example() {
	tree := router.New[string]()
	if err := tree.Add("GET", "/users/:id", "show user"); err != nil {
		log.Fatal(err)
	}

	var params router.Params
	value, err := tree.Find("GET", "/users/Zo%C3%AB", &params)
	fmt.Println(value, params.Get("id"), err) // show user Zoë <nil>
	// Output: show user Zoë <nil>
}

func ExampleTree_All() {
	tree := router.New[string](router.WithDuplicates())
	_ = tree.AddPrefix(router.AnyMethod, "/admin", "guard")
	_ = tree.Add("GET", "/admin/users/:id", "handler")

	var params router.Params
	for value, err := range tree.All("GET", "/%61dmin/users/7", &params) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s id=%q rest=%q\n", value, params.Get("id"), params.Rest())
	}
	// Output:
	// guard id="" rest="/users/7"
	// handler id="7" rest=""
}

func ExampleConflictError() {
	tree := router.New[string]()
	_ = tree.Add("GET", "/users/:id", "first")
	fmt.Println(tree.Add("GET", "/users/:name?", "second"))
	// Output: router: GET /users/:name? conflicts with GET /users/:id: both match /users/x and neither is more specific
}

func ExampleTree_String() {
	tree := router.New[string]()
	_ = tree.AddPrefix(router.AnyMethod, "/", "log")
	_ = tree.Add("GET", "/users/:id", "show")
	_ = tree.Add("DELETE", "/users/:id", "remove")
	fmt.Print(tree)
	fmt.Println(tree.Allowed("/users/7"))
	// Output:
	// *      / (prefix)
	// GET    /users/:id
	// DELETE /users/:id
	// [DELETE GET]
}

func ExampleTemplates() {
	fmt.Println(router.ParamNames(`/reports/:year(\d+){.:format}`))
	fmt.Println(router.Templates(`/reports/:year(\d+){.:format}`))
	// Output:
	// [year format] <nil>
	// [/reports/{year}.{format} /reports/{year}] <nil>
}

package openapi_test

import (
	"fmt"
	"log"

	"github.com/lamina-http/lamina/servers/openapi"
)

func ExampleBuild() {
	document, err := openapi.Build(openapi.Info{Title: "Notes", Version: "1.0.0"}, []openapi.Operation{
		{Method: "DELETE", Path: "/notes", Responses: map[string]openapi.Content{"204": nil}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(document))
	// Output:
	// {
	//   "openapi": "3.1.0",
	//   "info": {
	//     "title": "Notes",
	//     "version": "1.0.0"
	//   },
	//   "paths": {
	//     "/notes": {
	//       "delete": {
	//         "responses": {
	//           "204": {
	//             "description": "No Content"
	//           }
	//         }
	//       }
	//     }
	//   },
	//   "components": {
	//     "schemas": {}
	//   }
	// }
}

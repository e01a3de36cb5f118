package schema_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/lamina-http/lamina/schema"
)

func Example() {
	type Signup struct {
		Email string `json:"email" format:"email"`
		Age   int    `json:"age" minimum:"18"`
		Plan  string `json:"plan" enum:"free,pro" default:"free"`
	}
	s, err := schema.For[Signup]()
	if err != nil {
		log.Fatal(err)
	}
	v, err := schema.ParseValue([]byte(`{"email": "ada@example.com", "age": 17}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Validate(v))
	// Output: "/age" must be at least 18
}

func ExampleParse() {
	money := []byte(`{"$id": "money", "type": "number", "multipleOf": 0.01}`)
	s, err := schema.Parse([]byte(`{"items": {"$ref": "money#"}}`), schema.WithDocument("", money))
	if err != nil {
		log.Fatal(err)
	}
	prices := schema.Array(schema.Number("19.99"), schema.Number("0.005"), schema.String("free"))
	for _, violation := range s.ValidateAll(prices, 10) {
		fmt.Println(violation.Pointer, violation.Rule)
	}
	// Output:
	// /1 multipleOf
	// /2 type
}

func ExampleOptional() {
	var patch struct {
		Name, Nickname, Bio schema.Optional[string]
	}
	if err := json.Unmarshal([]byte(`{"Name": "Ada", "Nickname": null}`), &patch); err != nil {
		log.Fatal(err)
	}
	fmt.Println(patch.Name.Or("?"), patch.Nickname.IsNull(), patch.Bio.IsZero())
	// Output: Ada true true
}

func ExampleComponents() {
	type Pet struct {
		Name string `json:"name"`
	}
	list, err := schema.For[[]Pet]()
	if err != nil {
		log.Fatal(err)
	}
	components := schema.NewComponents("#/components/schemas/")
	fmt.Println(components.Add(list))
	fmt.Println(components.Schemas())
	// Output:
	// {"type":"array","items":{"$ref":"#/components/schemas/Pet"}}
	// {"Pet":{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}}
}

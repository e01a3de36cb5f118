package bodyparse_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
)

func Example() {
	type Signup struct {
		Email string `json:"email" format:"email"`
		Age   int    `json:"age" minimum:"18"`
		Plan  string `json:"plan" enum:"free,pro" default:"free"`
	}
	decoder, err := bodyparse.Compile[Signup]()
	if err != nil {
		log.Fatal(err)
	}

	var signup Signup
	err = decoder.Decode(strings.NewReader(`{"email":"ada@example.com","age":36}`), &signup)
	fmt.Println(signup, err) // {ada@example.com 36 free} <nil>

	err = decoder.Decode(strings.NewReader(`{"email":"ada@example.com","age":7}`), &signup)
	if fault, ok := errors.AsType[*bodyparse.Error](err); ok {
		fmt.Println(fault.Status, fault.Pointer, fault.Message) // 400 /age must be at least 18
	}
	// Output:
	// {ada@example.com 36 free} <nil>
	// 400 /age must be at least 18
}

func ExampleWithSchema() {
	s, err := schema.Parse([]byte(`{"properties":{"price":{"multipleOf":0.01}},"additionalProperties":false}`))
	if err != nil {
		log.Fatal(err)
	}
	decoder, err := bodyparse.Compile[schema.Value](bodyparse.WithSchema(s), bodyparse.WithStripUnknown())
	if err != nil {
		log.Fatal(err)
	}

	var v schema.Value
	err = decoder.Decode(strings.NewReader(`{"price":19.90,"admin":true}`), &v)
	fmt.Println(v, err)
	// Output: {"price":19.90} <nil>
}

func ExampleWithMaxErrors() {
	decoder, err := bodyparse.Compile[[]int](bodyparse.WithMaxErrors(10))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decoder.Decode(strings.NewReader(`[1,"2",3.5]`), new([]int)))
	// Output: body/1: must be of type integer, not string; body/2: must be of type integer, not number
}

func ExampleDecoder_Elements() {
	type Reading struct {
		Celsius float64 `json:"celsius" minimum:"-273.15"`
	}
	body := strings.NewReader(`[{"celsius":21.5},{"celsius":-300}]`)

	decoder, err := bodyparse.Compile[Reading](bodyparse.WithMaxBytes(1 << 30))
	if err != nil {
		log.Fatal(err)
	}
	for reading, err := range decoder.Elements(body) {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(reading.Celsius)
	}
	// Output:
	// 21.5
	// body/1/celsius: must be at least -273.15
}

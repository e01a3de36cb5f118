// Package order states the rules of order.schema.json for go-playground/validator.
//
// The validator sees only the decoded struct, so a required field whose zero value is allowed must be a
// pointer, and refusing unknown fields is left to the decoder.
package order

import (
	"encoding/json"
	"io"
	"reflect"
	"time"

	"github.com/go-playground/validator/v10"
)

// Order has the shape of order.json.
type Order struct {
	ID       string    `json:"id" validate:"min=1,max=40"`
	Customer Customer  `json:"customer"`
	Currency string    `json:"currency" validate:"oneof=EUR USD GBP"`
	PlacedAt time.Time `json:"placedAt" validate:"required"`
	Items    []Item    `json:"items" validate:"min=1,max=100,dive"`
	Shipping Address   `json:"shipping"`
	Tags     []string  `json:"tags" validate:"required,max=20"`
	Note     *string   `json:"note" validate:"required,max=1000"`
}

// Customer is who placed an [Order].
type Customer struct {
	ID    int64  `json:"id" validate:"min=1"`
	Name  string `json:"name" validate:"min=1,max=100"`
	Email string `json:"email" validate:"email"`
	VIP   *bool  `json:"vip" validate:"required"`
}

// Item is one line of an [Order].
type Item struct {
	SKU      string   `json:"sku" validate:"min=1,max=32"`
	Title    *string  `json:"title" validate:"required,max=200"`
	Quantity int      `json:"quantity" validate:"min=1,max=999"`
	Price    *float64 `json:"price" validate:"required,min=0"`
	Gift     *bool    `json:"gift" validate:"required"`
}

// Address is where an [Order] goes.
type Address struct {
	Street   *string `json:"street" validate:"required"`
	City     *string `json:"city" validate:"required"`
	Postcode *string `json:"postcode" validate:"required"`
	Country  string  `json:"country" validate:"len=2"`
}

// NewValidator returns a validator for an [Order].
func NewValidator() *validator.Validate {
	v := validator.New(validator.WithRequiredStructEnabled())
	Configure(v)
	return v
}

// Configure makes a framework's own validator read these tags and name fields as the JSON does.
func Configure(v *validator.Validate) {
	v.SetTagName("validate")
	v.RegisterTagNameFunc(func(field reflect.StructField) string { return field.Tag.Get("json") })
}

// Read decodes an order with encoding/json, refusing unknown fields, and checks it.
func Read(body io.Reader, rules *validator.Validate) (*Order, error) {
	var placed Order
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&placed); err != nil {
		return nil, err
	}
	return &placed, rules.Struct(&placed)
}

package model

import "time"

// Order has the shape of order.json and the rules of order.schema.json.
type Order struct {
	_        struct{}  `additionalProperties:"false"`
	ID       string    `json:"id" minLength:"1" maxLength:"40"`
	Customer Customer  `json:"customer"`
	Currency string    `json:"currency" enum:"EUR,USD,GBP"`
	PlacedAt time.Time `json:"placedAt"`
	Items    []Item    `json:"items" minItems:"1" maxItems:"100"`
	Shipping Address   `json:"shipping"`
	Tags     []string  `json:"tags" maxItems:"20"`
	Note     string    `json:"note" maxLength:"1000"`
}

// Customer is who placed an [Order].
type Customer struct {
	_     struct{} `additionalProperties:"false"`
	ID    int64    `json:"id" minimum:"1"`
	Name  string   `json:"name" minLength:"1" maxLength:"100"`
	Email string   `json:"email" format:"email"`
	VIP   bool     `json:"vip"`
}

// Item is one line of an [Order].
type Item struct {
	_        struct{} `additionalProperties:"false"`
	SKU      string   `json:"sku" minLength:"1" maxLength:"32"`
	Title    string   `json:"title" maxLength:"200"`
	Quantity int      `json:"quantity" minimum:"1" maximum:"999"`
	Price    float64  `json:"price" minimum:"0"`
	Gift     bool     `json:"gift"`
}

// Address is where an [Order] goes.
type Address struct {
	_        struct{} `additionalProperties:"false"`
	Street   string   `json:"street"`
	City     string   `json:"city"`
	Postcode string   `json:"postcode"`
	Country  string   `json:"country" minLength:"2" maxLength:"2"`
}

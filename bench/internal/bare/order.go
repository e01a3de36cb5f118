package bare

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	json "github.com/goccy/go-json"
)

// order is model.Order with a pointer wherever the zero value is valid, which
// is how a plain decoder shows that a required field is missing.
type order struct {
	ID       string `json:"id"`
	Customer struct {
		ID    int64  `json:"id"`
		Name  string `json:"name"`
		Email string `json:"email"`
		VIP   *bool  `json:"vip"`
	} `json:"customer"`
	Currency string     `json:"currency"`
	PlacedAt *time.Time `json:"placedAt"`
	Items    []item     `json:"items"`
	Shipping struct {
		Street   *string `json:"street"`
		City     *string `json:"city"`
		Postcode *string `json:"postcode"`
		Country  string  `json:"country"`
	} `json:"shipping"`
	Tags []string `json:"tags"`
	Note *string  `json:"note"`
}

type item struct {
	SKU      string   `json:"sku"`
	Title    *string  `json:"title"`
	Quantity int      `json:"quantity"`
	Price    *float64 `json:"price"`
	Gift     *bool    `json:"gift"`
}

func validate(body []byte) answer {
	var o order
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&o); err != nil {
		return refuse(http.StatusBadRequest, err.Error())
	}
	if decoder.More() {
		return refuse(http.StatusBadRequest, "more follows the order")
	}
	if field := o.firstFault(); field != "" {
		return refuse(http.StatusBadRequest, field+" is missing or not valid")
	}
	return ok(&o)
}

// firstFault names the first field that breaks a rule of order.schema.json.
func (o *order) firstFault() string {
	switch {
	case !hasLength(o.ID, 1, 40):
		return "id"
	case o.Customer.ID < 1:
		return "customer.id"
	case !hasLength(o.Customer.Name, 1, 100):
		return "customer.name"
	case !isEmail(o.Customer.Email):
		return "customer.email"
	case o.Customer.VIP == nil:
		return "customer.vip"
	case o.Currency != "EUR" && o.Currency != "USD" && o.Currency != "GBP":
		return "currency"
	case o.PlacedAt == nil:
		return "placedAt"
	case len(o.Items) < 1 || len(o.Items) > 100:
		return "items"
	case o.Shipping.Street == nil:
		return "shipping.street"
	case o.Shipping.City == nil:
		return "shipping.city"
	case o.Shipping.Postcode == nil:
		return "shipping.postcode"
	case !hasLength(o.Shipping.Country, 2, 2):
		return "shipping.country"
	case o.Tags == nil || len(o.Tags) > 20:
		return "tags"
	case o.Note == nil || !hasLength(*o.Note, 0, 1000):
		return "note"
	}
	for i := range o.Items {
		if field := o.Items[i].firstFault(); field != "" {
			return fmt.Sprintf("items[%d].%s", i, field)
		}
	}
	return ""
}

func (it *item) firstFault() string {
	switch {
	case !hasLength(it.SKU, 1, 32):
		return "sku"
	case it.Title == nil || !hasLength(*it.Title, 0, 200):
		return "title"
	case it.Quantity < 1 || it.Quantity > 999:
		return "quantity"
	case it.Price == nil || *it.Price < 0:
		return "price"
	case it.Gift == nil:
		return "gift"
	}
	return ""
}

func hasLength(text string, least, most int) bool {
	n := utf8.RuneCountInString(text)
	return least <= n && n <= most
}

// isEmail is the quick check that a hand-written handler would make.
func isEmail(text string) bool {
	local, domain, _ := strings.Cut(text, "@")
	return local != "" && domain != "" && !strings.Contains(local, " ") && !strings.ContainsAny(domain, "@ ")
}

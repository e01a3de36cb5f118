package replay

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// checker parses and judges the first reply. Every later one must be the same
// bytes but for the date, which is cheap enough to do while the clock runs.
type checker struct {
	check func(body []byte) error

	first              []byte
	learnt             bool
	dateStart, dateEnd int
	at                 int // in the reply that is arriving
}

// take reports whether p ends a reply.
func (c *checker) take(p []byte) (whole bool, err error) {
	if !c.learnt {
		c.first = append(c.first, p...)
		return c.learn()
	}
	end := c.at + len(p)
	if end > len(c.first) || !c.same(p, 0, c.dateStart) || !c.same(p, c.dateEnd, end) {
		return false, fmt.Errorf("a reply differs from the first: %.200q", p)
	}
	if whole = end == len(c.first); whole {
		end = 0
	}
	c.at = end
	return whole, nil
}

// same compares as much of p as lies between two offsets of the reply.
func (c *checker) same(p []byte, from, to int) bool {
	from, to = max(from, c.at), min(to, c.at+len(p))
	return from >= to || bytes.Equal(p[from-c.at:to-c.at], c.first[from:to])
}

func (c *checker) learn() (whole bool, err error) {
	head, body, found := bytes.Cut(c.first, []byte("\r\n\r\n"))
	if !found {
		return false, nil
	}
	reply, err := http.ReadResponse(bufio.NewReader(io.LimitReader(bytes.NewReader(c.first), int64(len(head)+4))), nil)
	switch {
	case err != nil:
		return false, fmt.Errorf("the reply is not HTTP: %w", err)
	case reply.StatusCode != http.StatusOK:
		return false, fmt.Errorf("the status is %s: %.200q", reply.Status, body)
	case reply.ContentLength < 0:
		return false, errors.New("the reply declares no length")
	case int64(len(body)) < reply.ContentLength:
		return false, nil
	case int64(len(body)) > reply.ContentLength:
		return false, errors.New("the reply is longer than it declares")
	}
	const dateField = "\r\nDate: "
	if at := bytes.Index(head, []byte(dateField)); at >= 0 {
		c.dateStart = at + len(dateField)
		c.dateEnd = c.dateStart + len(reply.Header.Get("Date"))
	}
	c.learnt = true
	return true, c.check(body)
}

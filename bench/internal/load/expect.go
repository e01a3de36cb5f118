package load

import (
	"bytes"
	"fmt"
	"sync"
)

// Expect describes the right reply.
type Expect struct {
	// Status is the right status. If it is 0, any from 200 to 299 is.
	Status int
	// Body is the right body. If it is nil, any is.
	Body []byte
	// Equivalent may accept a body that differs from Body, such as one with its
	// keys in another order. Accepted spellings are remembered.
	Equivalent func(body []byte) bool
}

const (
	maxSpellings = 64
	quotedBytes  = 120
)

// keptBytes is how much of a body is worth keeping: enough to judge it, or to
// quote it in a failure.
func (e *Expect) keptBytes() int { return 2*len(e.Body) + 1024 }

// A judge decides whether replies are right. It is safe for concurrent use.
type judge struct {
	Expect
	mu        sync.Mutex
	spellings map[string]bool
}

// verdict returns nil for a right reply.
func (j *judge) verdict(r *reply) *Failure {
	if r.status != j.Status && (j.Status != 0 || r.status/100 != 2) {
		return &Failure{Kind: WrongStatus, Status: r.status, Example: fmt.Sprintf("status %d with the body %s", r.status, quote(r.body))}
	}
	if j.Body != nil && (r.cut || !bytes.Equal(r.body, j.Body) && !j.equivalent(r.body)) {
		at := commonPrefix(r.body, j.Body)
		return &Failure{Kind: WrongBody, Example: fmt.Sprintf("from byte %d the body is %s, not %s", at, quote(r.body[at:]), quote(j.Body[at:]))}
	}
	return nil
}

func (j *judge) equivalent(body []byte) bool {
	if j.Equivalent == nil {
		return false
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.spellings[string(body)] {
		return true
	}
	if !j.Equivalent(body) {
		return false
	}
	if j.spellings == nil {
		j.spellings = map[string]bool{}
	}
	if len(j.spellings) < maxSpellings {
		j.spellings[string(body)] = true
	}
	return true
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// quote makes a server's bytes safe to print.
func quote(text []byte) string {
	if len(text) > quotedBytes {
		return fmt.Sprintf("%q…", text[:quotedBytes])
	}
	return fmt.Sprintf("%q", text)
}

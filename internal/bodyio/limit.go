// Package bodyio holds the readers that stand between a request body and its
// parser: one limits the size, the other undoes a Content-Encoding.
package bodyio

import (
	"fmt"
	"io"
)

// TooLargeError reports a body that goes on past its limit.
type TooLargeError struct{ Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the body is larger than the limit of %d bytes", e.Limit)
}

// Limit returns a reader of the first max bytes of r. It fails with a
// [*TooLargeError] only if r has a further byte, and never yields that byte.
func Limit(r io.Reader, max int64) io.Reader {
	return &limited{r: r, left: max, limit: max}
}

type limited struct {
	r     io.Reader
	left  int64 // negative once the limit is passed
	limit int64 // the figure that the error names
}

func (l *limited) Read(p []byte) (int, error) {
	if l.left < 0 {
		return 0, &TooLargeError{Limit: l.limit}
	}
	// One byte more than is allowed tells a body that ends at the limit from one that goes on.
	if int64(len(p)) > l.left {
		p = p[:l.left+1]
	}
	n, err := l.r.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return n - 1, &TooLargeError{Limit: l.limit}
	}
	return n, err
}

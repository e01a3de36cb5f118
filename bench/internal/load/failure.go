package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"
)

// Kind is a way for a request to fail.
type Kind string

// The kinds of failure.
const (
	Refused     Kind = "refused"
	Timeout     Kind = "timeout"
	Closed      Kind = "connection closed"
	Handshake   Kind = "TLS handshake"
	Malformed   Kind = "malformed reply"
	WrongStatus Kind = "wrong status"
	WrongBody   Kind = "wrong body"
	Network     Kind = "network error"
)

// Failure counts the requests that failed in one way.
type Failure struct {
	Kind Kind
	// Status tells wrong statuses apart, and is 0 for other kinds.
	Status int
	Count  int64
	// Example describes the first of them.
	Example string
}

// Windows has numbers of its own, which syscall's names do not match.
const (
	windowsAborted = syscall.Errno(10053)
	windowsReset   = syscall.Errno(10054)
	windowsRefused = syscall.Errno(10061)
)

func networkFailure(err error, timeout time.Duration) *Failure {
	isAny := func(targets ...error) bool {
		for _, target := range targets {
			if errors.Is(err, target) {
				return true
			}
		}
		return false
	}
	switch {
	case isAny(syscall.ECONNREFUSED, windowsRefused):
		return &Failure{Kind: Refused, Example: "nothing listens at that address"}
	case isAny(os.ErrDeadlineExceeded, context.DeadlineExceeded, syscall.ETIMEDOUT):
		return &Failure{Kind: Timeout, Example: fmt.Sprintf("no whole reply within %s", timeout)}
	case isAny(io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE, windowsReset, windowsAborted):
		return &Failure{Kind: Closed, Example: "the server closed the connection before a whole reply"}
	case isAny(syscall.EMFILE):
		return &Failure{Kind: Network, Example: "too many open files: use fewer connections or raise `ulimit -n`"}
	}
	return &Failure{Kind: Network, Example: err.Error()}
}

func malformed(err error) *Failure { return &Failure{Kind: Malformed, Example: err.Error()} }

package router

import (
	"errors"
	"fmt"
)

// The errors of a lookup. They are returned as they are, so == finds them.
var (
	// ErrNotFound means that no route matches the method and the path.
	ErrNotFound = errors.New("router: no route matches")
	// ErrBadEscape means that the path has a broken percent escape, or is not
	// UTF-8 once decoded. It is returned whether or not a route would match.
	ErrBadEscape = errors.New("router: the path has a broken percent escape or is not valid UTF-8")
	// ErrParamTooLong means that a route matches, but with a parameter past the
	// limit of [WithMaxParamBytes].
	ErrParamTooLong = errors.New("router: a path parameter is too long")
)

// A PatternError reports a malformed pattern.
type PatternError struct {
	Pattern string
	Offset  int // of the fault in Pattern, in bytes
	Reason  string
}

func (e *PatternError) Error() string {
	return fmt.Sprintf("router: pattern %#q, at offset %d: %s", e.Pattern, e.Offset, e.Reason)
}

// A ConflictError reports a route that an earlier one leaves no way to choose.
type ConflictError struct {
	Method     string // of both routes
	Pattern    string // the refused route
	Rival      string // the earlier route
	RivalIndex int    // its place in [Tree.Routes]
	Path       string // a path that both match
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("router: %s %s conflicts with %s %s: both match %s and neither is more specific",
		e.Method, e.Pattern, e.Method, e.Rival, e.Path)
}

package web

import "context"

// Key names a typed value that middleware leaves on a request for later
// handlers. Keys are told apart by identity, so packages cannot collide.
type Key[T any] struct{ id keyID }

type keyID struct{ name string }

type keyed struct {
	id    *keyID
	value any
}

// Carrier is an [*Exchange], or a style's request object, which holds one.
type Carrier interface {
	Exchange() *Exchange
}

// Exchange returns x, which makes it a [Carrier].
func (x *Exchange) Exchange() *Exchange { return x }

// NewKey returns a new key. The name is for people only.
func NewKey[T any](name string) *Key[T] { return &Key[T]{keyID{name}} }

// String returns the key's name.
func (k *Key[T]) String() string { return k.id.name }

// Set stores a value on the request.
func (k *Key[T]) Set(request Carrier, value T) {
	x := request.Exchange()
	x.mu.Lock()
	defer x.mu.Unlock()
	extras := x.more()
	for i := range extras.values {
		if extras.values[i].id == &k.id {
			extras.values[i].value = value
			return
		}
	}
	extras.values = append(extras.values, keyed{&k.id, value})
}

// Get returns the value stored on the request. It works after the request has
// ended too.
func (k *Key[T]) Get(request Carrier) (value T, found bool) {
	x := request.Exchange()
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.extras != nil {
		for _, entry := range x.extras.values {
			if entry.id == &k.id {
				value, _ = entry.value.(T) // fails only for a nil interface value
				return value, true
			}
		}
	}
	return value, false
}

// From is like [Key.Get], for code that has only the request's context.
func (k *Key[T]) From(ctx context.Context) (value T, found bool) {
	if x := FromContext(ctx); x != nil {
		return k.Get(x)
	}
	return value, false
}

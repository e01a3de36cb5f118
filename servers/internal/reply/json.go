// Package reply writes typed values into an exchange's reply, for all four styles.
package reply

import (
	"context"
	"fmt"
	"iter"
	"reflect"
	"sync"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/serialize"
	"github.com/lamina-http/lamina/web"
)

// Compiler makes and caches encoders. The zero value uses the compiled ones.
type Compiler struct {
	// Codec, if set, encodes in place of serialize, and filters nothing.
	Codec web.Codec

	plans sync.Map // by plan, of *JSON[T]
}

type plan struct {
	typ    reflect.Type
	schema *schema.Schema
}

// JSON is the plan for replying with a T.
type JSON[T any] struct {
	encoder *serialize.Encoder[T]
	codec   web.Codec
}

// For returns the plan for T under s, or under the type's own schema if s is nil.
func For[T any](c *Compiler, s *schema.Schema) (*JSON[T], error) {
	key := plan{reflect.TypeFor[T](), s}
	if known, ok := c.plans.Load(key); ok {
		return known.(*JSON[T]), nil
	}
	j := &JSON[T]{codec: c.Codec}
	if c.Codec == nil {
		var options []serialize.Option
		if s != nil {
			options = append(options, serialize.WithSchema(s))
		}
		var err error
		if j.encoder, err = serialize.Compile[T](options...); err != nil {
			return nil, err
		}
	}
	c.plans.Store(key, j)
	return j, nil
}

// Any returns the plan for values whose type is known only at the call.
func (c *Compiler) Any() *JSON[any] {
	j, _ := For[any](c, nil) // any always compiles
	return j
}

// Send makes v the reply.
func (j *JSON[T]) Send(x *web.Exchange, contentType string, v T) error {
	return x.Encode(contentType, func(dst []byte) ([]byte, error) { return j.append(dst, v) })
}

func (j *JSON[T]) append(dst []byte, v T) (out []byte, err error) {
	if j.codec != nil {
		out, err = j.codec.Append(dst, v)
	} else {
		out, err = j.encoder.AppendValue(dst, v)
	}
	if err != nil {
		// The cause is kept out of the chain: a marshaler's error must not choose the status.
		return nil, fmt.Errorf("encoding the reply: %s", err.Error())
	}
	return out, nil
}

// Lines makes the reply a stream of NDJSON, each value sent as soon as it is
// yielded. An error from values breaks the connection.
func Lines[T any](j *JSON[any], x *web.Exchange, values iter.Seq2[T, error]) error {
	return x.Stream("application/x-ndjson", func(_ context.Context, w web.StreamWriter) error {
		var line []byte
		for v, err := range values {
			if err != nil {
				return err
			}
			if line, err = j.append(line[:0], v); err != nil {
				return err
			}
			line = append(line, '\n')
			if _, err := w.Write(line); err != nil {
				return err
			}
			if err := w.Flush(); err != nil {
				return err
			}
		}
		return nil
	})
}

// Copy returns a copy of the reply's body, or nil if it is not held in memory.
func Copy(x *web.Exchange) (body []byte) {
	x.ViewReply(func(view []byte) { body = append([]byte{}, view...) })
	return body
}

package fastify

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

// response is the schema for a range of statuses.
type response struct {
	name      string
	low, high int
	schema    *schema.Schema
	encoder   *reply.JSON[any]
}

// compileResponses returns the narrowest ranges first.
func compileResponses(scope *compiledScope, options []responseOption) (responses []response, err error) {
	for _, option := range options {
		r := response{name: strings.ToLower(option.status), high: 599}
		if r.name != "default" {
			r.low, _ = strconv.Atoi(strings.Replace(r.name, "xx", "00", 1))
			r.high, _ = strconv.Atoi(strings.Replace(r.name, "xx", "99", 1))
			if len(r.name) != 3 || r.low < 200 || r.high > 599 {
				return nil, fmt.Errorf(`%q is no response status; use one like "200", "2xx" or "default"`, option.status)
			}
		}
		if slices.ContainsFunc(responses, func(other response) bool { return other.name == r.name }) {
			return nil, fmt.Errorf("the response %s has two schemas; remove one", r.name)
		}
		if option.typ != nil {
			r.schema, err = schema.ForType(option.typ)
		} else {
			r.schema, err = scope.schema("response", option.document)
		}
		if err == nil {
			r.encoder, err = reply.For[any](scope.replies, r.schema)
		}
		if err != nil {
			return nil, fmt.Errorf("response %s: %w", r.name, err)
		}
		responses = append(responses, r)
	}
	slices.SortStableFunc(responses, func(a, b response) int { return cmp.Compare(a.high-a.low, b.high-b.low) })
	return responses, nil
}

func (e *endpoint) response(status int) *response {
	for i := range e.responses {
		if r := &e.responses[i]; r.low <= status && status <= r.high {
			return r
		}
	}
	return nil
}

func compileOutput[Out any](scope *compiledScope, e *endpoint) (func(*Request, Out) error, error) {
	if send := reply.PlainSender[Out](); send != nil {
		return func(r *Request, out Out) error { return send(r.x, out) }, nil
	}
	if reflect.TypeFor[Out]() == reflect.TypeFor[any]() {
		return func(r *Request, out Out) error { return r.Reply().Send(out) }, nil
	}
	o := &output[Out]{usual: e.response(cmp.Or(e.route.options.status, http.StatusOK))}
	var s *schema.Schema
	if o.usual != nil {
		s = o.usual.schema
	}
	var err error
	if o.encoder, err = reply.For[Out](scope.replies, s); err != nil {
		return nil, fmt.Errorf("the reply: %w", err)
	}
	if len(e.hooks.stages[preSerialization]) > 0 {
		o.slots.New = func() any { return new(slot[Out]) }
		return o.sendThroughHooks, nil
	}
	return o.send, nil
}

// output writes an Out. Its encoder is compiled for the route's usual status.
type output[Out any] struct {
	usual   *response
	encoder *reply.JSON[Out]
	slots   sync.Pool
}

func (o *output[Out]) send(r *Request, out Out) error {
	if e := r.endpoint; len(e.responses) > 0 && e.response(r.x.Status()) != o.usual {
		return r.encode(out)
	}
	return o.encoder.Send(r.x, web.TypeJSON, out)
}

func (o *output[Out]) sendThroughHooks(r *Request, out Out) error {
	s := o.slots.Get().(*slot[Out])
	s.value = out
	final, err := r.preSerialize(s)
	*s = slot[Out]{}
	o.slots.Put(s)
	switch {
	case err != nil:
		return err
	case final != payload(s):
		return r.encode(final.get())
	}
	return o.send(r, out)
}

// A payload is put in an interface only if a hook asks for it.
type payload interface{ get() any }

type slot[T any] struct{ value T }

func (s *slot[T]) get() any { return s.value }

// preSerialize may interrupt another stage, since a hook can send a value.
func (r *Request) preSerialize(p payload) (payload, error) {
	r.mu.Lock()
	outerStage, outerSubject := stage(r.at), r.subject
	r.mu.Unlock()
	if outerStage == preSerialization {
		return p, nil
	}
	r.swapSubject(preSerialization, p)
	err := r.all(preSerialization)
	final, _ := r.swapSubject(outerStage, outerSubject).(payload)
	return final, err
}

// encode writes a value of any type under the schema for the current status.
func (r *Request) encode(v any) error {
	encoder := r.endpoint.server.replies
	if response := r.endpoint.response(r.x.Status()); response != nil {
		encoder = response.encoder
	}
	return encoder.Send(r.x, web.TypeJSON, v)
}

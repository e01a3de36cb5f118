package nest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/lamina-http/lamina/web"
)

// The lifecycle hooks of providers and controllers that are not made for each
// request. Start hooks run for each after those of what it needs, and stop hooks
// in the reverse order. Each kind has run everywhere before the next begins.
type (
	// OnModuleInit is the first start hook. An error keeps the server from starting.
	OnModuleInit interface {
		OnModuleInit(ctx context.Context) error
	}
	// OnApplicationBootstrap is the second start hook.
	OnApplicationBootstrap interface {
		OnApplicationBootstrap(ctx context.Context) error
	}
	// OnModuleDestroy is the first stop hook. It runs after the last request.
	OnModuleDestroy interface {
		OnModuleDestroy(ctx context.Context) error
	}
	// BeforeApplicationShutdown is the second stop hook.
	BeforeApplicationShutdown interface {
		BeforeApplicationShutdown(ctx context.Context) error
	}
	// OnApplicationShutdown is the last stop hook.
	OnApplicationShutdown interface {
		OnApplicationShutdown(ctx context.Context) error
	}
)

// OnRequestEnd is the clean-up of a provider that was made for one request. It
// runs when the reply, a stream too, has been sent.
type OnRequestEnd interface{ OnRequestEnd() }

// checkHooks reports a method that is named as a hook but would never be called.
func checkHooks(t reflect.Type) error {
	withPointer := t
	if t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface {
		withPointer = reflect.PointerTo(t)
	}
	// Constant names keep the linker from retaining every method of the program.
	return errors.Join(
		checkHook[OnModuleInit](t, found(withPointer.MethodByName("OnModuleInit"))),
		checkHook[OnApplicationBootstrap](t, found(withPointer.MethodByName("OnApplicationBootstrap"))),
		checkHook[OnModuleDestroy](t, found(withPointer.MethodByName("OnModuleDestroy"))),
		checkHook[BeforeApplicationShutdown](t, found(withPointer.MethodByName("BeforeApplicationShutdown"))),
		checkHook[OnApplicationShutdown](t, found(withPointer.MethodByName("OnApplicationShutdown"))),
		checkHook[OnRequestEnd](t, found(withPointer.MethodByName("OnRequestEnd"))))
}

func found(_ reflect.Method, ok bool) bool { return ok }

func checkHook[H any](t reflect.Type, named bool) error {
	switch hook := reflect.TypeFor[H](); {
	case !named || t.Implements(hook):
		return nil
	case reflect.PointerTo(t).Implements(hook):
		return fmt.Errorf("%s is a method of *%s and would never run; provide the pointer", hook.Name(), t)
	default:
		return fmt.Errorf("%s of %s would never run; give it the signature of nest.%[1]s", hook.Name(), t)
	}
}

// server is the platform's handler with the app's lifecycle. Several listeners
// may serve it: the first to start runs the hooks, and so does the last to stop.
type server struct {
	web.Handler
	web.Allocator
	instances []any

	mu      sync.Mutex
	serving int
}

// rollbackTimeout bounds the stop hooks after a failed start.
const rollbackTimeout = 30 * time.Second

// Start stops what it has started if a hook fails.
func (s *server) Start(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.serving == 0 {
		if started, err := s.start(ctx); err != nil {
			// The start may have failed because ctx has ended.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
			defer cancel()
			return errors.Join(err, stop(ctx, started))
		}
	}
	s.serving++
	return nil
}

func (s *server) start(ctx context.Context) (started []any, err error) {
	for i, instance := range s.instances {
		if err := callHook(ctx, instance, OnModuleInit.OnModuleInit); err != nil {
			return s.instances[:i], err
		}
	}
	for _, instance := range s.instances {
		if err := callHook(ctx, instance, OnApplicationBootstrap.OnApplicationBootstrap); err != nil {
			return s.instances, err
		}
	}
	return s.instances, web.Start(ctx, s.Handler)
}

func (s *server) Stop(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.serving == 1
	if s.serving = max(s.serving-1, 0); !last {
		return nil
	}
	return errors.Join(web.Stop(ctx, s.Handler), stop(ctx, s.instances))
}

func stop(ctx context.Context, instances []any) error {
	return errors.Join(
		callBackward(ctx, instances, OnModuleDestroy.OnModuleDestroy),
		callBackward(ctx, instances, BeforeApplicationShutdown.BeforeApplicationShutdown),
		callBackward(ctx, instances, OnApplicationShutdown.OnApplicationShutdown))
}

func callBackward[H any](ctx context.Context, instances []any, hook func(H, context.Context) error) (err error) {
	for _, instance := range slices.Backward(instances) {
		err = errors.Join(err, callHook(ctx, instance, hook))
	}
	return err
}

func callHook[H any](ctx context.Context, instance any, hook func(H, context.Context) error) (err error) {
	receiver, ok := instance.(H)
	if !ok {
		return nil
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("nest: %s of %T: %w", reflect.TypeFor[H]().Name(), instance, err)
		}
	}()
	defer web.Recover(&err)
	return hook(receiver, ctx)
}

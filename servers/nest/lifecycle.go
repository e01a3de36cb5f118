package nest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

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

// server is the platform's handler with the app's lifecycle.
type server struct {
	web.Handler
	web.Allocator
	instances []any
}

// Start stops what it has started if a hook fails.
func (s *server) Start(ctx context.Context) error {
	for i, instance := range s.instances {
		if err := callHook(ctx, instance, OnModuleInit.OnModuleInit); err != nil {
			return errors.Join(err, stop(ctx, s.instances[:i]))
		}
	}
	for _, instance := range s.instances {
		if err := callHook(ctx, instance, OnApplicationBootstrap.OnApplicationBootstrap); err != nil {
			return errors.Join(err, stop(ctx, s.instances))
		}
	}
	if err := web.Start(ctx, s.Handler); err != nil {
		return errors.Join(err, stop(ctx, s.instances))
	}
	return nil
}

func (s *server) Stop(ctx context.Context) error {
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

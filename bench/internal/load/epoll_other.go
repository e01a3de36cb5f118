//go:build !linux

package load

import "errors"

const hasEpoll = false

func newEpollDriver(*target, int) (driver, error) { return nil, errors.ErrUnsupported }

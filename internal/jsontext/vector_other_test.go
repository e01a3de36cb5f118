//go:build !amd64 || purego

package jsontext

import "testing"

func eachCopier(t *testing.T, test func(*testing.T)) { t.Run("portable", test) }

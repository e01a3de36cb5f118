//go:build !purego

package jsontext

import "testing"

// eachCopier runs test with the assembly, where the processor has it, and without.
func eachCopier(t *testing.T, test func(*testing.T)) {
	if useAVX2 {
		t.Run("avx2", test)
		useAVX2 = false
		defer func() { useAVX2 = true }()
	}
	t.Run("portable", test)
}

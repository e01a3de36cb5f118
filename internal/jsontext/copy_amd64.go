//go:build !purego

package jsontext

import "golang.org/x/sys/cpu"

var useAVX2 = cpu.X86.HasAVX2

// copyUntil is copyUntilPortable with 32-byte vectors. It may write 31 bytes
// more than len(s), and read as many past s, but never into another page.
//
//go:noescape
func copyUntil(dst *byte, s string, high uint32) int

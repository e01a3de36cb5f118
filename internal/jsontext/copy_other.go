//go:build !amd64 || purego

package jsontext

func copyUntil(dst *byte, s string, high uint32) int {
	return copyUntilPortable(dst, s, high)
}

//go:build linux || darwin

package jsontext

import (
	"os"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

func TestStringsBesideUnreadablePages(t *testing.T) {
	size := os.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 3*size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	require.NoError(t, err)
	defer func() { require.NoError(t, syscall.Munmap(pages)) }()
	require.NoError(t, syscall.Mprotect(pages[:size], syscall.PROT_NONE))
	require.NoError(t, syscall.Mprotect(pages[2*size:], syscall.PROT_NONE))
	page := pages[size : 2*size]

	eachCopier(t, func(t *testing.T) {
		for _, filler := range []string{"x", `plain "and" quoted`} {
			for i := range page {
				page[i] = filler[i%len(filler)]
			}
			for length := 1; length < 100; length++ {
				checkString(t, unsafe.String(&page[0], length))
				for gap := range 40 {
					checkString(t, unsafe.String(&page[size-gap-length], length))
				}
			}
		}
	})
}

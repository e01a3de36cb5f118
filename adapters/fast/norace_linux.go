//go:build !race && (amd64 || arm64)

package fast

const raceEnabled = false

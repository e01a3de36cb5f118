//go:build !race

package styletest

const raceDetector = false

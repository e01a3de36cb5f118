package styletest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Respell returns path as a client might write it to slip past a guard.
func Respell(random *rand.Rand, path string) string {
	for range random.IntN(4) {
		path = respellOnce(random, path)
	}
	return path
}

func respellOnce(random *rand.Rand, path string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	i := random.IntN(len(path))
	c, before, after := path[i:i+1], path[:i], path[i+1:]
	switch kind := random.IntN(8); {
	case kind == 0:
		return path + pick("/", "//", "/.", "/..", ";x", "%2F", "%20", "%00", "%", "?", "?/public", "#", ".", "/%zz")
	case kind == 1:
		return pick("/", "/.", "/public/..", "/public/%2e%2e", "http://host", "/%2F") + path
	case c == "/":
		return before + pick("//", "/./", "/x/../", "/%2e/", "/;/", "/%2F", `/\`, "/%5C") + after
	case kind < 4:
		return before + strings.ToUpper(c) + after
	case kind < 7:
		return before + fmt.Sprintf(pick("%%%02x", "%%%02X"), c[0]) + after
	}
	// The last two are the long s and the Kelvin sign, which Unicode folds to s and k.
	return before + pick(fmt.Sprintf("%%25%02x", c[0]), c+"%2F", c+`\`, "%C5%BF", "%E2%84%AA") + after
}

package styletest

import (
	"fmt"
	"runtime"
)

// Here returns the caller's place, as a set-up error starts with it.
func Here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d: ", file, line)
}

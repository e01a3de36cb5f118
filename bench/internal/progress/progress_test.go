package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPlainLinesGiveTheTimeLeftAndDoNotFloodALog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		m := New(&out, 100*time.Second)
		m.Report(0, "first")
		m.Report(0.001, "too soon")
		m.Say("a failure")
		time.Sleep(25 * time.Second)
		m.Report(0.25, "on time")
		time.Sleep(75 * time.Second)
		m.Report(0.5, "at half the pace")
		m.Close()
		assert.Equal(t, "  0%  1m40s left  first\na failure\n 25%  1m15s left  on time\n 50%  1m32s left  at half the pace\n", out.String())
	})
}

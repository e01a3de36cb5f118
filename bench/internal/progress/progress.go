// Package progress shows how far a long job has come and how long it has left:
// as a bar on a terminal, and as plain lines elsewhere.
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barSteps = 1000
	// lineGap keeps a log readable when steps are short.
	lineGap = 2 * time.Second
)

// Meter shows one job. It draws only when told to, so it costs nothing while a
// measurement runs.
type Meter struct {
	out      io.Writer
	estimate time.Duration
	started  time.Time
	lastLine time.Time
	bar      *progressbar.ProgressBar
	columns  int
}

// New starts showing a job that should take about estimate.
func New(out io.Writer, estimate time.Duration) *Meter {
	m := &Meter{out: out, estimate: estimate, started: time.Now()}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		if m.columns, _, _ = term.GetSize(int(file.Fd())); m.columns == 0 {
			m.columns = 80
		}
		m.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(16),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd())
	}
	return m
}

// Report says that the part done, from 0 to 1, is over and what comes now.
func (m *Meter) Report(done float64, doing string) {
	done = min(max(done, 0), 1)
	text := fmt.Sprintf("%s left  %s", timeLeft(m.estimate, time.Since(m.started), done), doing)
	if m.bar != nil {
		const barColumns = 28
		runes := []rune(text)
		m.bar.Describe(string(runes[:min(len(runes), max(m.columns-barColumns, 0))]))
		_ = m.bar.Set(min(int(done*barSteps), barSteps-1)) // A bar that cannot be drawn must not end the job.
	} else if time.Since(m.lastLine) >= lineGap {
		m.lastLine = time.Now()
		fmt.Fprintf(m.out, "%3.0f%%  %s\n", done*100, text)
	}
}

// Say prints a line that stays.
func (m *Meter) Say(line string) {
	m.Close()
	fmt.Fprintln(m.out, line)
}

// Close takes the bar off the screen.
func (m *Meter) Close() {
	if m.bar != nil {
		_ = m.bar.Clear() // As in Report.
	}
}

// timeLeft trusts the estimate at first, and the pace so far more and more.
func timeLeft(estimate, elapsed time.Duration, done float64) time.Duration {
	const trust = 0.1
	total := (float64(elapsed) + trust*float64(estimate)) / (done + trust)
	return time.Duration(total * (1 - done)).Round(time.Second)
}

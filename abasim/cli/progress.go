package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-isatty"

	"abasim.example/abasim"
	"abasim.example/abasim/report"
)

const (
	progressAfter = 500 * time.Millisecond
	progressEvery = 200 * time.Millisecond
	progressWidth = 24
)

// progressBar is one line on standard error, which appears once work has lasted a while, and only on a terminal.
// Any goroutine may use it.
type progressBar struct {
	out   io.Writer // nil if it is no terminal
	began time.Time

	mutex sync.Mutex
	drawn time.Time
}

// newProgress begins timing some work. Clear it before anything else is written.
func (a *App) newProgress() *progressBar {
	p := &progressBar{began: time.Now()}
	if file, ok := a.Stderr.(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		p.out = file
	}
	return p
}

// show says how far the work is. share is between 0 and 1, or 0 if that is unknown.
func (p *progressBar) show(share float64, text string) {
	if p.out == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if spent := time.Since(p.began); spent >= progressAfter && time.Since(p.drawn) >= progressEvery {
		p.drawn = time.Now()
		fmt.Fprint(p.out, "\r", progressLine(share, text, spent), "\x1b[K")
	}
}

// clear removes the line.
func (p *progressBar) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.drawn.IsZero() {
		p.drawn = time.Time{}
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}

func progressLine(share float64, text string, spent time.Duration) string {
	if share <= 0 {
		return fmt.Sprintf("%s, after %v", text, spent.Round(time.Second))
	}
	filled := int(min(share, 1) * progressWidth)
	left := time.Duration(min(spent.Seconds()*(1-share)/share, 1e9)) * time.Second
	return fmt.Sprintf("%s%s %3.0f%%  %s, %v left", strings.Repeat("█", filled), strings.Repeat("░", progressWidth-filled), 100*share, text, left)
}

// replications shows how many of the planned runs have finished.
func (p *progressBar) replications(done, planned uint64) {
	if p.out != nil && planned > 1 {
		p.show(float64(done)/float64(planned), fmt.Sprintf("%d of %d runs", done, planned))
	}
}

// reached shows how far a run has come towards its end, which may be Never.
func (p *progressBar) reached(at, until abasim.Time) {
	share := 0.0
	if until != abasim.Never {
		share = float64(at) / float64(until)
	}
	if p.out != nil {
		p.show(share, "at "+report.Span(at))
	}
}

package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"conform/results"
	"conform/results/gate"
	"conform/results/report"
)

const (
	// logEvery is the time between two lines of progress in a log.
	logEvery = 10 * time.Second
	// announced is how many failures are named as they arrive.
	announced = 10
)

// progress shows how far a run is: as a bar on a terminal, and else as lines.
type progress struct {
	out io.Writer
	// stop ends the display.
	stop    func()
	advance func(cost uint64)

	mu                  sync.Mutex
	started             time.Time
	cases, done, failed int
	cost, spent         uint64
}

// startProgress follows so many cases, of a total cost. plain rules out the bar.
func startProgress(out io.Writer, plain bool, cases int, cost uint64) *progress {
	p := &progress{out: out, started: time.Now(), cases: cases, cost: cost, advance: func(uint64) {}}
	if file, ok := out.(*os.File); ok && !plain && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		p.drawBar()
	} else {
		p.logLines()
	}
	return p
}

func (p *progress) drawBar() {
	display := mpb.New(mpb.WithOutput(p.out), mpb.WithWidth(30))
	// The bar is never complete, so it stays until the run is over.
	bar := display.AddBar(int64(p.cost)+1, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return p.text() })))
	p.out = display
	p.advance = func(cost uint64) { bar.IncrInt64(int64(cost)) }
	p.stop = func() {
		bar.Abort(true)
		display.Wait()
	}
}

func (p *progress) logLines() {
	stopped := make(chan struct{})
	var logger sync.WaitGroup
	logger.Go(func() {
		for tick := time.Tick(logEvery); ; {
			select {
			case <-tick:
				say(p.out, "%s", p.text())
			case <-stopped:
				return
			}
		}
	})
	p.stop = func() {
		close(stopped)
		logger.Wait()
	}
}

// add counts a finished case, which has a status at the gate.
func (p *progress) add(o *results.Outcome, status results.Status, cost uint64) {
	p.mu.Lock()
	p.done, p.spent = p.done+1, p.spent+cost
	announce := !gate.Passes(status) && p.failed < announced
	if !gate.Passes(status) {
		p.failed++
	}
	p.mu.Unlock()
	if cost > 0 {
		p.advance(cost)
	}
	if announce {
		say(p.out, "%s: %s", status, o.Name)
	}
}

func (p *progress) text() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	text := fmt.Sprintf("%s/%s cases", report.Number(p.done), report.Number(p.cases))
	if p.failed > 0 {
		text += fmt.Sprintf(", %s failed", report.Number(p.failed))
	}
	if p.spent > 0 {
		left := time.Duration(float64(time.Since(p.started)) * float64(p.cost-p.spent) / float64(p.spent))
		text += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	return text
}

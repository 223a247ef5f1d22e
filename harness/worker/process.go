package worker

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"conform/harness/execute"
)

// Process is a worker as its parent sees it.
type Process struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	events   chan Event
	log      *log
	stopped  bool
}

// Start starts a worker. If trace is not nil, all that the worker prints goes
// to it, in whole lines.
func Start(trace io.Writer) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: exec.Command(self, "worker"), events: make(chan Event, 256), log: &log{trace: trace}}
	p.cmd.Env, p.cmd.Stderr, p.cmd.WaitDelay = environment(), p.log, time.Second
	p.cmd.SysProcAttr = detached()
	in, err := p.cmd.StdinPipe()
	out, err2 := p.cmd.StdoutPipe()
	if err = errors.Join(err, err2); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a worker: %w", err)
	}
	p.requests = gob.NewEncoder(in)
	p.log.setPrefix(fmt.Sprintf("[%d] ", p.cmd.Process.Pid))
	go func() {
		defer close(p.events)
		for decoder := gob.NewDecoder(bufio.NewReader(out)); ; {
			var e Event
			if decoder.Decode(&e) != nil {
				return
			}
			p.events <- e
		}
	}()
	return p, nil
}

// environment returns a worker's variables. Of two with one name, the later counts.
func environment() []string {
	// A worker has one queue. NVIDIA's driver would set up eight hardware
	// queues for it, one process at a time.
	const oneQueue = "CUDA_DEVICE_MAX_CONNECTIONS=1"
	return slices.Concat([]string{oneQueue}, os.Environ(), []string{variable + "=1"})
}

// Death is the error for a worker that ended, or was ended, during a request.
type Death struct {
	// Hung means that it made no progress in time. Starved means that the
	// system killed it or denied it memory, which says nothing about a case.
	Hung, Starved bool
	Text          string
}

func (d *Death) Error() string { return d.Text }

// hostPatience stands in for the timeout while the worker is not waiting for the driver.
const hostPatience = 15 * time.Minute

// Ask sends a request and passes its events to follow, which may be nil. The
// timeout is for each step that the driver takes. After an error the worker is gone.
func (p *Process) Ask(ctx context.Context, r Request, timeout time.Duration, follow func(Event)) (*End, error) {
	r.Trace = p.log.trace != nil
	p.log.forget()
	// If the worker is dead already, the events show it.
	_ = p.requests.Encode(r)
	limit := timeout
	if r.Job != nil {
		limit = max(timeout, hostPatience)
	}
	watchdog := time.NewTimer(limit)
	defer watchdog.Stop()
	for {
		select {
		case <-ctx.Done():
			p.Stop()
			return nil, context.Cause(ctx)
		case <-watchdog.C:
			if len(p.events) > 0 {
				watchdog.Reset(limit)
				continue
			}
			p.Stop()
			return nil, &Death{Hung: true, Text: p.explain(fmt.Sprintf("the driver made no progress for %v", limit))}
		case e, alive := <-p.events:
			switch {
			case !alive:
				return nil, p.autopsy()
			case e.End != nil:
				return e.End, nil
			case e.Outcome == nil && e.Stage == execute.Host:
				limit = max(timeout, hostPatience)
			case e.Outcome == nil:
				limit = timeout
			}
			follow(e)
			watchdog.Reset(limit)
		}
	}
}

// Allow lets the job in progress use more threads. It is for the follow of [Process.Ask].
func (p *Process) Allow(threads int) {
	// If the worker is dead, the events show it.
	_ = p.requests.Encode(Request{Threads: threads, Aside: true})
}

// autopsy finds out why the worker's events ended.
func (p *Process) autopsy() *Death {
	// A dying process closes its pipes just before it has an exit status.
	late := time.AfterFunc(5*time.Second, func() { killTree(p.cmd.Process) })
	p.reap()
	forced := !late.Stop()
	killTree(p.cmd.Process)
	text := p.explain("the worker ended with " + p.cmd.ProcessState.String())
	return &Death{Text: text, Starved: !forced && wasKilled(p.cmd.ProcessState) || p.log.showsOutOfMemory()}
}

func (p *Process) explain(what string) string { return strings.TrimSpace(what + "\n" + p.log.text()) }

// Kill kills the worker, with whatever it started.
func (p *Process) Kill() {
	if !p.stopped {
		killTree(p.cmd.Process)
	}
}

// Stop kills the worker and waits for it.
func (p *Process) Stop() {
	if p.Kill(); !p.stopped {
		p.reap()
	}
}

// reap waits for the worker, but not for one that is stuck in the kernel's part of a driver.
func (p *Process) reap() {
	p.stopped = true
	done := make(chan struct{})
	go func() {
		_ = p.cmd.Wait() // The state says how it ended.
		close(done)
		for range p.events { //nolint:revive // Draining lets the reader end.
		}
	}()
	select {
	case <-done:
	case <-time.After(time.Minute):
	}
	p.log.flush()
}

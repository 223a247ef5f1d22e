package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"conform/backend"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/execute"
)

// heapLimit makes the collector keep a worker's own memory well under 1 GiB.
const heapLimit = 600 << 20

// ServeIfAsked turns the process into a worker, and never returns, if it was
// started as one. A program that starts workers calls it first.
func ServeIfAsked(suites []check.Suite, driver backend.Driver) {
	if os.Getenv(variable) == "" {
		return
	}
	// Every call to the driver comes from this thread.
	runtime.LockOSThread()
	preferThroughput()
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(heapLimit)
	out, err := takeStdout()
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot set up a worker:", err)
		os.Exit(2)
	}
	s := &server{catalog: catalog.New(suites), driver: driver, reporter: newReporter(out)}
	// Reading goes on during a request, to notice the parent's death while the driver hangs.
	requests := make(chan Request)
	go func() {
		for in := gob.NewDecoder(os.Stdin); ; {
			var r Request
			if in.Decode(&r) != nil {
				os.Exit(0)
			}
			if s.threads.Store(int32(r.Threads)); !r.Aside {
				requests <- r
			}
		}
	}()
	for r := range requests {
		s.end(s.serve(r))
	}
}

type server struct {
	catalog *catalog.Catalog
	driver  backend.Driver
	*reporter
	runner  *execute.Runner
	threads atomic.Int32
}

// Threads implements execute.Supervisor.
func (s *server) Threads() int { return max(1, int(s.threads.Load())) }

func (s *server) serve(r Request) *End {
	var trace io.Writer
	if r.Trace {
		trace = os.Stderr
	}
	var err error
	end := &End{}
	switch {
	case r.Job != nil:
		end.Times, err = s.run(r.Job)
	case r.Open != nil:
		err = s.open(r.Open, r.Next, trace)
	default:
		end.Devices, err = s.driver.List(trace)
	}
	if err != nil {
		end.Error, end.OutOfMemory = err.Error(), errors.Is(err, backend.ErrMemory)
	}
	if refusal := new(execute.Refusal); errors.As(err, &refusal) {
		end.Refused, end.Blamed = true, refusal.Blamed
	}
	return end
}

func (s *server) open(env *check.Env, next []string, trace io.Writer) error {
	ctx, opened := context.WithCancel(context.Background())
	foresight := execute.NewForesight(env, digest.UserCache())
	var meanwhile sync.WaitGroup
	meanwhile.Go(func() {
		// A case that cannot be found is reported by its job.
		cases, _ := s.find(next)
		foresight.Prepare(ctx, cases)
	})
	device, err := s.driver.Open(env.Device.PlatformIndex, env.Device.DeviceIndex, trace)
	opened()
	meanwhile.Wait()
	if err != nil {
		return err
	}
	if got := device.Facts(); got.Name != env.Device.Name || got.Driver != env.Device.Driver {
		return fmt.Errorf("the device changed during the run: it is now %s, with driver %s", got.Name, got.Driver)
	}
	s.runner = execute.NewRunner(device, foresight)
	return nil
}

func (s *server) find(names []string) (cases []check.Case, err error) {
	cases = make([]check.Case, len(names))
	for i, name := range names {
		if cases[i], err = s.catalog.Find(name); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func (s *server) run(job *Job) (execute.Times, error) {
	cases, err := s.find(job.Cases)
	if err != nil {
		return execute.Times{}, err
	}
	return s.runner.Run(cases, job.BuildOptions, job.Options, s)
}

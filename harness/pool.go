// Package harness runs cases on a device, in a pool of worker processes, and
// makes sure that a crash, a hang or a build error costs only the guilty ones.
package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/execute"
	"conform/harness/options"
	"conform/harness/worker"
	"conform/results"
)

// DefaultTimeout is how long the driver may take over one build or one launch.
const DefaultTimeout = 2 * time.Minute

// Config says what a pool runs on, and how.
type Config struct {
	// Device is a selector for [Choose].
	Device       string
	Tier         check.Tier
	Seed         uint64
	BuildOptions string
	// Jobs is the number of workers, and Timeout the limit for each step of the driver. Zero gives the default.
	Jobs    int
	Timeout time.Duration
	// Trace, if set, gets a line for each call to the driver, from several goroutines.
	Trace io.Writer
}

// Pool is a set of workers on one device. The program must call
// [worker.ServeIfAsked] when it starts.
type Pool struct {
	// Env holds the chosen device.
	Env *check.Env

	config Config
	slots  []*slot
	// alone is shared by every running job, so that one can have the machine to itself.
	alone sync.RWMutex
	// working counts the slots that have not retired.
	working atomic.Int32
	// readBack is set once the fill or the digest kernel has taken a worker down.
	readBack atomic.Bool
	vitals   vitals

	mu    sync.Mutex
	times execute.Times
}

// Devices lists the devices. The driver is loaded in a worker, never in this process.
func Devices(ctx context.Context, trace io.Writer) ([]backend.Facts, error) {
	process, devices, err := startListing(ctx, trace)
	if err == nil {
		process.Stop()
	}
	return devices, err
}

func startListing(ctx context.Context, trace io.Writer) (*worker.Process, []backend.Facts, error) {
	process, err := worker.Start(trace)
	if err != nil {
		return nil, nil, err
	}
	end, err := process.Ask(ctx, worker.Request{}, DefaultTimeout, nil)
	switch {
	case err != nil:
		err = fmt.Errorf("cannot list the devices: %w", err)
	case end.Error != "":
		err = errors.New(end.Error)
	case len(end.Devices) == 0:
		err = errors.New("no OpenCL device: install a driver (on Debian, pocl-opencl-icd runs on the CPU), or point OCL_ICD_VENDORS at the folder with your driver's .icd file")
	default:
		return process, end.Devices, nil
	}
	process.Stop()
	return nil, nil, err
}

// Start chooses the device. Further workers start when there is work for them.
func Start(ctx context.Context, config Config) (*Pool, error) {
	process, devices, err := startListing(ctx, config.Trace)
	if err != nil {
		return nil, err
	}
	device, err := Choose(devices, config.Device)
	if err == nil && !device.LittleEndian {
		err = fmt.Errorf("%s is big-endian, which conform does not support", device.Name)
	}
	if err == nil {
		device, err = options.Vet(config.BuildOptions, *device)
	}
	if err != nil {
		process.Stop()
		return nil, err
	}
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	p := &Pool{Env: &check.Env{Device: device, Tier: config.Tier, Seed: config.Seed, BuildOptions: config.BuildOptions}, config: config}
	for range cmp.Or(config.Jobs, defaultJobs(device, runtime.GOMAXPROCS(0), hostMemory())) {
		p.slots = append(p.slots, &slot{Pool: p})
	}
	p.slots[0].process = process
	p.working.Store(int32(len(p.slots)))
	if err := p.probeOptions(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Jobs returns the number of workers.
func (p *Pool) Jobs() int { return len(p.slots) }

// Times returns how long the workers have spent in each stage, added up.
func (p *Pool) Times() execute.Times {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.times
}

// Close kills the workers. It waits only briefly for the system to clear them
// away, which a GPU's driver drags out for a second.
func (p *Pool) Close() {
	var all sync.WaitGroup
	for _, s := range p.slots {
		if process := s.process; process != nil {
			process.Kill()
			all.Go(process.Stop)
			s.process, s.opened = nil, false
		}
	}
	ctx, gone := context.WithTimeout(context.Background(), 100*time.Millisecond)
	go func() {
		all.Wait()
		gone()
	}()
	<-ctx.Done()
}

// Run gives report one outcome for each case, one at a time and in no
// particular order. It stops early, with an error, if the context ends, if
// report fails, or if no worker can be had. It may be called again afterwards.
func (p *Pool) Run(ctx context.Context, cases []check.Case, report func(results.Outcome) error) error {
	return p.runOn(ctx, p.slots, cases, report)
}

// Runners returns, for each worker, a [Pool.Run] that uses it alone. They may
// be used side by side. One whose worker has retired leaves cases without an outcome.
func (p *Pool) Runners() (runners []func(context.Context, []check.Case, func(results.Outcome) error) error) {
	for i := range p.slots {
		runners = append(runners, func(ctx context.Context, cases []check.Case, report func(results.Outcome) error) error {
			return p.runOn(ctx, p.slots[i:i+1], cases, report)
		})
	}
	return runners
}

func (p *Pool) runOn(ctx context.Context, slots []*slot, cases []check.Case, report func(results.Outcome) error) error {
	var runnable []*check.Case
	for i := range cases {
		c := &cases[i]
		if reason := c.Missing(p.Env.Device); reason == "" {
			runnable = append(runnable, c)
		} else if err := report(results.Outcome{Name: c.Name, Status: results.Skip, Message: reason}); err != nil {
			return err
		}
	}
	all, ctx := errgroup.WithContext(ctx)
	q := newQueue(plan(runnable, p.Env.Tier), report)
	for _, s := range slots {
		all.Go(func() error { return s.work(ctx, q) })
	}
	return errors.Join(all.Wait(), q.err)
}

// queue holds the batches that are left, and passes outcomes on.
type queue struct {
	mu      sync.Mutex
	changed *sync.Cond
	batches []batch
	// taken counts the batches in progress, which may yet be split.
	taken int

	report func(results.Outcome) error
	err    error
}

func newQueue(batches []batch, report func(results.Outcome) error) *queue {
	q := &queue{batches: batches, report: report}
	q.changed = sync.NewCond(&q.mu)
	return q
}

// take returns the next batch, or nil when there will be none.
func (q *queue) take() batch {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.batches) == 0 && q.taken > 0 {
		q.changed.Wait()
	}
	if len(q.batches) == 0 || q.err != nil {
		return nil
	}
	b := q.batches[0]
	q.batches, q.taken = q.batches[1:], q.taken+1
	return b
}

// finish ends a batch that was taken, and queues what is left of it.
func (q *queue) finish(left []batch) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.batches, q.taken = append(left, q.batches...), q.taken-1
	q.changed.Broadcast()
}

func (q *queue) waiting() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.batches) + q.taken
}

func (q *queue) emit(outcomes ...results.Outcome) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i := 0; i < len(outcomes) && q.err == nil; i++ {
		q.err = q.report(outcomes[i])
	}
}

package harness

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"conform/backend"
	"conform/harness/execute"
	"conform/harness/worker"
	"conform/results"
)

// jobsPerWorker bounds what a driver that leaks can pile up.
const jobsPerWorker = 200

// slot is one place in the pool. Its worker is replaced whenever it dies.
type slot struct {
	*Pool
	process *worker.Process
	opened  bool
	jobs    int
	// retired is set when the machine has shown that it cannot carry this many workers.
	retired bool

	queue *queue
}

func (s *slot) stop() {
	if s.process != nil {
		s.process.Stop()
	}
	s.process, s.opened, s.jobs = nil, false, 0
}

// retire takes the slot out of the pool once its batch is done, unless it is the last.
func (s *slot) retire() bool {
	if !s.retired {
		if s.retired = s.working.Add(-1) > 0; !s.retired {
			s.working.Add(1)
		}
	}
	return s.retired
}

func (s *slot) work(ctx context.Context, q *queue) error {
	s.queue = q
	for !s.retired {
		b := q.take()
		if b == nil {
			return nil
		}
		s.alone.RLock()
		err := s.open(ctx, b)
		s.alone.RUnlock()
		left := []batch{b}
		if err == nil {
			left, err = s.run(ctx, b)
		} else if ctx.Err() == nil && s.retire() {
			// The device may take only so many processes.
			err = nil
		}
		if q.finish(left); err != nil {
			return err
		}
	}
	s.alone.RLock()
	defer s.alone.RUnlock()
	s.stop()
	return nil
}

// open makes sure that the slot has a worker with the device open, for a batch.
func (s *slot) open(ctx context.Context, next batch) (err error) {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if s.jobs == jobsPerWorker {
		s.stop()
	}
	if s.process == nil {
		if s.process, err = worker.Start(s.config.Trace); err != nil {
			return err
		}
	}
	if s.opened {
		return nil
	}
	request := worker.Request{Open: s.Env}
	if s.Env.Device.Kind&backend.CPU == 0 {
		request.Next = next.names()
	}
	end, err := s.process.Ask(ctx, request, max(s.config.Timeout, DefaultTimeout), nil)
	if err == nil && end.Error != "" {
		err = errors.New(end.Error)
	}
	if s.opened = err == nil; err != nil {
		s.stop()
		return fmt.Errorf("cannot open %s: %w", s.Env.Device.Name, err)
	}
	return nil
}

// trouble is why a job did not give all its outcomes.
type trouble struct {
	status  results.Status
	message string
	stage   execute.Stage
	// suspects were being worked on; rest are the other cases without an outcome.
	suspects, rest batch
	// blamed holds the lines of a build log that name each case.
	blamed map[string][]string
	// starved means a lack of memory, and ours that the memory was for our own buffers.
	starved, ours bool
	// sweeping means that the digest kernel may have been running too.
	sweeping bool
}

// attempt is one job.
type attempt struct {
	program batch
	options string
	// only, if set, is the cases of the program to run.
	only batch
	execute.Options
}

// try runs a job, and passes each outcome to got. It deals with the trouble
// that no case is to blame for: a lack of memory, or a faulty helper kernel.
func (s *slot) try(ctx context.Context, a attempt, got func(results.Outcome)) (*trouble, error) {
	s.alone.RLock()
	t, err := s.ask(ctx, a, got)
	s.alone.RUnlock()
	if t == nil || !t.starved && t.stage != execute.Helping {
		return t, err
	}
	if a.only = slices.Concat(t.suspects, t.rest); !t.starved {
		s.readBack.Store(true)
		return s.try(ctx, a, got)
	}

	// Once more, with the machine and the device to itself, and small buffers.
	s.alone.Lock()
	defer s.alone.Unlock()
	for _, other := range s.slots {
		other.stop()
	}
	a.ReadBack = true
	if t, err = s.ask(ctx, a, got); t == nil && !s.retire() {
		s.readBack.Store(true)
	}
	if t != nil && t.ours {
		return nil, fmt.Errorf("there is too little memory to run even one worker: %s", t.message)
	}
	return t, err
}

// threads returns the slot's share of the cores, which grows as the others run out of work.
func (s *slot) threads() int {
	return max(1, runtime.GOMAXPROCS(0)/max(1, min(int(s.working.Load()), s.queue.waiting())))
}

// ask runs a job once.
func (s *slot) ask(ctx context.Context, a attempt, got func(results.Outcome)) (*trouble, error) {
	if err := s.open(ctx, nil); err != nil {
		return nil, err
	}
	job := &worker.Job{Cases: a.program.names(), BuildOptions: a.options, Options: a.Options}
	job.Memory = deviceShare(s.Env.Device, len(s.slots))
	job.ReadBack = job.ReadBack || s.readBack.Load()
	open := make([]bool, len(a.program))
	for i, c := range a.program {
		if open[i] = a.only == nil || slices.Contains(a.only, c); open[i] && a.only != nil {
			job.Only = append(job.Only, i)
		}
	}
	var last worker.Event
	allowed := s.threads()
	s.jobs++
	end, err := s.process.Ask(ctx, worker.Request{Job: job, Threads: allowed}, s.config.Timeout, func(e worker.Event) {
		if threads := s.threads(); threads > allowed {
			allowed = threads
			s.process.Allow(threads)
		}
		if e.Outcome == nil {
			last = e
		} else if i := e.Cases[0]; open[i] {
			open[i] = false
			got(*e.Outcome)
		}
	})

	t := &trouble{status: results.Crash, stage: last.Stage, sweeping: last.Stage == execute.Running && !job.ReadBack && !job.Careful}
	death := new(worker.Death)
	switch {
	case err == nil && end.Error == "":
		s.addTimes(end.Times)
		s.vitals.worked.Store(true)
		return nil, nil
	case err == nil:
		t.status, t.message, t.starved, t.blamed = results.Fail, end.Error, end.OutOfMemory, map[string][]string{}
		t.ours = end.OutOfMemory && last.Stage != execute.Building
		for i, c := range a.program {
			if lines := end.Blamed[i]; lines != nil {
				t.blamed[c.Name] = lines
			}
		}
	case errors.As(err, &death):
		t.message, t.starved, t.ours = death.Text, death.Starved, death.Starved && last.Stage == execute.Host
		if death.Hung {
			t.status = results.Timeout
		}
	default:
		s.stop()
		return nil, err
	}
	if err != nil || !end.Refused {
		s.stop()
	}
	t.sort(a.program, open, last.Cases)
	return t, nil
}

// sort divides the cases that are still open into the suspects and the rest.
func (t *trouble) sort(program batch, open []bool, inProgress []int) {
	for i, c := range program {
		if open[i] && slices.Contains(inProgress, i) {
			t.suspects = append(t.suspects, c)
		} else if open[i] {
			t.rest = append(t.rest, c)
		}
	}
	if len(t.suspects) == 0 {
		t.suspects, t.rest = t.rest, nil
	}
}

func (p *Pool) addTimes(times execute.Times) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for stage, d := range times {
		p.times[stage] += d
	}
}

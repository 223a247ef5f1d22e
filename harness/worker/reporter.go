package worker

import (
	"encoding/gob"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"conform/harness/execute"
	"conform/results"
)

// heartbeat is how long news of mere progress may wait.
const heartbeat = 20 * time.Millisecond

// reporter sends a worker's events. The same cases may pass between the host
// and the device thousands of times a second, so that is sent only now and then.
// Whatever the parent needs to blame a crash is sent at once.
type reporter struct {
	mu     sync.Mutex
	events *gob.Encoder
	// told is the last stage sent, and untold a later one, if there is any.
	told   Event
	untold *Event
}

func newReporter(out io.Writer) *reporter {
	r := &reporter{events: gob.NewEncoder(out)}
	go func() {
		for range time.Tick(heartbeat) {
			r.mu.Lock()
			if r.untold != nil {
				r.tell(*r.untold)
			}
			r.mu.Unlock()
		}
	}()
	return r
}

// Enter implements execute.Supervisor.
func (r *reporter) Enter(stage execute.Stage, cases []int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := Event{Stage: stage, Cases: cases}
	if r.told.Stage == execute.Running && (stage == execute.Running || stage == execute.Host) && slices.Equal(cases, r.told.Cases) {
		r.untold = &e
	} else {
		r.tell(e)
	}
}

// Done implements execute.Supervisor.
func (r *reporter) Done(index int, o results.Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.send(Event{Cases: []int{index}, Outcome: &o})
}

func (r *reporter) end(end *End) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tell(Event{End: end})
}

func (r *reporter) tell(e Event) {
	r.told, r.untold = e, nil
	r.send(e)
}

func (r *reporter) send(e Event) {
	if r.events.Encode(e) != nil {
		os.Exit(0)
	}
}

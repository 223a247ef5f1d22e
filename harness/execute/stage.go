package execute

import (
	"time"

	"conform/results"
)

// Stage is what a runner is busy with. It tells a supervisor whom to blame if
// the runner is never heard from again.
type Stage uint8

// The stages.
const (
	// Host is the harness's own work: inputs, references and judging.
	Host Stage = iota
	// Building compiles the batch's program.
	Building
	// Running waits for particular cases.
	Running
	// Helping waits for the fill and digest kernels alone.
	Helping
)

// Times is how long a runner spent in each stage.
type Times [Helping + 1]time.Duration

// Supervisor follows a batch, and shares out the cores. Cases go by their index in it.
type Supervisor interface {
	Enter(stage Stage, cases []int)
	Done(index int, outcome results.Outcome)
	// Threads returns how many cores references may use for now: at least one.
	Threads() int
}

func (r *Runner) enter(stage Stage, members []*member) {
	now := time.Now()
	r.times[r.stage] += now.Sub(r.since)
	r.stage, r.since = stage, now
	indices := make([]int, len(members))
	for i, m := range members {
		indices[i] = m.index
	}
	r.supervisor.Enter(stage, indices)
}

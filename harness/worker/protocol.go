// Package worker runs the driver in child processes, so that its crashes and
// hangs, its signal handlers and its single-threaded compiler stay there.
//
// The child is the same executable. It reads requests from its standard input
// and writes events to its standard output, both as gobs, and exits as soon as
// its input closes.
package worker

import (
	"conform/backend"
	"conform/harness/check"
	"conform/harness/execute"
	"conform/results"
)

// variable is set in the environment of a worker.
const variable = "CONFORM_WORKER"

// Request asks for one thing: to open a device, to run a job, or else to list the devices.
type Request struct {
	Open *check.Env
	// Next names the cases that will probably run once the device is open.
	Next []string
	Job  *Job
	// Threads is how many cores references may use from now on.
	Threads int
	// Aside marks a request that only sets Threads. It may come during a job, and has no answer.
	Aside bool
	// Trace writes every call to the driver to the standard error.
	Trace bool
}

// Job is one program's worth of cases.
type Job struct {
	Cases        []string
	BuildOptions string
	execute.Options
}

// Event is news from a worker: a result if Outcome is set, the end of a
// request if End is, and else a new stage.
type Event struct {
	Stage execute.Stage
	// Cases are indices into the job's.
	Cases   []int
	Outcome *results.Outcome
	End     *End
}

// End is the answer to a request.
type End struct {
	Devices []backend.Facts
	Times   execute.Times
	// Error is empty if all went well.
	Error string
	// Refused marks a build error, after which the worker is still sound.
	Refused bool
	Blamed  map[int][]string
	// OutOfMemory marks a failed allocation.
	OutOfMemory bool
}

// Package gate judges a run against baselines, skips and flakes, with the
// files and statuses of deqp-runner.
package gate

import (
	"regexp"
	"strings"

	"conform/results"
	"conform/results/record"
)

// The statuses that only the gate gives, besides those of Improvement.
const (
	ExpectedFail results.Status = "ExpectedFail"
	KnownFlake   results.Status = "KnownFlake"
)

// Improvement is the status of a case that did better than its baseline says.
func Improvement(s results.Status) results.Status { return "UnexpectedImprovement(" + s + ")" }

// Passes reports whether the gate lets a status through.
func Passes(s results.Status) bool {
	switch s {
	case results.Pass, results.Skip, results.Warn, ExpectedFail, KnownFlake:
		return true
	}
	return false
}

// Patterns are the unanchored regular expressions of skips or flakes files.
type Patterns []*regexp.Regexp

// Compile compiles what Load or LoadSkips read.
func Compile(expressions []string) (Patterns, error) {
	patterns := make(Patterns, len(expressions))
	for i, expression := range expressions {
		var err error
		if patterns[i], err = regexp.Compile(expression); err != nil {
			return nil, err
		}
	}
	return patterns, nil
}

// Match returns the first pattern that matches a name, or nil.
func (p Patterns) Match(name string) *regexp.Regexp {
	for _, pattern := range p {
		if pattern.MatchString(name) {
			return pattern
		}
	}
	return nil
}

const skipPrefix = "listed in the skips as "

// Skipped is the outcome of a case that a skips file keeps from running.
func Skipped(name string, by *regexp.Regexp) results.Outcome {
	return results.Outcome{Name: name, Status: results.Skip, Message: skipPrefix + by.String()}
}

// Verdict is a run as the gate sees it.
type Verdict struct {
	*record.Run
	// Statuses holds the gate's status for each of the run's outcomes.
	Statuses []results.Status
	Counts   map[results.Status]int
	// Ran counts the cases that reached the device, and Failed those that
	// fail the gate.
	Ran, Failed int
	// Lanes counts the lanes compared.
	Lanes uint64
}

// Judge applies a run's expectations to its outcomes.
func Judge(run *record.Run) (*Verdict, error) {
	judge, err := NewJudge(run.Expected)
	if err != nil {
		return nil, err
	}
	v := &Verdict{Run: run, Statuses: make([]results.Status, len(run.Outcomes)), Counts: map[results.Status]int{}}
	for i := range run.Outcomes {
		o := &run.Outcomes[i]
		status := judge(o)
		v.Statuses[i] = status
		v.Counts[status]++
		v.Lanes += o.Lanes
		if o.Status.Ran() {
			v.Ran++
		}
		if !Passes(status) {
			v.Failed++
		}
	}
	return v, nil
}

// NewJudge returns the function that gives an outcome its status at the gate.
func NewJudge(expected record.Expectations) (func(*results.Outcome) results.Status, error) {
	flakes, err := Compile(expected.Flakes)
	if err != nil {
		return nil, err
	}
	return func(o *results.Outcome) results.Status {
		if o.Status == results.Missing || o.Status == results.Skip && strings.HasPrefix(o.Message, skipPrefix) {
			return o.Status
		}
		status := against(o.Status, expected.Baseline[o.Name])
		if !Passes(status) && flakes.Match(o.Name) != nil {
			return KnownFlake
		}
		return status
	}, nil
}

// against compares an outcome with its baseline entry, which may be empty.
func against(got, listed results.Status) results.Status {
	if listed == ExpectedFail {
		listed = results.Fail
	}
	broken := listed == results.Crash || listed == results.Timeout
	switch got {
	case results.Flake:
		if listed == got {
			return KnownFlake
		}
	case results.Fail, results.Crash, results.Timeout:
		if listed == got {
			return ExpectedFail
		}
		if got == results.Fail && broken {
			return Improvement(got)
		}
	case results.Pass, results.Skip, results.Warn:
		if got == results.Warn && listed == got {
			return ExpectedFail
		}
		if broken || listed == results.Fail || listed == results.Missing {
			return Improvement(got)
		}
	}
	return got
}

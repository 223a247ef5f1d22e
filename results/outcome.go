// Package results records what a run found, and judges it against baselines.
package results

// Status is a verdict on one case, spelled as deqp-runner spells it.
type Status string

// The verdicts that running a case can give.
const (
	Pass Status = "Pass"
	// Skip means that the device lacks something the case needs.
	Skip Status = "Skip"
	// Warn means that the only wrong lanes are ones that the specification
	// leaves open and the CTS does not.
	Warn    Status = "Warn"
	Fail    Status = "Fail"
	Crash   Status = "Crash"
	Timeout Status = "Timeout"
	// Flake means a wrong value, crash or hang that did not come back.
	Flake Status = "Flake"
)

// Outcome is what running one case found, before any baseline is applied.
type Outcome struct {
	Name    string  `json:"name"`
	Status  Status  `json:"status"`
	Seconds float64 `json:"seconds,omitempty"`
	// Lanes counts the lanes compared, and Wrong those that were wrong.
	Lanes uint64 `json:"lanes,omitempty"`
	Wrong uint64 `json:"wrong,omitempty"`
	// Message is the reason for a skip, a build log, or how a worker died.
	Message string `json:"message,omitempty"`
	// Expression is the OpenCL C under test. Passing cases leave it out.
	Expression string `json:"expression,omitempty"`
	// Mismatches holds the first few wrong lanes.
	Mismatches []Mismatch `json:"mismatches,omitempty"`
	// Traits lists what every wrong lane has in common, such as "a is NaN".
	Traits []string `json:"traits,omitempty"`
	// Accuracy is set for operations that have an error bound.
	Accuracy *Accuracy `json:"accuracy,omitempty"`
	// Batch names the cases of a program in which this case fails, when it
	// passes in a program of its own.
	Batch []string `json:"batch,omitempty"`
	// Notes records driver misbehaviour that did not decide the verdict.
	Notes []string `json:"notes,omitempty"`
}

// Mismatch is one wrong lane.
type Mismatch struct {
	// Part, Block and Index locate the lane in the case's data.
	Part  int `json:"part"`
	Block int `json:"block"`
	Index int `json:"index"`
	// Lane is the position within the vector.
	Lane int `json:"lane"`
	// Operands reads like "a = -2 (0xfe), b = 3 (0x03)".
	Operands string `json:"operands,omitempty"`
	Want     string `json:"want"`
	Got      string `json:"got"`
}

// Accuracy is the worst error that a case saw. Both figures are finite.
type Accuracy struct {
	// ULP is the error and Bound its limit, in units in the last place. Bound
	// is negative where the specification sets no limit.
	ULP      float64 `json:"ulp"`
	Bound    float64 `json:"bound"`
	Operands string  `json:"operands,omitempty"`
}

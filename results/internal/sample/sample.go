// Package sample makes runs for the tests and benchmarks of the results packages.
package sample

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"conform/results"
	"conform/results/record"
)

// Header describes a run of the named cases on an invented device.
func Header(names []string) record.Header {
	return record.Header{
		Version: "v1.0.0",
		Started: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC),
		Device: record.Device{
			Name: "Sample GPU", Platform: "Sample", Driver: "1.0", Selector: "Sample GPU",
			Facts:      map[string]string{"OpenCL version": "3.0"},
			Capacity:   map[string]string{"compute units": "8"},
			Extensions: []string{"cl_khr_fp16", "cl_khr_fp64"},
		},
		Settings:  record.Settings{Tier: "quick", Seed: 42},
		Selection: record.Select(names),
	}
}

// Run holds the given outcomes.
func Run(outcomes ...results.Outcome) *record.Run {
	slices.SortFunc(outcomes, func(a, b results.Outcome) int { return strings.Compare(a.Name, b.Name) })
	run := &record.Run{Outcomes: outcomes}
	run.Header = Header(run.Names())
	return run
}

// Wrong is a case with one wrong lane.
func Wrong(name string, traits ...string) results.Outcome {
	return results.Outcome{
		Name: name, Status: results.Fail, Lanes: 4096, Wrong: 1, Expression: "f(a, b)", Traits: traits,
		Mismatches: []results.Mismatch{{Index: 7, Lane: 1, Operands: "a = -2 (0xfe), b = 3 (0x03)", Want: "1 (0x01)", Got: "0 (0x00)"}},
	}
}

// Large has n cases, of which those of every failEvery-th operation fail.
func Large(n, failEvery int) *record.Run {
	suites := []string{"conversions", "integer_ops", "math", "vectors"}
	types := strings.Fields("char uchar short ushort int uint long ulong float double")
	widths := []string{"", "2", "3", "4", "8", "16"}
	forms := []string{"buffer", "literal-a", "noopt"}
	outcomes := make([]results.Outcome, n)
	for i := range outcomes {
		op := i / 180
		suite := suites[op%len(suites)]
		name := fmt.Sprintf("%s/operation%d/%s%s/%s", suite, op, types[i/18%10], widths[i/3%6], forms[i%3])
		outcomes[i] = results.Outcome{Name: name, Status: results.Pass, Seconds: 0.001234, Lanes: 65536}
		if op%failEvery == 0 {
			outcomes[i] = Wrong(name)
		}
		if suite == "math" {
			outcomes[i].Accuracy = &results.Accuracy{ULP: float64(op%37) / 10, Bound: 4, Operands: "a = 0x1.8p+3"}
		}
	}
	return Run(outcomes...)
}

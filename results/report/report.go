// Package report presents a judged run: as files for CI systems and browsers,
// and as text for a terminal.
package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"conform/results"
	"conform/results/atomicfile"
	"conform/results/finding"
	"conform/results/gate"
	"conform/results/record"
)

// PageName is the name of the HTML page within an output folder.
const PageName = "report.html"

// maxDetails is how many cases a report describes in full; the record has the rest.
const maxDetails = 2000

// Report is a judged run with its findings.
type Report struct {
	*gate.Verdict
	Findings []finding.Finding
	// WorkerTime, if set, says where the time went.
	WorkerTime string
	// Spare marks a shard that had nothing to run while others had.
	Spare bool
	// Stopped marks a run that has just been cut short, and Unstored one whose files could not be written.
	Stopped, Unstored bool
}

// New judges a run and groups its failures.
func New(run *record.Run) (*Report, error) {
	verdict, err := gate.Judge(run)
	if err != nil {
		return nil, err
	}
	return &Report{Verdict: verdict, Findings: finding.Group(verdict)}, nil
}

// WriteFiles writes every report into a folder.
func (r *Report) WriteFiles(dir string) error {
	var group errgroup.Group
	for name, fill := range map[string]func(*bufio.Writer) error{
		"results.csv":  r.resultsCSV,
		"failures.csv": r.failuresCSV,
		"junit.xml":    r.junit,
		"cts.json":     r.CTS,
		PageName:       r.page,
	} {
		group.Go(func() error { return atomicfile.Write(filepath.Join(dir, name), fill) })
	}
	return group.Wait()
}

// put writes strings, leaving any error for Flush to report.
func put(w *bufio.Writer, parts ...string) {
	for _, part := range parts {
		_, _ = w.WriteString(part)
	}
}

func seconds(s float64) string { return strconv.FormatFloat(s, 'f', -1, 64) }

func (r *Report) resultsCSV(w *bufio.Writer) error {
	for i, status := range r.Statuses {
		put(w, r.Outcomes[i].Name, ",", string(status), ",", seconds(r.Outcomes[i].Seconds), "\n")
	}
	return nil
}

func (r *Report) failuresCSV(w *bufio.Writer) error {
	for i, status := range r.Statuses {
		if !gate.Passes(status) {
			put(w, r.Outcomes[i].Name, ",", string(status), "\n")
		}
	}
	return nil
}

// fact is one line of a run's description.
type fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// facts says what was tested and how.
func (r *Report) facts() []fact {
	facts := []fact{
		{"Device", r.Device.Name},
		{"Driver", r.Device.Platform + " " + r.Device.Driver},
		{"Tier", r.Settings.Tier},
		{"Seed", strconv.FormatUint(r.Settings.Seed, 10)},
	}
	if r.Settings.BuildOptions != "" {
		facts = append(facts, fact{"Build options", r.Settings.BuildOptions})
	}
	if r.Shard != (record.Shard{}) {
		facts = append(facts, fact{"Shard", r.Shard.String()})
	}
	return append(facts,
		fact{"Cases", Number(len(r.Outcomes))},
		fact{"Lanes compared", Number(r.Lanes)},
		fact{"Time", time.Duration(r.Elapsed * float64(time.Second)).Round(100 * time.Millisecond).String()})
}

// statusOrder lists the statuses that occur, those that fail the gate first.
func (r *Report) statusOrder() []results.Status {
	rank := func(s results.Status) int {
		return slices.Index([]results.Status{results.Warn, gate.KnownFlake, gate.ExpectedFail, results.Pass, results.Skip}, s)
	}
	return slices.SortedFunc(maps.Keys(r.Counts), func(a, b results.Status) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
}

// Idle reports whether no case reached the device, which is no verdict.
func (r *Report) Idle() bool { return r.Ran == 0 && !r.Spare }

// conclusion is the verdict in one sentence.
func (r *Report) conclusion() string {
	switch {
	case r.Stopped:
		return "No verdict: the run stopped early"
	case r.Unstored:
		return "No verdict: the results could not be stored"
	case r.Idle():
		return "No verdict: no case ran"
	case r.Failed > 0:
		return fmt.Sprintf("Gate failed on %s of %s", Number(r.Failed), Count(len(r.Outcomes), "case"))
	case r.Spare:
		return "Nothing to run in this shard; the others give the verdict"
	}
	return "Gate passed"
}

// arguments is the selection as the user typed it.
func (r *Report) arguments() string { return strings.Join(r.Settings.Patterns, " ") }

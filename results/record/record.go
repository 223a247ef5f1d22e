// Package record stores a run: what was tested, on which driver, and every
// outcome. All reports derive from it.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"conform/results"
)

const (
	// FileName is the record's name within an output folder.
	FileName = "record.jsonl"
	// Format is the version of the record that this package writes.
	Format = 1
)

// Run is a whole record.
type Run struct {
	Header
	// Outcomes has one entry for each selected case, sorted by name. A case
	// without a result has the status Missing.
	Outcomes []results.Outcome
	// Elapsed is the wall time in seconds, summed over resumptions and shards.
	Elapsed float64
}

// Header describes a run.
type Header struct {
	// Version is that of the conform that made the run.
	Version  string    `json:"version"`
	Started  time.Time `json:"started"`
	Device   Device    `json:"device"`
	Settings Settings  `json:"settings"`
	// Selection stands for the cases of all shards together.
	Selection Selection `json:"selection"`
	Shard     Shard     `json:"shard,omitzero"`
	// Expected is what the gate was told to tolerate.
	Expected Expectations `json:"expected,omitzero"`
}

// Device describes the device and its driver.
type Device struct {
	Name     string `json:"name"`
	Platform string `json:"platform"`
	Driver   string `json:"driver"`
	// Facts are the same wherever this driver runs on this kind of device.
	Facts      map[string]string `json:"facts,omitempty"`
	Extensions []string          `json:"extensions,omitempty"`
	Features   []string          `json:"features,omitempty"`
	// Capacity holds figures that may differ between machines and between
	// scheduler allocations, such as memory and compute units.
	Capacity map[string]string `json:"capacity,omitempty"`
	// Selector is a value of --device that finds the device again, given the
	// loader variables in Environment.
	Selector    string            `json:"selector,omitempty"`
	Environment map[string]string `json:"environment,omitempty"`
}

// LoaderVariables decide which drivers and layers the ICD loader uses.
var LoaderVariables = []string{"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_LAYERS"}

// Settings are the options that can change an outcome.
type Settings struct {
	Tier         string   `json:"tier"`
	Seed         uint64   `json:"seed"`
	BuildOptions string   `json:"build_options,omitempty"`
	Timeout      string   `json:"timeout,omitempty"`
	Patterns     []string `json:"patterns,omitempty"`
	// Skips holds the regular expressions of the skips files.
	Skips []string `json:"skips,omitempty"`
}

// Expectations are the contents of the baseline and flakes files.
type Expectations struct {
	Baseline map[string]results.Status `json:"baseline,omitempty"`
	Flakes   []string                  `json:"flakes,omitempty"`
	// Unknown lists, as "file:line: name", the entries that name no case.
	Unknown []string `json:"unknown,omitempty"`
}

// Shard is part Index of Count, from 1. The zero value is a whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string {
	if s == (Shard{}) {
		return "none"
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Selection identifies a set of case names.
type Selection struct {
	Count int `json:"count"`
	// Digest is the SHA-256 of the sorted names, each followed by a line feed.
	Digest string `json:"sha256"`
}

// Select identifies a set of names, given in any order.
func Select(names []string) Selection {
	sum := sha256.New()
	var line []byte
	for _, name := range slices.Sorted(slices.Values(names)) {
		line = append(append(line[:0], name...), '\n')
		sum.Write(line)
	}
	return Selection{Count: len(names), Digest: hex.EncodeToString(sum.Sum(nil))}
}

func (s Selection) String() string { return fmt.Sprintf("%d cases (%.12s)", s.Count, s.Digest) }

// Names lists the selected cases.
func (r *Run) Names() []string {
	names := make([]string, len(r.Outcomes))
	for i := range r.Outcomes {
		names[i] = r.Outcomes[i].Name
	}
	return names
}

// Find returns the outcome of a case, or nil if the run did not select it.
func (r *Run) Find(name string) *results.Outcome {
	i, found := slices.BinarySearchFunc(r.Outcomes, name, func(o results.Outcome, name string) int {
		return strings.Compare(o.Name, name)
	})
	if !found {
		return nil
	}
	return &r.Outcomes[i]
}

func (r *Run) sort() {
	slices.SortFunc(r.Outcomes, func(a, b results.Outcome) int { return strings.Compare(a.Name, b.Name) })
}

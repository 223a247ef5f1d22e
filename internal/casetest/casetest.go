// Package casetest makes a suite's cases for its tests, without a device.
package casetest

import (
	"testing"

	"conform/backend"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/typeinfo"
)

// Made is a case made ready for a device, with the first block of its data unless it is skipped.
type Made struct {
	Name string
	*check.Check
	check.Block
}

// Of makes a case.
func Of(c check.Case, device backend.Facts) Made {
	m := Made{Name: c.Name, Check: c.Make(&check.Env{Device: &device, Seed: 1})}
	if m.Skip == "" {
		m.Data.Parts()[0].Fill(0, &m.Block)
	}
	return m
}

// Suite finds the cases of one suite.
type Suite struct{ *catalog.Catalog }

// In returns the finder for a suite.
func In(suite check.Suite) Suite { return Suite{catalog.New([]check.Suite{suite})} }

// One makes the case that has a name.
func (s Suite) One(tb testing.TB, device backend.Facts, name string) Made {
	tb.Helper()
	c, err := s.Find(name)
	if err != nil {
		tb.Fatal(err)
	}
	return Of(c, device)
}

// All makes the cases of the quick tier that match any of the patterns.
func (s Suite) All(tb testing.TB, device backend.Facts, patterns ...string) (made []Made) {
	tb.Helper()
	cases, err := s.Select(patterns, check.Quick)
	if err != nil {
		tb.Fatal(err)
	}
	for _, c := range cases {
		made = append(made, Of(c, device))
	}
	return made
}

// Bits returns the lanes of a column.
func Bits(c typeinfo.Column) []uint64 {
	lanes := make([]uint64, c.Len())
	for i := range lanes {
		lanes[i] = c.At(i)
	}
	return lanes
}

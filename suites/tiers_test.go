package suites_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"conform/class"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/suites"
	"conform/suites/conversions"
	integerops "conform/suites/integer_ops"
	"conform/typeinfo"
)

// swept returns how many lanes the sweeps of some data have.
func swept(data *check.Data) (lanes int) {
	for _, part := range data.Parts() {
		if part.Sweep != nil {
			lanes += part.Blocks * inputs.BlockLanes
		}
	}
	return lanes
}

func TestTiersHaveTheirAmounts(t *testing.T) {
	all := catalog.New(suites.All())
	for _, c := range []struct {
		tier     check.Tier
		patterns string
		least    int
	}{
		{check.Quick, "integer_ops/add_sat/*char*/buffer integer_ops/clz/*short*/buffer conversions/convert_*/half/buffer", 1 << 16},
		// These are the CTS's amounts.
		{check.Full, "integer_ops/*/*/buffer", 1 << 21},
		{check.Full, "conversions/convert_*/*int4/buffer conversions/convert_*/*long/buffer conversions/convert_*/float3/buffer conversions/convert_*/double16/buffer", 1 << 25},
		{check.Exhaustive, "integer_ops/*_assign/*short8/buffer integer_ops/hadd/*short*/buffer integer_ops/abs/*int*/buffer conversions/convert_*_sat/float/buffer", 1 << 32},
		{check.Exhaustive, "integer_ops/mad_sat/long*/buffer conversions/convert_float/double*/buffer", 1 << 30},
	} {
		cases, err := all.Select(strings.Fields(c.patterns), c.tier)
		if err != nil {
			t.Fatal(err)
		}
		for _, each := range cases {
			if lanes := swept(each.Make(&check.Env{Device: richDevice(), Tier: c.tier}).Data); lanes < c.least {
				t.Errorf("%s has %d lanes in the %s tier, want %d", each.Name, lanes, c.tier, c.least)
			}
		}
	}
}

// Replacing undefined inputs must leave the expected output right, and each scalar the same for its whole vector.
func TestRepairedInputs(t *testing.T) {
	env, seen := &check.Env{Device: richDevice(), Tier: check.Full}, map[string]bool{}
	for _, o := range slices.Concat(integerops.Ops(), conversions.Ops()) {
		c := op.Cases("", []op.Op{o}, 0)[0]
		if seen[c.Group] {
			continue
		}
		seen[c.Group] = true
		data := c.Make(env).Data
		for _, part := range data.Parts() {
			var b check.Block
			if part.Fill(part.Blocks-1, &b); !b.Repaired {
				continue
			}
			again := check.Block{In: b.In}
			if data.Evaluate(&again); !bytes.Equal(again.Want.Bytes, b.Want.Bytes) || !slices.Equal(again.Classes, b.Classes) {
				t.Errorf("%s: the expected output is not that of the repaired inputs", c.Name)
			}
			if !o.SendUnspecified && class.CountCompared(b.Classes) < len(b.Classes) {
				t.Errorf("%s: lanes are wasted", c.Name)
			}
			if part.Sweep != nil && !keepsDefinedLanes(data, part, &b) {
				t.Errorf("%s: inputs were replaced that have a result", c.Name)
			}
			for k, in := range b.In {
				if strings.Contains(o.Scalars, check.OperandName(k)) && !constantInPeriods(in) {
					t.Errorf("%s: operand %d changes within a vector", c.Name, k)
				}
			}
		}
	}
}

// keepsDefinedLanes reports whether the last block of a sweep differs from the sweep only where it must.
func keepsDefinedLanes(data *check.Data, part check.Part, b *check.Block) bool {
	generated := check.Block{In: make([]typeinfo.Column, len(b.In))}
	part.Sweep.Fill(part.Blocks-1, generated.In)
	data.Evaluate(&generated)
	for k, in := range b.In {
		for lane := range in.Differences(generated.In[k]) {
			if generated.Classes[lane].Compared() {
				return false
			}
		}
	}
	return true
}

func constantInPeriods(c typeinfo.Column) bool {
	size := c.Type.Size()
	for period := range slices.Chunk(c.Bytes, inputs.Period*size) {
		if !bytes.Equal(period[size:], period[:len(period)-size]) {
			return false
		}
	}
	return true
}

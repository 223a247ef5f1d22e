package suites_test

import (
	"bytes"
	"slices"
	"testing"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/mtrand"
	"conform/suites/conversions"
	floatops "conform/suites/float_ops"
	integerops "conform/suites/integer_ops"
	"conform/suites/math"
	"conform/suites/relationals"
	"conform/typeinfo"
)

// A worker remembers inputs by their domain's key, so two domains with one key would get whichever came first.
func TestDomainsWithOneKeyAreTheSame(t *testing.T) {
	values := func(d *inputs.Domain) []uint64 {
		all, r := append([]uint64{uint64(d.Type)}, d.Edges()...), mtrand.New(1)
		for range 200 {
			bits, free := d.Draw(r)
			all = append(all, bits, free)
		}
		return all
	}
	byKey, seen := map[string][]uint64{}, map[*inputs.Domain]bool{nil: true}
	for _, element := range typeinfo.All {
		byKey[inputs.Of(element).Key] = values(inputs.Of(element))
	}
	for _, o := range slices.Concat(integerops.Ops(), conversions.Ops(), floatops.Ops(), math.Ops(), relationals.Ops()) {
		for k, d := range o.Domains {
			if seen[d] {
				continue
			}
			if seen[d] = true; byKey[d.Key] == nil {
				byKey[d.Key] = values(d)
			} else if !slices.Equal(byKey[d.Key], values(d)) {
				t.Errorf("%s: another domain has the key %q", o.Name, d.Key)
			}
			if d.Type != o.Ref.In[k] {
				t.Errorf("%s: an operand of type %s has the domain %q", o.Name, o.Ref.In[k], d.Key)
			}
		}
	}
}

// Cached digests are shared by devices that have the same profile, and the
// same floating-point configuration for the types in the data.
func TestSweepsDependOnNothingElseOfTheDevice(t *testing.T) {
	seen := map[string]bool{"": true}
	for _, cases := range registered() {
		for _, c := range cases {
			if seen[c.Group] {
				continue
			}
			seen[c.Group] = true
			rich := richDevice()
			made := c.Make(&check.Env{Device: rich})
			if made.Skip != "" || made.Data.Evaluate == nil {
				continue
			}
			poor := &backend.Facts{Version: 120, Languages: []backend.Version{120}, Kind: backend.GPU, AddressBits: 32}
			var ours, theirs check.Block
			for _, element := range append([]typeinfo.Type{made.Data.Out}, made.Data.In...) {
				if element.IsFloat() {
					*[]*backend.FPConfig{&poor.HalfFP, &poor.FloatFP, &poor.DoubleFP}[element-typeinfo.Half] = rich.FP(element)
				}
			}
			for k, element := range made.Data.In {
				edges := slices.Repeat(inputs.Of(element).Edges(), 4)[7*k:]
				ours.In = append(ours.In, typeinfo.ColumnOf(element, edges[:3*inputs.Period]))
			}
			theirs.In = ours.In
			made.Data.Evaluate(&ours)
			if other := c.Make(&check.Env{Device: poor}); other.Skip == "" && other.Data.Key == made.Data.Key {
				if other.Data.Evaluate(&theirs); !bytes.Equal(ours.Want.Bytes, theirs.Want.Bytes) || !slices.Equal(ours.Classes, theirs.Classes) {
					t.Errorf("%s expects something else of another device, under the same key", c.Name)
				}
			}
		}
	}
}

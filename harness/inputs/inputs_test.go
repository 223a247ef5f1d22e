package inputs_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"conform/harness/inputs"
	"conform/typeinfo"
)

// operandsOf reads a list such as "int uint!", in which "!" marks a scalar.
func operandsOf(list string) (operands []inputs.Operand) {
	for word := range strings.FieldsSeq(list) {
		name, scalar := strings.CutSuffix(word, "!")
		i := slices.IndexFunc(typeinfo.All, func(t typeinfo.Type) bool { return t.String() == name })
		operands = append(operands, inputs.Operand{Domain: inputs.Of(typeinfo.All[i]), Scalar: scalar})
	}
	return operands
}

func tupleAt(columns []typeinfo.Column, lane int) (t inputs.Tuple) {
	for k, c := range columns {
		t[k] = c.At(lane)
	}
	return t
}

func block(s *inputs.Sweep, n int) []typeinfo.Column {
	columns := make([]typeinfo.Column, len(s.Patterns))
	s.Fill(n, columns)
	return columns
}

// checkShape checks that columns are whole periods, within which scalars stay the same.
func checkShape(t *testing.T, operands []inputs.Operand, columns []typeinfo.Column) {
	t.Helper()
	for k, c := range columns {
		if c.Type != operands[k].Type || c.Len() != columns[0].Len() || c.Len()%inputs.Period != 0 {
			t.Fatalf("operand %d is %d lanes of %s", k, c.Len(), c.Type)
		}
		for i := 0; operands[k].Scalar && i < c.Len(); i++ {
			if c.At(i) != c.At(i-i%inputs.Period) {
				t.Fatalf("the scalar operand %d changes at lane %d", k, i)
			}
		}
	}
}

func TestCrossPutsEachTupleInEveryLanePosition(t *testing.T) {
	for _, list := range []string{"char", "double", "int int", "ulong uint!", "short! short", "half float", "long long long", "int int! int!", "int int uint! uint!"} {
		t.Run(list, func(t *testing.T) {
			operands := operandsOf(list)
			columns := inputs.Cross(operands)
			checkShape(t, operands, columns)
			// The positions in vectors of 16 include those of 2, 4 and 8.
			positions := map[inputs.Tuple]int{}
			for i := range columns[0].Len() {
				positions[tupleAt(columns, i)] |= 1<<(i%16) | 1<<(16+i%3)
			}
			seen := map[[2]uint64]bool{}
			for tuple, bits := range positions {
				if bits != 1<<19-1 {
					t.Fatalf("%#x stands only in the positions %#b", tuple, bits)
				}
				for k, v := range tuple {
					seen[[2]uint64{uint64(k), v}] = true
				}
			}
			// The first eight edges of an integer hold 0, ±1, ±2 and both limits.
			combinations := 1
			for k, o := range operands {
				combinations *= 8
				if i := slices.IndexFunc(o.Edges(), func(v uint64) bool { return !seen[[2]uint64{uint64(k), v}] }); i >= 0 {
					t.Errorf("operand %d never has its edge %#x", k, o.Edges()[i])
				}
			}
			for n := range combinations {
				var tuple inputs.Tuple
				for k, o := range operands {
					tuple[k] = o.Edges()[n>>(3*k)&7]
				}
				if positions[tuple] == 0 {
					t.Fatalf("%#x is missing", tuple)
				}
			}
		})
	}
}

func TestEdges(t *testing.T) {
	for _, element := range typeinfo.All {
		edges, sign := inputs.Of(element).Edges(), element.SignBit()
		first, later := []uint64{0, 1, 2, element.Mask(), element.Mask() - 1, sign, sign - 1}, []uint64{}
		for k := range element.Bits() {
			later = append(later, 1<<k, 1<<k-1, -uint64(1<<k)&element.Mask())
		}
		if element.IsFloat() {
			normal := uint64(1) << element.FractionBits()
			first = []uint64{0, sign, element.One(), element.Inf(), element.Inf() | sign, element.NaN()}
			later = inputs.BothSigns(element, []uint64{1, normal - 1, normal, element.Max(), element.Inf() + 1})
		}
		for i, v := range append(first, later...) {
			if at := slices.Index(edges, v); at < 0 || i < len(first) && at >= 8 {
				t.Errorf("%s has %#x as its edge number %d", element, v, at)
			}
		}
	}
}

func TestEnumerationIsComplete(t *testing.T) {
	for _, list := range []string{"char", "half", "char uchar", "char char!", "uchar! char", "short char", "char char char", "char char! char!", "char! char! char"} {
		t.Run(list, func(t *testing.T) {
			operands := operandsOf(list)
			sweep, seen := inputs.Enumerate(operands), make([]bool, 1<<inputs.Bits(operands))
			checkShape(t, operands, block(sweep, sweep.Blocks-1))
			for n := range sweep.Blocks {
				columns := block(sweep, n)
				for i := range inputs.BlockLanes {
					var joined uint64
					for _, c := range columns {
						joined = joined<<c.Type.Bits() | c.At(i)
					}
					seen[joined] = true
				}
			}
			if i := slices.Index(seen, false); i >= 0 {
				t.Errorf("the combination %#x is missing", i)
			}
		})
	}
}

// All 2^32 would take too long, so this finds the block of each corner and of random combinations.
func TestEnumerationOf32Bits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, list := range []string{"float", "short ushort", "short short!", "ushort! short"} {
		operands := operandsOf(list)
		sweep, inFirst := inputs.Enumerate(operands), map[inputs.Tuple]int{}
		first := block(sweep, 0)
		checkShape(t, operands, first)
		for i := range inputs.BlockLanes {
			inFirst[tupleAt(first, i)] = i
		}
		for trial := range 40 {
			var wanted inputs.Tuple
			for k, o := range operands {
				if wanted[k] = r.Uint64() & o.Type.Mask(); trial < 4 {
					wanted[k] = uint64(trial>>k&1) * o.Type.Mask()
				}
			}
			found := false
			for n := 0; n < sweep.Blocks && !found; n++ {
				var shifted inputs.Tuple
				for k, o := range operands {
					shifted[k] = (wanted[k] - sweep.Keys[k][n]) & o.Type.Mask()
				}
				if lane, ok := inFirst[shifted]; ok {
					found = tupleAt(block(sweep, n), lane) == wanted
				}
			}
			if !found {
				t.Errorf("%s: no block holds %#x", list, wanted)
			}
		}
	}
}

func TestPatternAddsWithinEachLane(t *testing.T) {
	for _, element := range typeinfo.All {
		sweep := inputs.Random(operandsOf(element.String()), 1, 3)
		got, p, key := block(sweep, 2)[0], sweep.Patterns[0], sweep.Keys[0][2]
		for i := range got.Len() {
			if want := p.Base.At(i)&^p.Free.At(i) | (p.Base.At(i)+key)&p.Free.At(i); got.At(i) != want {
				t.Fatalf("%s, lane %d: got %#x, want %#x", element, i, got.At(i), want)
			}
		}
	}
}

func TestRandomDependsOnTheSeedAlone(t *testing.T) {
	operands := operandsOf("long long long!")
	same := func(a, b []typeinfo.Column) bool {
		return slices.EqualFunc(a, b, func(a, b typeinfo.Column) bool { return bytes.Equal(a.Bytes, b.Bytes) })
	}
	want := block(inputs.Random(operands, 7, 3), 2)
	checkShape(t, operands, want)
	// Enough others to push it out of any memory of recent ones.
	for seed := range uint64(60) {
		inputs.Random(operandsOf("char!"), seed, 1)
	}
	if !same(want, block(inputs.Random(operands, 7, 50), 2)) {
		t.Error("a longer sweep, made later, starts differently")
	}
	if same(want, block(inputs.Random(operands, 8, 3), 2)) || same(want[:1], want[1:2]) {
		t.Error("two seeds, or two operands, have the same values")
	}
}

// Blocks are derived from one pattern, which must not make them repeat each other.
func TestRandomBlocksAreMostlyNewValues(t *testing.T) {
	const blocks = 8
	for _, list := range []string{"float", "ulong", "short short", "int int int"} {
		sweep, distinct := inputs.Random(operandsOf(list), 1, blocks), map[inputs.Tuple]bool{}
		for n := range blocks {
			columns := block(sweep, n)
			for i := range inputs.BlockLanes {
				distinct[tupleAt(columns, i)] = true
			}
		}
		if share := float64(len(distinct)) / (blocks * inputs.BlockLanes); share < 0.7 {
			t.Errorf("%s: only %.0f%% of the lanes are distinct", list, 100*share)
		}
	}
}

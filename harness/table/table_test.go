package table_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/backend/mock"
	"conform/class"
	"conform/harness/check"
	"conform/harness/table"
	"conform/internal/casetest"
	"conform/internal/testenv"
	"conform/kernels"
	"conform/mtrand"
	"conform/typeinfo"
)

func made(c table.Case, device backend.Facts) casetest.Made {
	return casetest.Of(table.Cases([]table.Case{c})[0], device)
}

func TestRecordsAreAlignedAndLabelled(t *testing.T) {
	c := made(table.Case{Out: typeinfo.UShort, Items: 2, Write: func(t *table.Table) {
		small := t.Given(typeinfo.Char, 1, func(item, _ int) uint64 { return uint64(0xf0 + item) })
		three := t.Given(typeinfo.UShort, 3, func(item, lane int) uint64 { return uint64(0x10*item + lane + 1) })
		t.Put(small, three, table.Literal(typeinfo.UInt, 0xaabbccdd))
	}}, mock.Device())

	const d, u, gap = class.Defined, class.Unspecified, class.Untouched
	if want := slices.Repeat([]class.Class{d, gap, gap, gap, d, d, d, u, d, d, gap, gap}, 2); !slices.Equal(c.Classes, want) {
		t.Fatalf("the classes are %v, want %v", c.Classes, want)
	}
	for lane, want := range map[int]uint64{0: 0xfff0, 4: 1, 6: 3, 8: 0xccdd, 9: 0xaabb, 12: 0xfff1, 17: 0x12} {
		if got := c.Want.At(lane); got != want {
			t.Errorf("lane %d is %#x, want %#x", lane, got, want)
		}
	}
	if got := casetest.Bits(c.In[1]); !slices.Equal(got[4:7], []uint64{0x11, 0x12, 0x13}) {
		t.Errorf("the second input is %x", got)
	}
	for _, code := range []string{"src1 = in1 + i * 4;", "dst = out + i * 12;", "(*(global ushort3 *)(dst + 4)) = v1;", "(*(global uint *)(dst + 8)) = "} {
		if !strings.Contains(c.Body, code) {
			t.Errorf("the code lacks %q:\n%s", code, c.Body)
		}
	}
	for lane, want := range map[int]string{
		17: "lane 1 of v1 in work-item 1, v1 = (0x11, 0x12, 0x13)",
		10: "the gap after 2864434397U in work-item 0",
	} {
		if got := c.Label(lane); got != want {
			t.Errorf("lane %d is called %q, want %q", lane, got, want)
		}
	}
}

func TestInputsDifferInEveryLaneAndAreOrdinary(t *testing.T) {
	for _, element := range typeinfo.All {
		c := made(table.Case{Out: element, Write: func(t *table.Table) {
			for range 16 {
				t.Put(t.Input(element, 16))
			}
		}}, mock.Device())
		lanes := casetest.Bits(c.Want)
		if slices.Equal(lanes[:16], lanes[256:][:16]) {
			t.Errorf("two work-items have the same %s inputs", element)
		}
		for record := range slices.Chunk(lanes, 256) {
			special := func(bits uint64) bool { return element.IsNaN(bits) || element.IsInf(bits) || element.IsSubnormal(bits) }
			if slices.Sort(record); slices.ContainsFunc(record, special) || len(slices.Compact(record)) != 256 {
				t.Fatalf("a work-item has repeated or special %s inputs", element)
			}
		}
	}
}

func TestCasesBeyondADeviceAreSkipped(t *testing.T) {
	small := mock.Device()
	small.LocalMemory, small.ConstantMemory, small.MaxParameterSize = 1024, 1024, 256
	for reason, c := range map[string]table.Case{
		"local memory": {Kernel: table.Joint, Write: func(t *table.Table) {
			t.Local("long $v[129]", 8*129)
			t.Put(t.Input(typeinfo.Long, 1))
		}},
		"constant memory": {Kernel: table.Joint, Constant: true, Write: func(t *table.Table) { t.Put(t.Input(typeinfo.Long, 4)) }},
		"kernel arguments": {Kernel: table.Own, Write: func(t *table.Table) {
			t.Put(t.Argument(typeinfo.Long, 16), t.Argument(typeinfo.Long, 16))
		}},
	} {
		c.Out = typeinfo.Long
		if onSmall, onLarge := made(c, small).Skip, made(c, mock.Device()).Skip; !strings.Contains(onSmall, reason) || onLarge != "" {
			t.Errorf("%s: a small device gives %q and a large one %q", reason, onSmall, onLarge)
		}
	}
}

func TestJointCasesShareKernelsWithinLocalMemory(t *testing.T) {
	device := mock.Device()
	joint := func(constant bool, items, localBytes int) *check.Check {
		return made(table.Case{Out: typeinfo.Int, Items: items, Kernel: table.Joint, Constant: constant, Write: func(t *table.Table) {
			t.Local(fmt.Sprintf("char $v[%d]", localBytes), localBytes)
			t.Put(t.Input(typeinfo.Int, 1))
		}}, device).Check
	}
	fifth := int(device.LocalMemory / 5)
	program := kernels.Render([]*check.Check{
		joint(false, 3, fifth), joint(true, 3, 1), joint(false, 5, 1), joint(false, 3, fifth), joint(false, 3, fifth), joint(true, 3, 1),
	}, &device, "")
	var places []string
	for _, e := range program.Entries {
		places = append(places, fmt.Sprint(e.Kernel, ":", e.Branch))
	}
	if want := []string{"shared0:0", "shared1:0", "shared2:0", "shared0:1", "shared3:0", "shared1:1"}; !slices.Equal(places, want) {
		t.Errorf("the cases are at %v, want %v", places, want)
	}
	// Local variables must be in a kernel's outermost block.
	if head, _, _ := strings.Cut(program.Source, "switch"); !strings.Contains(head, "local char c0_v[") || !strings.Contains(head, "local char c3_v[") {
		t.Errorf("the first kernel starts:\n%s", head)
	}
	if r, _ := program.Entries[2].Launch(5, 256, nil, nil, 0); !slices.Equal(r.Global, []int{5, 1}) {
		t.Errorf("five work-items run as %v", r)
	}
}

func TestNoOptTwinsAreInTheFullTier(t *testing.T) {
	cases := table.WithNoOpt([]check.Case{{Name: "a", Options: "-DX"}, {Name: "b", Tier: check.Full}})
	if twin := cases[len(cases)-1]; len(cases) != 3 || twin.Name != "a-noopt" || twin.Tier != check.Full || twin.Options != "-DX -cl-opt-disable" {
		t.Errorf("got %+v", cases)
	}
}

// TestLayoutAgreesWithACCompiler stands in for each vector with a struct of its size and alignment.
func TestLayoutAgreesWithACCompiler(t *testing.T) {
	cc, r := testenv.Program(t, "cc"), mtrand.Stream(1, t.Name())
	var source strings.Builder
	for element, bytes := range map[string]int{"uchar": 1, "ushort": 2, "uint": 4, "ulong": 8} {
		for suffix, slots := range map[string]int{"": 1, "2": 2, "3": 4, "4": 4, "8": 8, "16": 16} {
			fmt.Fprintf(&source, "typedef struct { _Alignas(%[1]d) char b[%[1]d]; } %[2]s%[3]s;\n", bytes*slots, element, suffix)
		}
	}
	for n := range 300 {
		s := table.Struct{Packed: n%3 == 0}
		for k := range 1 + r.IntN(5) {
			element := typeinfo.All[r.IntN(len(typeinfo.All))].Unsigned()
			s.Members = append(s.Members, table.Member{Name: fmt.Sprint("m", k), Type: element, Width: typeinfo.Widths[r.IntN(6)], Count: r.IntN(4)})
		}
		_, size := s.Layout()
		fmt.Fprintf(&source, "typedef %s S%d; _Static_assert(sizeof(S%[2]d) == %d, \"size\");\n", s, n, size)
		for _, f := range s.Fields() {
			fmt.Fprintf(&source, "_Static_assert(__builtin_offsetof(S%d, %s) == %d, \"offset\");\n", n, f.Path[1:], f.Offset)
		}
	}
	compile := exec.CommandContext(t.Context(), cc, "-fsyntax-only", "-xc", "-")
	compile.Stdin = strings.NewReader(source.String())
	if out, err := compile.CombinedOutput(); err != nil {
		t.Errorf("%v:\n%.2000s", err, out)
	}
}

func TestFactsAreStoredWhereTheyAreExpected(t *testing.T) {
	c := made(table.Case{Out: typeinfo.UInt, Items: 1, Write: func(t *table.Table) {
		var facts []table.Fact
		for n := range uint64(6) {
			facts = append(facts, table.Fact{Value: table.Constant("fact", typeinfo.UInt, 10+n), Code: fmt.Sprint(10 + n)})
		}
		t.Put(table.Constant("9", typeinfo.UInt, 9))
		t.PutFacts(facts)
	}}, mock.Device()).Check
	var b check.Block
	c.Data.Parts()[0].Fill(0, &b)
	if got, want := typeinfo.Lanes[uint32](b.Want)[4:], []uint32{10, 11, 12, 13, 14, 15, 14, 15}; !slices.Equal(got, want) {
		t.Errorf("%v is expected, want %v", got, want)
	}
	for _, store := range []string{
		"*(global uint4 *)(dst + 4) = (uint4)((uint)(10), (uint)(11), (uint)(12), (uint)(13));",
		"*(global uint4 *)(dst + 8) = (uint4)((uint)(14), (uint)(15), (uint)(14), (uint)(15));",
	} {
		if !strings.Contains(c.Body, store) {
			t.Errorf("%s is not in\n%s", store, c.Body)
		}
	}
}

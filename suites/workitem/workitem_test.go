package workitem

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/backend/mock"
	"conform/class"
	"conform/harness/judge"
	"conform/internal/casetest"
	"conform/typeinfo"
)

var suite = casetest.In(Suite)

type triple = [3]int

// state is what a driver keeps for one work-item.
type state struct {
	dimensions                                               int
	global, offset, enqueued, groups, size, group, local, id triple
	globalLinear, localLinear                                int
}

func each(n triple) iter.Seq[triple] {
	return func(yield func(triple) bool) {
		for z := range n[2] {
			for y := range n[1] {
				for x := range n[0] {
					if !yield(triple{x, y, z}) {
						return
					}
				}
			}
		}
	}
}

// enumerate goes through a range as a driver does: group by group, counting
// up, where the suite divides a work-item's index down.
func enumerate(r backend.Range, local []int) (states []state) {
	s := state{dimensions: len(r.Global), global: triple{1, 1, 1}, enqueued: triple{1, 1, 1}}
	copy(s.global[:], r.Global)
	copy(s.enqueued[:], local)
	copy(s.offset[:], r.Offset)
	var sizes [3][]int
	for d := range 3 {
		for group := range slices.Chunk(make([]struct{}, s.global[d]), s.enqueued[d]) {
			sizes[d] = append(sizes[d], len(group))
		}
		s.groups[d] = len(sizes[d])
	}
	for s.group = range each(s.groups) {
		s.size, s.localLinear = triple{sizes[0][s.group[0]], sizes[1][s.group[1]], sizes[2][s.group[2]]}, 0
		for s.local = range each(s.size) {
			s.globalLinear = 0
			for d := 2; d >= 0; d-- {
				s.id[d] = s.group[d]*s.enqueued[d] + s.local[d] + s.offset[d]
				s.globalLinear = s.globalLinear*s.global[d] + s.id[d] - s.offset[d]
			}
			states = append(states, s)
			s.localLinear++
		}
	}
	return states
}

func (s *state) call(function string, d uint64) uint64 {
	pick := func(values triple, beyond int) uint64 {
		if d >= uint64(s.dimensions) {
			return uint64(beyond)
		}
		return uint64(values[d])
	}
	switch function {
	case "get_work_dim":
		return uint64(s.dimensions)
	case "get_global_linear_id":
		return uint64(s.globalLinear)
	case "get_local_linear_id":
		return uint64(s.localLinear)
	case "get_global_size":
		return pick(s.global, 1)
	case "get_local_size":
		return pick(s.size, 1)
	case "get_enqueued_local_size":
		return pick(s.enqueued, 1)
	case "get_num_groups":
		return pick(s.groups, 1)
	case "get_global_id":
		return pick(s.id, 0)
	case "get_global_offset":
		return pick(s.offset, 0)
	case "get_local_id":
		return pick(s.local, 0)
	case "get_group_id":
		return pick(s.group, 0)
	}
	panic("no function " + function)
}

// output returns what a case's kernel writes if the driver answers with call.
func output(c casetest.Made, local []int, call func(*state, string, uint64) uint64) typeinfo.Column {
	segments, states := strings.Split(c.Name, "/"), enumerate(c.Kernel.Range, local)
	function, form, size := segments[1], segments[3], "get_local_size"
	if strings.Contains(c.Body, "dst[0] = get_enqueued_local_size(0)") {
		size = "get_enqueued_local_size"
	}
	in, out := casetest.Bits(c.In[0]), typeinfo.NewColumn(c.Want.Type, c.Want.Len())
	calls := len(in)/len(states) - 1
	for _, s := range states {
		src, dst := in[s.globalLinear*(1+calls):][:1+calls], s.globalLinear*(3+calls)
		token, dimensions := src[0], src[1:]
		switch form {
		case "literal", "branch":
			dimensions = []uint64{0, 1, 2}
		case "literal-beyond":
			dimensions = []uint64{3, 4, 5, 7, 0x100, 0x10001, 0x7fffffff, 0x80000000, 0xffffffff}
		}
		for d := range 3 {
			out.Set(dst+d, call(&s, size, uint64(d)))
		}
		for k, d := range dimensions {
			result := call(&s, function, d)
			if form == "branch" && result < 2 {
				result += token
			} else if form == "branch" {
				result = token ^ result&0xffffffff ^ [4]uint64{0, 0x80, 0x180, 0x380}[result%4]
			}
			out.Set(dst+3+k, result)
		}
	}
	return out
}

func passes(c casetest.Made, out typeinfo.Column) bool {
	var b judge.Block
	b.Fill(c.Data, c.Data.Parts()[0], 0)
	return b.Judge(out.Bytes).Clean()
}

func TestASoundDriverPasses(t *testing.T) {
	// The two largest ranges differ from the others only in size.
	cases := suite.All(t, mock.Device(), "workitem/get_group_id/*-many-groups/buffer")
	for _, l := range launches {
		if !strings.HasSuffix(l.name, "-many-groups") {
			cases = append(cases, suite.All(t, mock.Device(), "workitem/get_*/"+l.name)...)
		}
	}
	for _, c := range cases {
		local := c.Kernel.Range.Local
		if local == nil {
			// On this device, a driver may also choose a size that does not divide the range.
			local = []int{4, 5, 2}[:len(c.Kernel.Range.Global)]
		}
		if !passes(c, output(c, local, (*state).call)) {
			t.Errorf("%s fails", c.Name)
		}
	}
}

func TestFaultsAreCaught(t *testing.T) {
	uniform := mock.Device()
	uniform.NonUniformGroups = false
	for _, test := range []struct {
		fault, name string
		local       []int
		answer      func(s *state, d, right uint64) uint64
	}{
		{"0 groups in dimension 3", "get_num_groups/3d-offset/buffer-beyond", []int{3, 5, 2}, func(_ *state, d, right uint64) uint64 {
			if d == 3 {
				return 0
			}
			return right
		}},
		{"the index is cut to 8 bits", "get_global_offset/1d-offset/buffer-far", []int{7}, func(s *state, d, _ uint64) uint64 {
			return s.call("get_global_offset", d&0xff)
		}},
		{"ids are cut to 32 bits", "get_global_id/1d-high-offset/literal", []int{7}, func(_ *state, _, right uint64) uint64 { return right & 0xffffffff }},
		{"the chosen size does not divide the range", "get_local_id/1d-chosen-prime/buffer", []int{4}, nil},
		{"the chosen size is above the device's limit", "get_local_id/1d-chosen/buffer", []int{2310}, nil},
		{"ids disagree with the chosen size", "get_local_id/1d-chosen/buffer", []int{6}, func(_ *state, _, right uint64) uint64 { return right % 3 }},
	} {
		c := suite.One(t, uniform, "workitem/"+test.name)
		faulty := func(s *state, function string, d uint64) uint64 {
			if test.answer != nil && strings.HasPrefix(test.name, function+"/") {
				return test.answer(s, d, s.call(function, d))
			}
			return s.call(function, d)
		}
		if passes(c, output(c, test.local, faulty)) {
			t.Errorf("%s passes although %s", c.Name, test.fault)
		}
	}
}

func TestOnlyOneRunOfEachWorkItemPasses(t *testing.T) {
	c := suite.One(t, mock.Device(), "workitem/once/2d-non-uniform/buffer")
	after := func(change func(lanes, in []uint32)) bool {
		out := typeinfo.NewColumn(typeinfo.UInt, c.Want.Len())
		judge.Poison(&c.Block, out.Bytes)
		lanes, in := typeinfo.Lanes[uint32](out), typeinfo.Lanes[uint32](c.In[0])
		for i := range in {
			lanes[i] += in[i]
		}
		change(lanes, in)
		return passes(c, out)
	}
	if !after(func(_, _ []uint32) {}) || c.Classes[len(c.Classes)-1] != class.Untouched {
		t.Fatal("a sound run fails, or nothing marks a work-item outside the range")
	}
	for i := range c.In[0].Len() - 1 {
		if after(func(lanes, in []uint32) { lanes[i] += in[i] }) || after(func(lanes, in []uint32) { lanes[i] -= in[i] }) ||
			after(func(lanes, in []uint32) { lanes[i] += in[i+1] - in[i] }) {
			t.Fatalf("work-item %d may run twice or never, or read its neighbour's input", i)
		}
	}
}

func TestRangesBeyondADeviceAreSkipped(t *testing.T) {
	for name, narrow := range map[string]func(*backend.Facts){
		"1d-non-uniform": func(f *backend.Facts) { f.NonUniformGroups = false },
		"2d-non-uniform": func(f *backend.Facts) { f.Languages = []backend.Version{120} },
		"1d-high-offset": func(f *backend.Facts) { f.AddressBits = 32 },
		"1d-wide-groups": func(f *backend.Facts) { f.MaxGroupSize = 32 },
		"3d":             func(f *backend.Facts) { f.MaxItemSizes = []int{64, 64, 1} },
	} {
		device := mock.Device()
		narrow(&device)
		if suite.One(t, device, "workitem/once/"+name+"/buffer").Skip == "" || suite.One(t, device, "workitem/once/2d/buffer").Skip != "" {
			t.Errorf("%s must be skipped, and 2d must not", name)
		}
	}
}

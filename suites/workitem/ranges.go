package workitem

import (
	"fmt"
	"slices"

	"conform/backend"
)

// launch is a named NDRange.
type launch struct {
	name string
	backend.Range
	// thorough adds the forms whose answers hardly depend on the range.
	thorough bool
}

// launches lists the ranges. Sizes are unequal and mostly prime, so that no
// two dimensions can be confused. Some drivers compile a kernel again for each
// local size, so there are few of those.
var launches = []launch{
	{"1d", backend.Range{Global: []int{7 * 19}, Local: []int{7}}, false},
	{"1d-offset", backend.Range{Global: []int{7 * 19}, Local: []int{7}, Offset: []int{1009}}, true},
	{"1d-high-offset", backend.Range{Global: []int{7 * 19}, Local: []int{7}, Offset: []int{1<<32 - 61}}, false},
	{"1d-one-item", backend.Range{Global: []int{1}, Local: []int{1}}, false},
	{"1d-many-groups", backend.Range{Global: []int{1<<16 + 1}, Local: []int{1}}, false},
	{"1d-wide-groups", backend.Range{Global: []int{64 * 11}, Local: []int{64}, Offset: []int{3}}, false},
	{"1d-chosen", backend.Range{Global: []int{2 * 3 * 5 * 7 * 11}}, false},
	{"1d-chosen-prime", backend.Range{Global: []int{1031}, Offset: []int{17}}, false},
	{"1d-non-uniform", backend.Range{Global: []int{131}, Local: []int{7}, Offset: []int{5}}, false},
	{"1d-non-uniform-short", backend.Range{Global: []int{5}, Local: []int{7}}, false},

	{"2d", backend.Range{Global: []int{5 * 7, 3 * 11}, Local: []int{5, 3}}, false},
	{"2d-offset", backend.Range{Global: []int{5 * 7, 3 * 11}, Local: []int{5, 3}, Offset: []int{101, 13}}, true},
	{"2d-one-group", backend.Range{Global: []int{5, 3}, Local: []int{5, 3}}, false},
	{"2d-many-groups", backend.Range{Global: []int{1, 1<<16 + 1}, Local: []int{1, 1}}, false},
	{"2d-chosen", backend.Range{Global: []int{48, 35}, Offset: []int{0, 29}}, false},
	{"2d-non-uniform", backend.Range{Global: []int{37, 11}, Local: []int{5, 3}, Offset: []int{7, 2}}, false},

	{"3d", backend.Range{Global: []int{3 * 7, 5 * 2, 2 * 11}, Local: []int{3, 5, 2}}, false},
	{"3d-offset", backend.Range{Global: []int{3 * 7, 5 * 2, 2 * 11}, Local: []int{3, 5, 2}, Offset: []int{17, 257, 65537}}, true},
	{"3d-high-offset", backend.Range{Global: []int{3 * 2, 5 * 3, 2 * 5}, Local: []int{3, 5, 2}, Offset: []int{1<<31 - 2, 1<<40 + 3, 1<<32 - 7}}, false},
	{"3d-chosen", backend.Range{Global: []int{12, 10, 14}}, false},
	{"3d-chosen-prime", backend.Range{Global: []int{7, 13, 5}, Offset: []int{3, 1, 2}}, false},
	{"3d-non-uniform", backend.Range{Global: []int{11, 13, 7}, Local: []int{3, 5, 2}, Offset: []int{1, 19, 4}}, false},
}

func product(sizes []int) int {
	n := 1
	for _, size := range sizes {
		n *= size
	}
	return n
}

// at returns an entry of a list for each dimension, or a default past its end.
func at(list []int, d, otherwise int) int {
	if d < len(list) {
		return list[d]
	}
	return otherwise
}

// refusal returns why a device cannot run the range with a local size, or "".
func (l *launch) refusal(device *backend.Facts, local []int) string {
	if product(local) > device.MaxGroupSize {
		return fmt.Sprintf("the device has no work-groups of %d", product(local))
	}
	for d, global := range l.Global {
		switch size := at(local, d, 1); {
		case size < 1 || size > at(device.MaxItemSizes, d, 0):
			return fmt.Sprintf("the device has no work-groups of %d in dimension %d", size, d)
		case global%size != 0 && (!device.NonUniformGroups || device.Language() < 200):
			return "the device lacks non-uniform work-groups"
		case device.AddressBits < 64 && at(l.Offset, d, 0)+global >= 1<<device.AddressBits:
			return "the range does not fit the device's size_t"
		}
	}
	return ""
}

// plausible returns a local size that a driver says it chose if it could have
// chosen it, and else one work-item, which the driver's answers then contradict.
func (l *launch) plausible(device *backend.Facts, local []int) []int {
	// A wild size is ruled out first, since the product of several could wrap.
	if slices.Max(local) > device.MaxGroupSize || l.refusal(device, local) != "" {
		return slices.Repeat([]int{1}, len(l.Global))
	}
	return local
}

// item is one work-item of a range.
type item struct {
	*launch
	// enqueued is the size of a full group, given or chosen.
	enqueued []int
	// index counts work-items, fastest in dimension 0.
	index int
}

// position returns the global id less the offset.
func (w item) position(d int) int {
	if d >= len(w.Global) {
		return 0
	}
	return w.index / product(w.Global[:d]) % w.Global[d]
}

func (w item) workDim(int) int        { return len(w.Global) }
func (w item) globalSize(d int) int   { return at(w.Global, d, 1) }
func (w item) globalOffset(d int) int { return at(w.Offset, d, 0) }
func (w item) globalID(d int) int     { return w.globalOffset(d) + w.position(d) }
func (w item) enqueuedSize(d int) int { return at(w.enqueued, d, 1) }
func (w item) groupID(d int) int      { return w.position(d) / w.enqueuedSize(d) }
func (w item) localID(d int) int      { return w.position(d) % w.enqueuedSize(d) }
func (w item) globalLinearID(int) int { return w.index }

func (w item) numGroups(d int) int {
	return (w.globalSize(d) + w.enqueuedSize(d) - 1) / w.enqueuedSize(d)
}

// localSize is less than the enqueued size in the last group of a non-uniform range.
func (w item) localSize(d int) int {
	return min(w.enqueuedSize(d), w.globalSize(d)-w.groupID(d)*w.enqueuedSize(d))
}

func (w item) localLinearID(int) int {
	return (w.localID(2)*w.localSize(1)+w.localID(1))*w.localSize(0) + w.localID(0)
}

func (w item) String() string {
	ids := make([]int, len(w.Global))
	for d := range ids {
		ids[d] = w.globalID(d)
	}
	return fmt.Sprint("work-item ", ids)
}

func (l *launch) String() string {
	text := fmt.Sprint("global size ", l.Global)
	if l.Local != nil {
		text += fmt.Sprint(", local size ", l.Local)
	}
	if l.Offset != nil {
		text += fmt.Sprint(", offset ", l.Offset)
	}
	return text
}

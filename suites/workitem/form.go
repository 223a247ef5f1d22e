package workitem

import (
	"fmt"
	"strconv"
	"strings"
)

// form is a way of calling a function. Each call fills one lane of a work-item's record "dst".
type form struct {
	name string
	// dimensions lists the arguments to call with.
	dimensions []int
	// fromMemory has each work-item read them from the input, in an order of its own.
	fromMemory bool
	// everyRange is set for the forms that are not kept to the thorough ranges.
	everyRange bool
	// code returns the statements that fill a lane from a call. It may use "token", the work-item's input.
	code func(lane, call string) string
	// want gives the lane from the function's result; nil means the result itself.
	want func(result, token uint64) uint64
	// inHelper moves the calls to a function that is not inlined.
	inHelper bool
}

var (
	within = []int{0, 1, 2}
	beyond = []int{3, 4, 5, 7}
	// far has indices that are in range once cut to 8 or 16 bits, or negative once signed.
	far = []int{1 << 8, 1<<16 + 1, 1<<31 - 1, 1 << 31, 1<<32 - 1}
)

var forms = []*form{
	{name: "literal", dimensions: within, everyRange: true, code: store},
	{name: "buffer", dimensions: within, fromMemory: true, everyRange: true, code: store},
	{name: "branch", dimensions: within, everyRange: true, code: branch, want: branched},
	{name: "call", dimensions: within, fromMemory: true, code: store, inHelper: true},
	{name: "literal-beyond", dimensions: append(beyond, far...), code: store},
	{name: "buffer-beyond", dimensions: beyond, fromMemory: true, code: store},
	// A driver that indexes an array unchecked crashes here, which would hide its answers above.
	{name: "buffer-far", dimensions: far, fromMemory: true, code: store},
}

func (f *form) applies(l *launch, to function) bool {
	// A function without a dimension has nothing to read from memory or to go beyond.
	varies := to.indexed || f.inHelper || !f.fromMemory && f.dimensions[0] == 0
	return varies && (f.everyRange || l.thorough)
}

// statements returns the code that calls a function with each dimension.
func (f *form) statements(to function) string {
	var code strings.Builder
	for k, d := range f.dimensions {
		dimension := strconv.Itoa(d) + "U"
		if f.fromMemory {
			dimension = fmt.Sprintf("src[%d]", 1+k)
		}
		code.WriteString(f.code(fmt.Sprintf("dst[%d]", header+k), to.call(dimension)) + " ")
	}
	return code.String()
}

// dimension returns the argument of a work-item's k'th call.
func (f *form) dimension(w item, k int) int {
	if f.fromMemory {
		k += w.index
	}
	return f.dimensions[k%len(f.dimensions)]
}

func store(lane, call string) string { return lane + " = " + call + ";" }

// branch lets the result decide which way a work-item goes, and how often round a loop.
func branch(lane, call string) string {
	return fmt.Sprintf(`if (%[2]s == 0) %[1]s = token; else if (%[2]s == 1) { %[1]s = 1; %[1]s += token; } `+
		`else { %[1]s = token ^ (uint)%[2]s; for (size_t n = %[2]s & 3; n > 0; n--) %[1]s ^= 64 << n; }`, lane, call)
}

func branched(result, token uint64) uint64 {
	if result < 2 {
		return token + result
	}
	lane := token ^ uint64(uint32(result))
	for n := result & 3; n > 0; n-- {
		lane ^= 64 << n
	}
	return lane
}

package check

import (
	"strings"

	"conform/class"
	"conform/harness/inputs"
	"conform/typeinfo"
)

// Data is a check's inputs and expected output.
type Data struct {
	// Key, if set, is shared by all Data with the same content in one Env,
	// which is then computed and uploaded once.
	Key string
	In  []typeinfo.Type
	Out typeinfo.Type
	// Parts returns the data in the order it runs in. There is at least one part.
	Parts func() []Part
	// Evaluate is set if the expected output is a function of the inputs at
	// the same lanes. It fills in the rest of a block from its In.
	Evaluate func(*Block)
	// Across is the vector width if a lane's result depends on the whole vector.
	Across int
}

// Part is a run of blocks of equal length.
type Part struct {
	Blocks int
	// Fill computes one block, reusing the memory of into. It may be called
	// from several goroutines at once.
	Fill func(block int, into *Block)
	// Sweep, if set, lets a device generate the inputs of every block that is
	// not Repaired. Its blocks hold no Untouched lanes.
	Sweep *inputs.Sweep
	// InPlace promises that Fill writes only to memory that the block had or that it allocates
	// for the block, which may then be overwritten. A part that has a Sweep must keep it.
	InPlace bool
	// Screen says that a case which has failed by the end of this part runs no further.
	Screen bool
}

// Block is the inputs and expectations for one range of work-items.
type Block struct {
	In []typeinfo.Column
	// Want holds a right answer for each output lane, and Classes its
	// standing. No lane is Undefined.
	Want    typeinfo.Column
	Classes []class.Class
	// Tolerance, if set, may allow answers other than Want.
	Tolerance Tolerance

	// Generated tells the Fill of a sweep that In already holds what the Sweep generates for the block.
	Generated bool
	// Repaired says that In differs from what the part's Sweep generates.
	Repaired bool
	// Void says that no lane can be compared; the block is not run.
	Void bool

	// Label, if set, names an output lane in a failure report, in place of the operands.
	Label func(lane int) string
	// Observe, if set, sees the output before it is judged and returns what to
	// expect in place of Want: for results that follow from a driver's choice of
	// work-group size, which the first lanes hold, one for each dimension.
	Observe func(got typeinfo.Column) typeinfo.Column
}

// Tolerance judges lanes that have more than one right answer.
type Tolerance interface {
	// Allows is asked about each compared lane whose bits differ from Want.
	Allows(lane int, got uint64) bool
	// Allowed lists the same answers, for reports and reproducers. It may leave out Want.
	Allowed(lane int) []Span
}

// Span is the bit patterns from Low to High, inclusive, read as unsigned.
type Span struct{ Low, High uint64 }

// NaNs returns every NaN of a floating type.
func NaNs(t typeinfo.Type) []Span {
	return []Span{{t.Inf() + 1, t.SignBit() - 1}, {t.SignBit() | (t.Inf() + 1), t.Mask()}}
}

// Spans is a Tolerance given as a function that lists a lane's other right answers.
type Spans func(lane int) []Span

// Allowed implements Tolerance.
func (s Spans) Allowed(lane int) []Span { return s(lane) }

// Allows implements Tolerance.
func (s Spans) Allows(lane int, got uint64) bool {
	for _, span := range s(lane) {
		if span.Low <= got && got <= span.High {
			return true
		}
	}
	return false
}

// Meter is a Tolerance that also measures error.
type Meter interface {
	Tolerance
	Measure(got typeinfo.Column) Measurement
}

// Measurement is what a [Meter] makes of a whole output.
type Measurement struct {
	// Lane is the compared lane that has the largest finite error, or -1.
	Lane int
	// ULP is that error, and Bound its limit, or negative if there is none.
	ULP, Bound float64
	// Right says that every compared lane is allowed.
	Right bool
}

// Table returns Data that is one fixed block, built when it is first needed.
// The block's Classes may be nil if every lane is Defined.
func Table(in []typeinfo.Type, out typeinfo.Type, build func() Block) *Data {
	fill := func(_ int, into *Block) {
		*into = build()
		if into.Classes == nil {
			into.Classes = make([]class.Class, into.Want.Len())
		}
	}
	return &Data{In: in, Out: out, Parts: func() []Part { return []Part{{Blocks: 1, Fill: fill}} }}
}

// OperandName returns what expressions and reports call the operand at an index.
func OperandName(i int) string { return "abcd"[i : i+1] }

// Operands describes what an output lane of a block was computed from.
func (d *Data) Operands(b *Block, lane int) string {
	if b.Label != nil {
		return b.Label(lane)
	}
	if d.Evaluate == nil {
		return ""
	}
	n := max(1, d.Across)
	operands := make([]string, len(b.In))
	for k, in := range b.In {
		values := make([]string, n)
		for j := range values {
			values[j] = in.Type.Format(in.At(lane - lane%n + j))
		}
		text := strings.Join(values, ", ")
		if n > 1 {
			text = "(" + text + ")"
		}
		operands[k] = OperandName(k) + " = " + text
	}
	return strings.Join(operands, ", ")
}

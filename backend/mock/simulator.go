package mock

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"conform/backend"
	"conform/class"
	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/inputs"
	"conform/harness/judge"
	"conform/typeinfo"
)

// simulator is a driver without faults. It panics where a real one would touch memory that is not its own.
type simulator struct {
	devices []backend.Facts
	marks   registry
}

func (s simulator) List(io.Writer) ([]backend.Facts, error) { return s.devices, nil }

func (s simulator) Open(platform, device int, _ io.Writer) (backend.Device, error) {
	for _, f := range s.devices {
		if f.PlatformIndex == platform && f.DeviceIndex == device {
			return &simulatedDevice{facts: f, marks: s.marks}, nil
		}
	}
	return nil, fmt.Errorf("platform %d has no device %d", platform, device)
}

type simulatedDevice struct {
	facts backend.Facts
	marks registry
	// scratch is reused for every launch.
	scratch check.Block
}

func (d *simulatedDevice) Facts() *backend.Facts { return &d.facts }
func (*simulatedDevice) Finish() error           { return nil }
func (*simulatedDevice) Release()                {}

func (d *simulatedDevice) Build(source, _ string) (backend.Program, error) {
	return simulatedCode{d, d.marks.sites(source)}, nil
}

func (d *simulatedDevice) NewBuffer(size int) (backend.Buffer, error) {
	if size <= 0 || uint64(size) > d.facts.MaxAllocation {
		return nil, fmt.Errorf("invalid buffer size %d", size)
	}
	return &memory{typeinfo.NewColumn(typeinfo.UChar, size).Bytes[:size:size]}, nil
}

type memory struct{ bytes []byte }

func (m *memory) Write(offset int, data []byte) error {
	copy(m.bytes[offset:][:len(data)], data)
	return nil
}

func (m *memory) Read(offset int, data []byte) error {
	copy(data, m.bytes[offset:][:len(data)])
	return nil
}

func (m *memory) Map(size int, access backend.Access, use func([]byte)) error {
	if access == backend.Write {
		// What was there is unspecified, so nothing may rely on it.
		clear(m.bytes[:size])
	}
	use(m.bytes[:size])
	return nil
}

func (m *memory) Release() { m.bytes = nil }

func bytesOf(b backend.Buffer) []byte {
	if m, ok := b.(*memory); ok {
		return m.bytes
	}
	return nil
}

func column(b backend.Buffer, t typeinfo.Type, offset, lanes int) typeinfo.Column {
	return typeinfo.Column{Type: t, Bytes: bytesOf(b)[offset:][:lanes*t.Size()]}
}

// simulatedCode is a program, or one kernel of it.
type simulatedCode struct {
	device *simulatedDevice
	sites  []*site
}

func (c simulatedCode) Kernel(name string) (backend.Kernel, error) {
	return simulatedCode{c.device, inKernel(c.sites, name)}, nil
}

func (simulatedCode) Release()            {}
func (c simulatedCode) MaxGroupSize() int { return c.device.facts.MaxGroupSize }

func (c simulatedCode) Launch(r backend.Range, args []backend.Arg) error {
	switch l := decode(c.sites, r, args); {
	case l.lanes == 0:
	case l.name == Fill:
		fill(l, args)
	case l.name == Digest:
		sum(l, args)
	case l.check.Data.Evaluate != nil && l.check.Kernel == nil:
		b := &c.device.scratch
		b.In = b.In[:0]
		for k, t := range l.check.Data.In {
			b.In = append(b.In, column(l.in[k], t, 0, l.lanes))
		}
		l.check.Data.Evaluate(b)
		store(column(l.out, l.outType, l.offset, l.lanes), b)
	default:
		lookUp(l)
	}
	return nil
}

func store(out typeinfo.Column, b *check.Block) {
	if class.Count(b.Classes, class.Undefined) > 0 {
		panic("an undefined input reached the device")
	}
	if class.Count(b.Classes, class.Untouched) == 0 {
		copy(out.Bytes, b.Want.Bytes)
		return
	}
	for i, c := range b.Classes {
		if c != class.Untouched {
			out.Set(i, b.Want.At(i))
		}
	}
}

// lookUp answers with the blocks of a table whose inputs are the ones on the device.
func lookUp(l *launch) {
	var rest [][]byte
	for _, in := range l.in {
		rest = append(rest, bytesOf(in))
	}
	out := column(l.out, l.outType, l.offset, l.lanes)
	for _, part := range l.check.Data.Parts() {
		for n := 0; n < part.Blocks && out.Len() > 0; n++ {
			var b check.Block
			part.Fill(n, &b)
			if b.Void || !slices.EqualFunc(rest, b.In, func(given []byte, in typeinfo.Column) bool { return bytes.HasPrefix(given, in.Bytes) }) {
				continue
			}
			store(out, &b)
			out = out.Slice(b.Want.Len(), out.Len())
			for k, in := range b.In {
				rest[k] = rest[k][len(in.Bytes):]
			}
		}
	}
}

// fill is the kernel of that name.
func fill(l *launch, args []backend.Arg) {
	words := int(number(args[5]))
	t := typeinfo.Integers[slices.IndexFunc(typeinfo.Integers, func(t typeinfo.Type) bool { return t.Repeat(t.SignBit()) == number(args[4]) })]
	lanes := 8 * words / t.Size()
	pattern := inputs.Pattern{Base: column(args[1].Buffer, t, 0, lanes), Free: column(args[2].Buffer, t, 0, lanes)}
	for n, key := range typeinfo.Lanes[uint64](column(args[3].Buffer, typeinfo.ULong, 0, l.lanes/words)) {
		pattern.Fill(key, column(l.out, t, 8*n*words, lanes))
	}
}

// sum is the kernel "digest".
func sum(l *launch, args []backend.Arg) {
	skip, words := int(number(args[2])), int(number(args[3]))
	sums := column(l.out, typeinfo.ULong, 0, l.lanes)
	for n := range l.lanes {
		offset := 8 * (skip + n*words)
		block := column(args[0].Buffer, typeinfo.ULong, offset, words)
		sums.Set(n, digest.Of(block)+number(args[5]))
		if args[1].Buffer != nil {
			poison := typeinfo.Lanes[uint64](column(args[1].Buffer, typeinfo.ULong, offset, words))
			for i, word := range typeinfo.Lanes[uint64](block) {
				poison[i] = word ^ judge.PoisonBits
			}
		}
	}
}

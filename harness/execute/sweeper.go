package execute

import (
	"errors"
	"fmt"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/inputs"
	"conform/harness/judge"
	"conform/kernels"
	"conform/typeinfo"
)

// sweeper is the fill and digest kernels and their buffers. Nothing that they
// do is taken on trust: once they are caught out, they are not used again.
type sweeper struct {
	device       backend.Device
	fill, digest backend.Kernel
	// distrust says why they are not used.
	distrust string
	nonce    uint64

	base, free, keys, sums growing
	in                     [check.MaxInputs]growing
	// Cases take turns at the two outputs, each poisoning the other's.
	out    [2]growing
	staged staged
}

func newSweeper(device backend.Device) (*sweeper, error) {
	s := &sweeper{device: device}
	program, err := device.Build(fmt.Sprintf("%s#define POISON_BITS %#xUL\n%s", digest.Macros, judge.PoisonBits, kernels.Sweep), "")
	if errors.As(err, new(*backend.BuildError)) {
		s.distrust = "the driver refused the fill and digest kernels"
		return s, nil
	}
	if err == nil {
		s.fill, err = program.Kernel("fill")
	}
	if err == nil {
		s.digest, err = program.Kernel("digest")
	}
	return s, err
}

func (s *sweeper) releaseBuffers() {
	release(s.in[:])
	release(s.out[:])
	s.staged = staged{}
}

// blockBytes is the size of one block of a sweep.
func blockBytes(t typeinfo.Type) int { return inputs.BlockLanes * t.Size() }

// perBlock returns the range that gives each block a work-group.
func (s *sweeper) perBlock(k backend.Kernel, blocks int) backend.Range {
	// A CPU runs a group's work-items one after another, which would stride through memory.
	local := 1
	if s.device.Facts().Kind&backend.CPU == 0 {
		local = min(256, k.MaxGroupSize())
	}
	return backend.Range{Global: []int{blocks * local}, Local: []int{local}}
}

func (s *sweeper) upload(to *growing, data []byte) error {
	if err := to.reserve(s.device, len(data)); err != nil {
		return err
	}
	return to.Write(0, data)
}

// generate fills a buffer with the given blocks of one operand of a sweep.
func (s *sweeper) generate(into backend.Buffer, sweep *inputs.Sweep, operand int, numbers []int) error {
	p := sweep.Patterns[operand]
	t := p.Base.Type
	keys := make([]uint64, len(numbers))
	for i, n := range numbers {
		keys[i] = t.Repeat(sweep.Keys[operand][n])
	}
	if err := errors.Join(s.upload(&s.base, p.Base.Bytes), s.upload(&s.free, p.Free.Bytes), s.upload(&s.keys, typeinfo.View(keys).Bytes)); err != nil {
		return err
	}
	return s.fill.Launch(s.perBlock(s.fill, len(numbers)), []backend.Arg{
		{Buffer: into}, {Buffer: s.base.Buffer}, {Buffer: s.free.Buffer}, {Buffer: s.keys.Buffer},
		kernels.ULong(t.Repeat(t.SignBit())), kernels.Uint(blockBytes(t) / 8),
	})
}

// digests returns the digest of each block of a buffer, from a byte offset on.
// If poison is not nil, it gets a spoiled copy of them at the same offset.
func (s *sweeper) digests(of, poison backend.Buffer, offset int, t typeinfo.Type, blocks int) ([]uint64, error) {
	if err := s.sums.reserve(s.device, 8*blocks); err != nil {
		return nil, err
	}
	s.nonce++
	r := s.perBlock(s.digest, blocks)
	err := s.digest.Launch(r, []backend.Arg{
		{Buffer: of}, {Buffer: poison}, kernels.Uint(offset / 8), kernels.Uint(blockBytes(t) / 8),
		{Buffer: s.sums.Buffer}, kernels.ULong(s.nonce), {Local: 8 * r.Local[0]},
	})
	if err != nil {
		return nil, err
	}
	sums := make([]uint64, blocks)
	err = s.sums.Read(0, typeinfo.View(sums).Bytes)
	for i := range sums {
		sums[i] -= s.nonce
	}
	return sums, err
}

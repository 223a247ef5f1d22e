package execute

import (
	"bytes"
	"slices"

	"conform/backend"
	"conform/harness/judge"
)

// chunk is blocks of one part that lie end to end on the device, and run in one launch.
type chunk struct {
	*Runner
	group  *group
	places []judge.Place
	blocks []*judge.Block
	// starts holds each block's offset in the output, and then its size.
	starts []int
	in     []backend.Buffer
}

// chunkBytes keeps a chunk's inputs and expected output in the processor's cache.
const chunkBytes = 4 << 20

// finding is how one case did on a chunk.
type finding struct {
	verdicts []*judge.Verdict
	fault    string
}

// readBack is the plain way to run: the host uploads the inputs and a
// poisoned output, and judges all that comes back.
func (r *Runner) readBack(g *group, members []*member, part int, numbers []int) error {
	size := blockBytes(g.data.Out)
	for _, t := range g.data.In {
		size += blockBytes(t)
	}
	for numbers := range slices.Chunk(numbers, max(chunkBytes/size, r.supervisor.Threads())) {
		if members = hopeful(members); len(members) == 0 {
			break
		}
		c := &chunk{Runner: r, group: g, starts: []int{0}}
		for i, b := range r.load(g, part, numbers) {
			if !b.Void {
				c.places, c.blocks = append(c.places, judge.Place{Part: part, Block: numbers[i]}), append(c.blocks, b)
				c.starts = append(c.starts, c.size()+len(b.Want.Bytes))
			}
		}
		if len(c.blocks) > 0 {
			if err := c.run(members); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *chunk) size() int { return c.starts[len(c.starts)-1] }

func (c *chunk) run(members []*member) error {
	if members[0].Check.Kernel != nil {
		// The buffers of a kernel of its own are exactly as large as they must be.
		c.releaseBuffers()
		defer c.releaseBuffers()
	}
	c.poison = slices.Grow(c.poison[:0], c.size())[:c.size()]
	for i, b := range c.blocks {
		judge.Poison(&b.Block, c.poison[c.starts[i]:])
	}
	findings, overwritten, err := c.try(members)
	if overwritten && len(members) > 1 {
		// One case may have spoiled the inputs of the others.
		for i := 0; i < len(members) && err == nil; i++ {
			err = c.runAlone(members[i])
		}
		blameOne(members, c.places[0])
	} else if err == nil {
		c.record(members, findings, overwritten)
	}
	return err
}

func (c *chunk) runAlone(m *member) error {
	findings, overwritten, err := c.try([]*member{m})
	if err == nil {
		c.record([]*member{m}, findings, overwritten)
	}
	return err
}

func (r *Runner) releaseBuffers() {
	r.out.release()
	release(r.in[:])
}

func (c *chunk) record(members []*member, findings []finding, overwritten bool) {
	for i, m := range members {
		if overwritten {
			m.tally.Fault(c.places[0], "the kernel changed its input")
		}
		if findings[i].fault != "" {
			m.tally.Fault(c.places[0], findings[i].fault)
		}
		for j, v := range findings[i].verdicts {
			m.tally.Add(c.places[j], v)
		}
	}
}

// try runs each member once, and reports whether the inputs changed meanwhile.
func (c *chunk) try(members []*member) (findings []finding, overwritten bool, err error) {
	c.enter(Running, members)
	if err := c.upload(); err != nil {
		return nil, false, err
	}
	// Several cases run between two waits, each into a slot of its own.
	budget := 32 << 20
	if c.device.Facts().Kind&backend.CPU != 0 {
		budget = 6 << 20
	}
	suspect := len(members) == 1
	for round := range slices.Chunk(members, max(1, budget/c.size())) {
		found, err := c.round(round)
		if err != nil {
			return nil, false, err
		}
		for _, f := range found {
			suspect = suspect || f.fault != "" || slices.ContainsFunc(f.verdicts, func(v *judge.Verdict) bool { return !v.Clean() })
		}
		findings = append(findings, found...)
	}
	for k := 0; suspect && k < len(c.in) && err == nil; k++ {
		err = c.mapInput(k, backend.Read, func(device, host []byte) { overwritten = overwritten || !bytes.Equal(device, host) })
	}
	return findings, overwritten, err
}

func (c *chunk) upload() error {
	c.in = make([]backend.Buffer, len(c.group.data.In))
	for k := range c.in {
		if err := c.mapInput(k, backend.Write, func(device, host []byte) { copy(device, host) }); err != nil {
			return err
		}
		c.in[k] = c.Runner.in[k].Buffer
	}
	return nil
}

// mapInput shows visit each block of operand k, on the device and on the host.
func (c *chunk) mapInput(k int, access backend.Access, visit func(device, host []byte)) error {
	buffer, size := &c.Runner.in[k], 0
	for _, b := range c.blocks {
		size += len(b.In[k].Bytes)
	}
	if err := buffer.reserve(c.device, size); err != nil {
		return err
	}
	return buffer.Map(size, access, func(data []byte) {
		for _, b := range c.blocks {
			n := len(b.In[k].Bytes)
			visit(data[:n], b.In[k].Bytes)
			data = data[n:]
		}
	})
}

// round poisons a slot for each member, launches them all, and judges the slots.
func (c *chunk) round(members []*member) ([]finding, error) {
	size, after := c.size(), guardSize
	if k := members[0].Check.Kernel; k != nil && k.ExactOutput {
		after = 0
	}
	stride := (size+guardSize-1)/guardSize*guardSize + 2*guardSize
	total := (len(members)-1)*stride + guardSize + size + after
	slot := func(data []byte, i int) (before, output, behind []byte) {
		data = data[i*stride:]
		return data[:guardSize], data[guardSize : guardSize+size], data[guardSize+size:][:after]
	}

	c.enter(Running, members)
	if err := c.out.reserve(c.device, total); err != nil {
		return nil, err
	}
	err := c.out.Map(total, backend.Write, func(data []byte) {
		for i := range members {
			before, output, behind := slot(data, i)
			copy(before, guard)
			copy(output, c.poison)
			copy(behind, guard)
		}
	})
	for i := 0; i < len(members) && err == nil; i++ {
		err = members[i].launch(size/c.group.data.Out.Size(), c.in, c.out.Buffer, i*stride+guardSize)
	}
	if err != nil {
		return nil, err
	}
	findings := make([]finding, len(members))
	return findings, c.out.Map(total, backend.Read, func(data []byte) {
		c.enter(Host, members)
		defer c.enter(Running, members)
		for i := range members {
			before, output, behind := slot(data, i)
			findings[i] = finding{make([]*judge.Verdict, len(c.blocks)), overrun(before, behind)}
			c.parallel(len(c.blocks), func(j int) { findings[i].verdicts[j] = c.blocks[j].Judge(output[c.starts[j]:c.starts[j+1]]) })
		}
	})
}

// overrun describes damage to an output's guards.
func overrun(before, behind []byte) string {
	switch {
	case !bytes.Equal(before, guard):
		return "the kernel wrote before the start of its output"
	case !bytes.Equal(behind, guard[:len(behind)]):
		return "the kernel wrote past the end of its output"
	}
	return ""
}

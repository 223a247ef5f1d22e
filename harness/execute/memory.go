package execute

import (
	"bytes"
	"slices"
	"sync"
	"sync/atomic"

	"conform/backend"
	"conform/harness/judge"
)

// growing is a device buffer that is replaced when it is too small.
type growing struct {
	backend.Buffer
	size int
}

// reserve makes room for size bytes, and loses the content if it has to grow.
func (g *growing) reserve(device backend.Device, size int) (err error) {
	if size <= g.size {
		return nil
	}
	g.release()
	if g.Buffer, err = device.NewBuffer(size); err == nil {
		g.size = size
	}
	return err
}

func (g *growing) release() {
	if g.size > 0 {
		g.Release()
	}
	*g = growing{}
}

func release(buffers []growing) {
	for i := range buffers {
		buffers[i].release()
	}
}

// guardSize bytes of a known pattern lie before and after each output. The
// size keeps the output aligned for any vector.
const guardSize = 1024

var guard = bytes.Repeat([]byte{0x9d, 0x62, 0xb3, 0x4e, 0xe1, 0x17, 0x58, 0xac}, guardSize/8)

// hostBlocks holds the blocks that the host computed last.
type hostBlocks struct {
	blocks []*judge.Block
	// group, part and numbers say which they are.
	group   *group
	part    int
	numbers []int
}

// load returns the blocks of a part that have the given numbers, which rise.
// They stay valid until the next call.
func (r *Runner) load(g *group, part int, numbers []int) []*judge.Block {
	h := &r.host
	blocks, held := make([]*judge.Block, len(numbers)), h.group == g && h.part == part
	for i := 0; held && i < len(numbers); i++ {
		var at int
		if at, held = slices.BinarySearch(h.numbers, numbers[i]); held {
			blocks[i] = h.blocks[at]
		}
	}
	if held {
		return blocks
	}
	r.enter(Host, g.members)
	for len(h.blocks) < len(numbers) {
		h.blocks = append(h.blocks, &judge.Block{})
	}
	h.group, h.part, h.numbers = g, part, slices.Clone(numbers)
	if !g.parts()[part].InPlace {
		// A table may hand over memory of its own, which must not be reused.
		for i := range blocks {
			blocks[i] = &judge.Block{}
		}
		h.group = nil
	} else {
		copy(blocks, h.blocks)
	}
	r.parallel(len(numbers), func(i int) { blocks[i].Fill(g.data, g.parts()[part], numbers[i]) })
	return blocks
}

// parallel calls do for each i below n, on the threads that the runner may use.
func (r *Runner) parallel(n int, do func(i int)) {
	spread(r.supervisor.Threads(), n, func(_, i int) { do(i) })
}

// spread calls do for each i below n, on so many threads.
func spread(threads, n int, do func(thread, i int)) {
	var next atomic.Int64
	work := func(thread int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(thread, i)
		}
	}
	var helpers sync.WaitGroup
	for thread := 1; thread < min(n, threads); thread++ {
		helpers.Go(func() { work(thread) })
	}
	work(0)
	helpers.Wait()
}

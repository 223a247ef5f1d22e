package execute

import (
	"errors"
	"slices"

	"conform/backend"
	"conform/harness/digest"
	"conform/harness/inputs"
	"conform/harness/judge"
	"conform/typeinfo"
)

// span is blocks of a sweep that stay on the device. It generates their
// inputs there, and compares digests in place of lanes. A block whose digest
// is not yet known is read back and judged.
type span struct {
	*Runner
	group     *group
	part      int
	numbers   []int
	summaries []digest.Summary

	in []backend.Buffer
	// out is where the next case writes, and next where the one after it does.
	out, next backend.Buffer
	// known holds the verdict on each output that has been read back.
	known map[output]*judge.Verdict
}

// output is what one block of the span held.
type output struct {
	block  int
	digest uint64
}

const wrongDigest = "the digest kernel did not run, or gave a wrong result"

var asExpected = &judge.Verdict{Lanes: inputs.BlockLanes}

func (s *span) run(members []*member) error {
	if len(s.numbers) == 0 {
		return nil
	}
	if err := s.prepare(); err != nil {
		return err
	}
	// The output holds no poison at first. One extra launch, judged like the
	// others, leaves right answers for the digest kernel to spoil.
	launches := append(members[len(members)-1:len(members):len(members)], members...)
	var verdicts [][]*judge.Verdict
	for i := 0; i < len(launches) && s.sweeper.distrust == ""; i++ {
		v, err := s.launch(launches[i], i == len(members))
		if err == nil && i == 0 {
			err = s.checkPoison(v)
		}
		if err != nil {
			return err
		}
		verdicts = append(verdicts, v)
	}
	intact, err := s.intact()
	if err != nil {
		return err
	}
	if s.sweeper.distrust != "" {
		return s.readBackInstead(s.group, members, s.part, s.numbers)
	}
	if !intact {
		return s.findOverrun(members)
	}
	s.sweeper.staged = s.staged()
	for i, m := range members {
		for j, v := range verdicts[i+1] {
			if first := verdicts[0][j]; m == launches[0] && v.Clean() && !first.Clean() {
				v = first
			}
			m.tally.Add(judge.Place{Part: s.part, Block: s.numbers[j]}, v)
		}
	}
	return nil
}

// findOverrun looks for the case that wrote where it should not have.
func (s *span) findOverrun(members []*member) error {
	at := judge.Place{Part: s.part, Block: s.numbers[0]}
	if len(members) == 1 {
		members[0].tally.Fault(at, "the kernel wrote outside its output")
		return nil
	}
	for _, m := range members {
		if err := s.run([]*member{m}); err != nil {
			return err
		}
	}
	blameOne(members, at)
	return nil
}

func (s *span) size() int { return len(s.numbers) * blockBytes(s.group.data.Out) }

// withBlocks computes the blocks at the given positions of the span, a few at a time.
func (s *span) withBlocks(positions []int, use func(at []int, blocks []*judge.Block) error) error {
	for at := range slices.Chunk(positions, heldBlocks) {
		numbers := make([]int, len(at))
		for i, j := range at {
			numbers[i] = s.numbers[j]
		}
		if err := use(at, s.load(s.group, s.part, numbers)); err != nil {
			return err
		}
	}
	return nil
}

// launch runs one case, and returns the verdict on each block. The last leaves no poison.
func (s *span) launch(m *member, last bool) ([]*judge.Verdict, error) {
	s.enter(Running, []*member{m})
	if err := m.launch(len(s.numbers)*inputs.BlockLanes, s.in, s.out, guardSize); err != nil {
		return nil, err
	}
	if s.options.Careful {
		if err := s.device.Finish(); err != nil {
			return nil, err
		}
		s.enter(Helping, nil)
	}
	poison := s.next
	if last {
		poison = nil
	}
	sums, err := s.sweeper.digests(s.out, poison, guardSize, s.group.data.Out, len(s.numbers))
	if err != nil {
		return nil, err
	}
	verdicts := make([]*judge.Verdict, len(sums))
	var open []int
	for j, sum := range sums {
		if summary := s.summaries[j]; sum == summary.Want && summary.Flags&digest.Inexact == 0 {
			verdicts[j] = asExpected
		} else if verdicts[j] = s.known[output{j, sum}]; verdicts[j] == nil || verdicts[j].NoPoison {
			open = append(open, j)
		}
	}
	err = s.withBlocks(open, func(at []int, blocks []*judge.Block) error { return s.settle(m, at, blocks, sums, verdicts) })
	s.out, s.next = s.next, s.out
	return verdicts, err
}

// settle reads back and judges the blocks that have no verdict yet.
func (s *span) settle(m *member, at []int, blocks []*judge.Block, sums []uint64, verdicts []*judge.Verdict) error {
	size := blockBytes(s.group.data.Out)
	s.poison = slices.Grow(s.poison[:0], len(at)*size)[:len(at)*size]
	scratch := func(i int) []byte { return s.poison[i*size:][:size] }
	s.enter(Running, []*member{m})
	for i := 0; i < len(at); {
		// Neighbouring blocks come in one transfer.
		n := 0
		for i+n < len(at) && at[i+n] == at[i]+n && verdicts[at[i+n]] == nil {
			n++
		}
		if n > 0 {
			if err := s.out.Read(guardSize+at[i]*size, s.poison[i*size:][:n*size]); err != nil {
				return err
			}
		}
		i += max(1, n)
	}
	s.enter(Host, []*member{m})
	honest := slices.Repeat([]bool{true}, len(at))
	s.parallel(len(at), func(i int) {
		if j := at[i]; verdicts[j] == nil {
			verdict := *blocks[i].Judge(scratch(i))
			verdicts[j], honest[i] = &verdict, digest.Of(typeinfo.Column{Bytes: scratch(i)}) == sums[j]
		}
	})
	if slices.Contains(honest, false) {
		s.sweeper.distrust = wrongDigest
	}
	s.enter(Running, []*member{m})
	for i, j := range at {
		if s.known[output{j, sums[j]}] = verdicts[j]; verdicts[j].NoPoison {
			judge.Poison(&blocks[i].Block, scratch(i))
			if err := s.next.Write(guardSize+j*size, scratch(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkPoison makes sure that the digest kernel spoils what it copies, at the
// end of the last block that the host did not poison itself.
func (s *span) checkPoison(verdicts []*judge.Verdict) error {
	j := len(verdicts)
	for j > 0 && verdicts[j-1].NoPoison {
		j--
	}
	if j == 0 || s.sweeper.distrust != "" {
		return nil
	}
	var written, poison [guardSize / 8]uint64
	offset := j * blockBytes(s.group.data.Out)
	err := errors.Join(s.next.Read(offset, typeinfo.View(written[:]).Bytes), s.out.Read(offset, typeinfo.View(poison[:]).Bytes))
	if err == nil && !slices.EqualFunc(written[:], poison[:], func(w, p uint64) bool { return w^p == judge.PoisonBits }) {
		s.sweeper.distrust = "the digest kernel did not poison the next output"
	}
	return err
}

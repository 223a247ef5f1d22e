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

// staged is what the last span left on the device, if it was found intact.
// Operations on the same types follow each other, and use it as it is.
type staged struct {
	// inputs holds the digest of each block, and guarded the size of output that has guards.
	inputs  []uint64
	guarded int
}

func (s *span) staged() staged {
	inputs := make([]uint64, len(s.summaries))
	for j, summary := range s.summaries {
		inputs[j] = summary.In
	}
	return staged{inputs, s.size()}
}

// prepare puts the guards and the inputs in place, and makes sure of the
// inputs before any case runs on them.
func (s *span) prepare() (err error) {
	s.enter(Helping, nil)
	found, wanted := s.sweeper.staged, s.staged()
	s.sweeper.staged, s.known = staged{}, map[output]*judge.Verdict{}
	for i := 0; i < len(s.sweeper.out) && err == nil && found.guarded != wanted.guarded; i++ {
		out := &s.sweeper.out[i]
		if err = out.reserve(s.device, s.size()+2*guardSize); err == nil {
			err = errors.Join(out.Write(0, guard), out.Write(guardSize+s.size(), guard))
		}
	}
	s.out, s.next, s.in = s.sweeper.out[0].Buffer, s.sweeper.out[1].Buffer, nil
	for k, t := range s.group.data.In {
		err = errors.Join(err, s.sweeper.in[k].reserve(s.device, len(s.numbers)*blockBytes(t)))
		s.in = append(s.in, s.sweeper.in[k].Buffer)
	}
	if err != nil || slices.Equal(found.inputs, wanted.inputs) {
		return err
	}
	if err := s.fillInputs(); err != nil {
		return err
	}
	wrong, err := s.wrongInput()
	if err == nil && wrong >= 0 {
		s.sweeper.distrust = "the fill or the digest kernel did not run, or gave a wrong result"
	}
	return err
}

// fillInputs has the device generate the inputs, and uploads the blocks that were repaired.
func (s *span) fillInputs() error {
	var repaired []int
	for j, summary := range s.summaries {
		if summary.Flags&digest.Repaired != 0 {
			repaired = append(repaired, j)
		}
	}
	for k := 0; k < len(s.in) && len(repaired) < len(s.numbers); k++ {
		if err := s.sweeper.generate(s.in[k], s.group.parts()[s.part].Sweep, k, s.numbers); err != nil {
			return err
		}
	}
	return s.withBlocks(repaired, func(at []int, blocks []*judge.Block) (err error) {
		s.enter(Helping, nil)
		for i, b := range blocks {
			for k, column := range b.In {
				err = errors.Join(err, s.in[k].Write(at[i]*len(column.Bytes), column.Bytes))
			}
		}
		return err
	})
}

// wrongInput returns the first block whose inputs have the wrong digest, or -1.
func (s *span) wrongInput() (int, error) {
	s.enter(Helping, nil)
	joined := make([]uint64, len(s.numbers))
	for k, t := range s.group.data.In {
		sums, err := s.sweeper.digests(s.in[k], nil, 0, t, len(s.numbers))
		if err != nil {
			return 0, err
		}
		for j, sum := range sums {
			joined[j] = digest.Join(joined[j], sum)
		}
	}
	for j, sum := range joined {
		if sum != s.summaries[j].In {
			return j, nil
		}
	}
	return -1, nil
}

// inputsKept reports whether the cases left their inputs alone. The digest
// kernel's word is not enough to accuse them.
func (s *span) inputsKept() (bool, error) {
	j, err := s.wrongInput()
	if err != nil || j < 0 {
		return true, err
	}
	var sum uint64
	for k, t := range s.group.data.In {
		block := typeinfo.NewColumn(t, inputs.BlockLanes)
		err = errors.Join(err, s.in[k].Read(j*len(block.Bytes), block.Bytes))
		sum = digest.Join(sum, digest.Of(block))
	}
	if sum == s.summaries[j].In {
		s.sweeper.distrust = wrongDigest
	}
	return false, err
}

// intact reports whether the guards are whole and, if any lane was wrong, the inputs too.
func (s *span) intact() (bool, error) {
	if s.sweeper.distrust != "" {
		return false, nil
	}
	before, behind := make([]byte, guardSize), make([]byte, guardSize)
	for _, out := range []backend.Buffer{s.out, s.next} {
		if err := errors.Join(out.Read(0, before), out.Read(guardSize+s.size(), behind)); err != nil || overrun(before, behind) != "" {
			return false, err
		}
	}
	for _, v := range s.known {
		if !v.Clean() {
			return s.inputsKept()
		}
	}
	return true, nil
}

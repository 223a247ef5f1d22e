package fuzz

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"conform/results"
)

// replayBaseline learns the listed faults. An earlier finding that now passes condemns nothing.
func (c *Campaign) replayBaseline(ctx context.Context) error {
	var programs []Program
	known := &c.state.knowledge
	for _, name := range slices.Sorted(maps.Keys(c.Baseline)) {
		if status := c.Baseline[name]; status == results.Pass || status == results.Skip || status == results.Warn {
			continue
		}
		if p, err := Parse(c.Catalogue, name); err == nil {
			programs = append(programs, p)
		} else {
			known.listed = append(known.listed, slices.DeleteFunc(shapesOf(c.Catalogue, name), known.listed.fit)...)
		}
	}
	outcomes, err := c.judgeApart(ctx, programs)
	for i := 0; i < len(programs) && err == nil; i++ {
		if outcomes[i].Status.Faulty() {
			known.listed, known.replayed = known.listed.with(programs[i].Root), append(known.replayed, programs[i].Root)
		}
		err = c.record(outcomes[i])
	}
	return err
}

// judgeApart builds each program by itself, as its finding was confirmed: beside others it may pass.
func (c *Campaign) judgeApart(ctx context.Context, programs []Program) ([]results.Outcome, error) {
	outcomes, left := make([]results.Outcome, len(programs)), make(chan int, len(programs))
	for i := range programs {
		left <- i
	}
	work := func(w Worker) error {
		for {
			select {
			case i := <-left:
				judged, err := searcher{c, w}.judge(ctx, programs[i])
				if errors.Is(err, errRetired) {
					left <- i
					return nil
				} else if err != nil {
					return err
				}
				outcomes[i] = judged[0]
			default:
				return nil
			}
		}
	}
	// A worker may retire and give its program back when the others have left. The last never retires.
	for range c.Workers {
		var all errgroup.Group
		for _, w := range c.Workers {
			all.Go(func() error { return work(w) })
		}
		if err := all.Wait(); err != nil || len(left) == 0 {
			return outcomes, err
		}
	}
	return outcomes, errRetired
}

// Package shard divides a run between machines.
package shard

import (
	"cmp"
	"slices"
	"strings"
)

// Item is one case to place.
type Item struct {
	Name string
	// Group is shared by cases that are cheaper together than apart.
	Group string
	// Cost is an estimate of the time taken, in any unit. It is an integer so
	// that every machine computes the same division.
	Cost uint64
}

// piecesPerShard caps a piece at this fraction of a shard's fair share, which
// also caps how far the heaviest shard can exceed that share.
const piecesPerShard = 16

type piece struct {
	items []int
	cost  uint64
}

// Assign returns the shard, from 1 to count, of each item. It depends on the
// set of items alone, not on their order. A group stays together unless it is
// too large to balance.
func Assign(items []Item, count int) []int {
	pieces := cut(items, count)
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.cost, a.cost) })
	loads := make([]uint64, min(count, len(pieces)))
	shards := make([]int, len(items))
	for _, p := range pieces {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += p.cost
		for _, i := range p.items {
			shards[i] = lightest + 1
		}
	}
	return shards
}

// cut divides the items into pieces, each within one group.
func cut(items []Item, count int) []piece {
	order := make([]int, len(items))
	var total uint64
	for i, item := range items {
		order[i] = i
		total += max(item.Cost, 1)
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(strings.Compare(items[i].Group, items[j].Group), strings.Compare(items[i].Name, items[j].Name))
	})
	limit := total / uint64(count) / piecesPerShard
	var pieces []piece
	for at, i := range order {
		cost := max(items[i].Cost, 1)
		if at == 0 || items[i].Group != items[order[at-1]].Group || pieces[len(pieces)-1].cost+cost > limit {
			pieces = append(pieces, piece{})
		}
		last := &pieces[len(pieces)-1]
		last.items = append(last.items, i)
		last.cost += cost
	}
	return pieces
}

// Package workitem checks that every work-item of an NDRange runs exactly
// once, and what the work-item functions tell it.
package workitem

import (
	"fmt"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/table"
)

const name = "workitem"

// Suite is "workitem". In its case names, the range stands in place of a type.
var Suite = check.Suite{Name: name, Cases: cases}

// function is a work-item function.
type function struct {
	name string
	// indexed says that it takes a dimension.
	indexed bool
	want    func(w item, d int) int
}

// family is functions that came into the language together. They share a
// kernel, since a driver takes long to compile one.
type family struct {
	since     backend.Version
	functions []function
	// size names the function that tells what local size a driver chose.
	size string
}

var families = []family{
	{110, []function{
		{"get_work_dim", false, item.workDim},
		{"get_global_size", true, item.globalSize},
		{"get_global_id", true, item.globalID},
		{"get_global_offset", true, item.globalOffset},
		{"get_local_size", true, item.localSize},
		{"get_local_id", true, item.localID},
		{"get_num_groups", true, item.numGroups},
		{"get_group_id", true, item.groupID},
	}, "get_local_size"},
	{200, []function{
		{"get_enqueued_local_size", true, item.enqueuedSize},
		{"get_global_linear_id", false, item.globalLinearID},
		{"get_local_linear_id", false, item.localLinearID},
	}, "get_enqueued_local_size"},
}

// call spells a call with a dimension, if the function takes one.
func (f function) call(dimension string) string {
	if !f.indexed {
		dimension = ""
	}
	return f.name + "(" + dimension + ")"
}

func cases() (cases []check.Case) {
	for i := range launches {
		l := &launches[i]
		add := func(operation, form, kernel string, since backend.Version, weight int, build func(*check.Env) *check.Check) {
			cases = append(cases, check.Case{
				Name: table.Name(name, operation, l.name, form), Needs: []string{since.Feature()},
				// Cases that run one kernel at one local size are compiled once if they stay together.
				Group: fmt.Sprint(name, kernel, since), Weight: weight,
				Lanes: func(check.Tier) uint64 { return uint64(8 * product(l.Global)) },
				Make: func(env *check.Env) *check.Check {
					if reason := l.refusal(env.Device, l.Local); reason != "" {
						return &check.Check{Skip: reason}
					}
					return build(env)
				},
			})
		}
		add("once", "buffer", "once", 110, check.KernelWeight, l.once)
		for _, f := range forms {
			for _, family := range families {
				for which, function := range family.functions {
					if f.applies(l, function) {
						add(function.name, f.name, f.name, family.since, 2, query{l, f, family, which}.check)
					}
				}
			}
		}
	}
	return table.WithNoOpt(cases)
}

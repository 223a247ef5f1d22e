package vectors

import (
	"slices"

	"conform/harness/check"
	"conform/harness/table"
	"conform/typeinfo"
)

// members declares reads and writes of a packed struct's members, which are
// the only vectors in the language that are not aligned.
func members(v vector) []table.Case {
	packed := table.Struct{Packed: true, Members: []table.Member{
		{Name: "first", Type: typeinfo.UChar, Width: 1},
		{Name: "v", Type: v.element, Width: v.width},
		{Name: "middle", Type: typeinfo.UShort, Width: 1},
		{Name: "w", Type: v.element, Width: v.width},
	}}
	write := v.moves("packed_member", "write", 1, func(t *table.Table) { writeMembers(t, packed) })
	write.Out, write.Needs = typeinfo.UChar, check.NeedsOf(v.element)
	return []table.Case{write, v.moves("packed_member", "read", 1, func(t *table.Table) { readMembers(t, packed) })}
}

// readMembers lays a struct over bytes that the host has packed. Its size is
// odd, so the work-items between them meet every misalignment.
func readMembers(t *table.Table, s table.Struct) {
	values := make([]table.Value, len(s.Members))
	for k, f := range s.Fields() {
		values[k] = t.Fresh(f.Type, f.Width).As("s[0]" + f.Path)
	}
	t.Do("typedef %s S;", s)
	t.Do("global const S *s = (global const S *)%s;", t.Place(s.Bytes(values), 1).Expr)
	t.Put(values...)
}

func writeMembers(t *table.Table, s table.Struct) {
	values := make([]table.Value, len(s.Members))
	for k, f := range s.Fields() {
		values[k] = t.Input(f.Type, f.Width)
	}
	t.Do("typedef %s S;", s)
	t.Do("global S *s = (global S *)%s;", t.ExpectArray(s.Bytes(values), 1))
	// The last goes first, so that a store that runs over spoils a finished member.
	for k, f := range slices.Backward(s.Fields()) {
		t.Do("s[0]%s = %s;", f.Path, values[k].Expr)
	}
}

package vectors

import (
	"conform/harness/table"
	"conform/typeinfo"
)

// sizes declares vec_step and sizeof, on a type, on variables and through a typedef.
func sizes(v vector) (cases []table.Case) {
	for _, operator := range []struct {
		name  string
		unit  int
		needs []string
	}{{"vec_step", 1, []string{"OpenCL C 1.1"}}, {"sizeof", v.element.Size(), nil}} {
		// put expects the operator to count the given lanes in an operand.
		put := func(t *table.Table, operand string, lanes int) {
			t.Put(number(operator.name+"("+operand+")", operator.unit*typeinfo.Slots(lanes)))
		}
		add := func(form string, write func(*table.Table)) {
			c := v.measures(operator.name, form, 1, write)
			c.Needs = append(c.Needs, operator.needs...)
			cases = append(cases, c)
		}
		add("type", func(t *table.Table) {
			put(t, v.String(), v.width)
			if operator.name == "sizeof" {
				t.Put(number("sizeof("+v.String()+"[5])", 5*v.size()))
			}
		})
		add("variable", func(t *table.Table) {
			t.Do("%s one, many[3]; int evaluations = 0;", v)
			put(t, "one", v.width)
			put(t, "many[evaluations++]", v.width)
			t.Put(number("1 + evaluations", 1))
			if v.width > 1 {
				put(t, "one.x", 1)
				put(t, "one.xyx", 3)
				put(t, "one.hi", typeinfo.Slots(v.width)/2)
				put(t, "one + one", v.width)
			}
		})
		add("typedef", func(t *table.Table) {
			t.Declare("typedef %s $T;", v)
			t.Do("$T one;")
			put(t, "$T", v.width)
			put(t, "one", v.width)
		})
	}
	return cases
}

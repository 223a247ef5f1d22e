package calls

import "conform/harness/table"

// kernelArguments declares values that the host passes to a kernel.
func (s subject) kernelArguments() (cases []table.Case) {
	add := func(form string, write func(*table.Table)) {
		c := s.declare("kernel_argument", form, 1, func(t *table.Table) {
			write(t)
			t.Expression = "kernel void k(..., " + t.Kernel.Params + ")"
		})
		c.Kernel = table.Own
		cases = append(cases, c)
	}
	add("alone", func(t *table.Table) { t.Put(observed(t.Argument(s.element, s.width))...) })
	add("between", func(t *table.Table) {
		for _, argument := range s.between(t) {
			t.Put(observed(t.Argument(argument.element, argument.width))...)
		}
	})
	add("struct", func(t *table.Table) {
		mixed := s.mixed()
		var fields []table.Value
		for _, f := range mixed.Fields() {
			fields = append(fields, t.Literal(f.Type, f.Width).As("p"+f.Path))
		}
		t.Declare("typedef %s $S;", mixed)
		t.Parameter("$S", "p", mixed.Bytes(fields))
		t.Put(fields...)
	})
	return cases
}

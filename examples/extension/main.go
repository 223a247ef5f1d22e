// This program is conform with one more suite, for a vendor's own built-ins.
package main

import (
	"conform/class"
	"conform/cli"
	"conform/harness/op"
	"conform/suites"
)

func main() {
	cli.Main(append(suites.All(), op.Suite("acme", declarations, op.Literal|op.NoOpt))...)
}

func declarations() []op.Op {
	// sad is the absolute difference of a and b, plus c.
	sad := op.Ternary("acme_sad", func(a, b, c uint32) (uint32, class.Class) {
		return max(a, b) - min(a, b) + c, class.Defined
	})
	return []op.Op{
		// This one is skipped on a device without the extension.
		{Name: "acme_sad", Expr: "acme_sad(a, b, c)", Ref: sad, Needs: []string{"cl_acme_sad"}},
		// This one is the idiom that a compiler would turn into the same instruction.
		{Name: "sad_idiom", Expr: "abs_diff(a, b) + c", Ref: sad},
	}
}

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"conform/conversions"
	"conform/mtrand"
	"conform/typeinfo"
)

// row is some of the CTS's tests, and the cases that cover them with at least as many inputs.
type row struct {
	name string
	// program is one of the CTS's, and tests its arguments.
	program string
	tests   []string
	// cases are the arguments of conform run; skips matches those of them that the CTS has no test for.
	cases []string
	skips string
}

func allRows() []row {
	return []row{integers(), vectors(), allConversions(), sampledConversions(), math("float", "-[16]", "-d"), math("double", "-[8]", "-f")}
}

// integers leaves out the CTS's long tests, whose operators the quick ones repeat.
func integers() row {
	tests := strings.Fields(`extended_bit_ops_extract extended_bit_ops_insert extended_bit_ops_reverse popcount
		unary_ops_decrement unary_ops_full unary_ops_increment vector_scalar`)
	for _, f := range strings.Fields(`abs abs_diff add_sat clamp clz ctz dot_product hadd mad24 mad_hi mad_sat max min mul24 mul_hi rhadd
		rotate sub_sat upsample addAssign andAssign divideAssign exclusiveOrAssign moduloAssign multiplyAssign orAssign subtractAssign`) {
		tests = append(tests, "integer_"+f)
	}
	for _, t := range typeinfo.Integers {
		for _, kind := range []string{"compare", "logic", "math", "shift"} {
			tests = append(tests, "quick_"+t.String()+"_"+kind)
		}
	}
	const mixedScalars = `^integer_ops/\w+/[a-z]+/buffer-[a-z]*(char|short|int|long)$`
	return row{"integer_ops", "test_integer_ops", tests, []string{"--tier", "full", "integer_ops/*/*/buffer*"}, mixedScalars}
}

func vectors() row {
	cases := []string{"--tier", "quick", "vectors/vec_step", "vectors/align/*/global"}
	for _, space := range []string{"private", "local", "global"} {
		cases = append(cases, "vectors/align_struct/*/"+space, "vectors/align_packed/*/"+space)
	}
	return row{name: "vectors", program: "test_vectors", cases: cases}
}

func allConversions() row {
	cases := []string{"--tier", "full", "conversions/convert_*/*/buffer", "conversions/implicit_*/*/buffer"}
	return row{name: "conversions (all)", program: "test_conversions", cases: cases}
}

// sampledConversions draws pairs of types, and takes every conversion between
// them. Each type is a source once.
func sampledConversions() row {
	r := row{name: "conversions (sample)", program: "test_conversions", cases: []string{"--tier", "full"}}
	types := slices.DeleteFunc(slices.Clone(typeinfo.All), func(t typeinfo.Type) bool { return t == typeinfo.Half })
	random := mtrand.Stream(1, "bench")
	for _, from := range types {
		to := types[random.IntN(len(types))]
		for _, sat := range []string{"", "_sat"} {
			for _, mode := range conversions.Modes {
				if name := to.String() + sat + mode.Suffix(); sat == "" || !to.IsFloat() {
					r.tests = append(r.tests, name+"_"+from.String())
					r.cases = append(r.cases, fmt.Sprintf("conversions/convert_%s/%s*/buffer", name, from))
				}
			}
		}
		r.cases = append(r.cases, fmt.Sprintf("conversions/implicit_%s/%s/buffer", to, from))
	}
	return r
}

// math gives each function 2^25 inputs. The CTS's flags choose that many, and
// turn off the relaxed forms and the other type.
func math(t, reduction, otherType string) row {
	r := row{name: "math " + t, program: "test_bruteforce", tests: []string{"-w", reduction, "-r", otherType}, cases: []string{"--tier", "full"}}
	for _, f := range strings.Fields("sin exp log pow atan2 cbrt erfc rootn sinh") {
		r.tests, r.cases = append(r.tests, f), append(r.cases, "math/"+f+"/"+t+"*/buffer")
	}
	return r
}

// rows returns the wanted rows, each with the path of its program. Those that
// were not built are left out, unless they were asked for.
func (b *bench) rows(wanted *regexp.Regexp) (rows []row, err error) {
	built := map[string]string{}
	err = filepath.WalkDir(b.cts+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			built[strings.TrimSuffix(entry.Name(), ".exe")], err = filepath.Abs(path)
		}
		return err
	})
	for _, r := range allRows() {
		switch path := built[r.program]; {
		case !wanted.MatchString(r.name):
		case path != "":
			r.program = path
			rows = append(rows, r)
		case wanted.String() != "":
			err = errors.Join(err, fmt.Errorf("there is no %s under %s", r.program, b.cts))
		}
	}
	if err == nil && len(rows) == 0 {
		err = fmt.Errorf("nothing to time: no row matches, or %s holds none of the CTS's programs, such as test_integer_ops", b.cts)
	}
	return rows, err
}

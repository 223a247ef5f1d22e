package mock

import (
	"encoding/binary"
	"regexp"
	"slices"

	"conform/backend"
	"conform/harness/check"
	"conform/typeinfo"
)

// site is a case, or one of the harness's own kernels, as a program holds it.
type site struct {
	name string
	// check is nil for the harness's own kernels. code is its body without the mark.
	check *check.Check
	code  string
	// kernel is where it is, and file what a build log would call it.
	kernel, file string
}

// registry holds the check that was last made for each name.
type registry map[string]site

// marking returns suites whose code carries each case's name, so that the mock can tell them apart.
func (r registry) marking(suites []check.Suite) []check.Suite {
	marked := slices.Clone(suites)
	for i, s := range suites {
		if s.Cases != nil {
			marked[i].Cases = func() []check.Case {
				cases := slices.Clone(s.Cases())
				for j := range cases {
					cases[j] = r.mark(cases[j])
				}
				return cases
			}
		}
		if s.Resolve != nil {
			marked[i].Resolve = func(name string) (check.Case, error) {
				c, err := s.Resolve(name)
				return r.mark(c), err
			}
		}
	}
	return marked
}

func (r registry) mark(c check.Case) check.Case {
	unmarked := c.Make
	c.Make = func(env *check.Env) *check.Check {
		made := *unmarked(env)
		r[c.Name] = site{name: c.Name, check: &made, code: made.Body}
		made.Body = "/* mock " + c.Name + " */" + made.Body
		return &made
	}
	return c
}

var landmark = regexp.MustCompile(`kernel void (\w+)\(|#line 1 "(case-\d+)"|/\* mock (\S+) \*/`)

// sites finds what a program holds, in order.
func (r registry) sites(source string) (sites []*site) {
	var kernel, file string
	for _, m := range landmark.FindAllStringSubmatch(source, -1) {
		switch {
		case m[1] == Fill || m[1] == Digest:
			sites = append(sites, &site{name: m[1], kernel: m[1]})
		case m[1] != "":
			kernel = m[1]
		case m[2] != "":
			file = m[2]
		default:
			s := r[m[3]]
			s.kernel, s.file = kernel, file
			sites = append(sites, &s)
		}
	}
	return sites
}

func inKernel(sites []*site, kernel string) []*site {
	return slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return s.kernel != kernel })
}

// launch is what the arguments of a kernel ask for.
type launch struct {
	*site
	in []backend.Buffer
	// The output is so many lanes of a type, from a byte offset on.
	out           backend.Buffer
	outType       typeinfo.Type
	offset, lanes int
}

func (l *launch) size() int { return l.lanes * l.outType.Size() }

func number(a backend.Arg) uint64 {
	var whole [8]byte
	copy(whole[:], a.Value)
	return binary.LittleEndian.Uint64(whole[:])
}

// decode reads the arguments of a kernel that holds the given sites.
func decode(sites []*site, r backend.Range, args []backend.Arg) *launch {
	if len(sites) == 0 {
		return &launch{}
	}
	l := &launch{site: sites[0], outType: typeinfo.ULong}
	at := check.MaxInputs
	switch {
	case l.name == Fill:
		l.out, l.lanes = args[0].Buffer, r.Global[0]/r.Local[0]*int(number(args[5]))
		return l
	case l.name == Digest:
		l.out, l.lanes = args[4].Buffer, r.Global[0]/r.Local[0]
		return l
	case !l.check.IsBranch():
		var b check.Block
		l.check.Data.Parts()[0].Fill(0, &b)
		at, l.lanes = len(l.check.Data.In), b.Want.Len()
	default:
		l.site = sites[number(args[at+2])]
		l.lanes = min(int(number(args[at+3])), r.Global[0]*r.Global[1]) * l.check.Stride
	}
	for k := range l.check.Data.In {
		l.in = append(l.in, args[k].Buffer)
	}
	l.out, l.outType, l.offset = args[at].Buffer, l.check.Data.Out, int(number(args[at+1]))
	return l
}

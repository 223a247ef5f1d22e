package expr

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"conform/harness/check"
	"conform/typeinfo"
)

// Limits on what Parse takes, which keep the cost of evaluating a tree small.
const (
	maxWords     = 512
	maxLoopDepth = 2
)

// String spells the tree for a case name: its nodes, parents first, with dots
// between them, as in "rotate.a-uint.0x10-uint". Stored names depend on this spelling.
func (n *Node) String() string { return strings.Join(n.words(nil, nil), ".") }

// words appends the tree's. A local is numbered by its place among those in scope.
func (n *Node) words(words []string, scope []int) []string {
	var word string
	switch n.Kind {
	case Input:
		word = check.OperandName(n.Index) + "-" + n.Type.String()
	case Constant:
		word = FormatLanes(n.Lanes) + "-" + n.Type.String()
	case Local:
		level := len(scope) - 1
		for level >= 0 && scope[level] != n.Index {
			level--
		}
		word = "v" + strconv.Itoa(level)
	case Turn:
		word = n.Name() + "-" + strconv.Itoa(n.Index)
	case Switch:
		word = n.Name() + "-" + strconv.Itoa(len(n.Args)-1)
	default:
		word = n.Name()
	}
	words = append(words, word)
	for k, arg := range n.Args {
		words = arg.words(words, append(slices.Clip(scope), []int{n.Index, n.Index + 1}[:n.Binds(k)]...))
	}
	return words
}

// FormatLanes spells the lanes of a vector for a case name.
func FormatLanes(lanes []uint64) string {
	texts := make([]string, len(lanes))
	for j, v := range lanes {
		texts[j] = "0x" + strconv.FormatUint(v, 16)
	}
	return strings.Join(texts, "_")
}

// ParseLanes undoes FormatLanes.
func ParseLanes(text string, t typeinfo.Type) (lanes []uint64, err error) {
	for lane := range strings.SplitSeq(text, "_") {
		v, err := strconv.ParseUint(lane, 0, t.Bits())
		if err != nil {
			return nil, fmt.Errorf("%q is not the bits of a %s", lane, t)
		}
		lanes = append(lanes, v)
	}
	return lanes, nil
}

// Parse undoes [Node.String].
func (b Builder) Parse(text string) (*Node, error) {
	p := parser{Builder: b, words: strings.Split(text, "."), inputs: map[int]typeinfo.Type{}}
	if len(p.words) > maxWords {
		return nil, fmt.Errorf("the expression has more than %d nodes", maxWords)
	}
	n, err := p.node(nil, 0)
	if err == nil && len(p.words) > 0 {
		return nil, fmt.Errorf("%q follows the end of the expression", p.words[0])
	}
	return n, err
}

type parser struct {
	Builder
	words  []string
	inputs map[int]typeinfo.Type
}

// node reads one tree, given the types of the locals in scope and how many loops are around it.
func (p *parser) node(scope []typeinfo.Type, loops int) (*Node, error) {
	if len(p.words) == 0 {
		return nil, errors.New("the expression ends too soon")
	}
	word := p.words[0]
	p.words = p.words[1:]
	head, detail, _ := strings.Cut(word, "-")
	if t := slices.IndexFunc(typeinfo.Integers, func(t typeinfo.Type) bool { return t.String() == detail }); t >= 0 {
		return p.leaf(head, typeinfo.Integers[t])
	}
	for level, t := range scope {
		if word == "v"+strconv.Itoa(level) {
			return NewLocal(t, level), nil
		}
	}
	shape, count := p.shape(word, len(scope))
	if shape.Kind == Loop {
		loops++
	}
	switch {
	case count == 0:
		return nil, fmt.Errorf("%q is not an operation or an operand", word)
	case loops > maxLoopDepth:
		return nil, fmt.Errorf("loops are nested more than %d deep", maxLoopDepth)
	}
	args := make([]*Node, count)
	for k := range args {
		inner := slices.Clip(scope)
		for range shape.Binds(k) {
			inner = append(inner, args[0].Type)
		}
		var err error
		if args[k], err = p.node(inner, loops); err != nil {
			return nil, err
		}
	}
	n := Compose(shape.Kind, shape.Index, args...)
	if shape.Kind == Call {
		n = p.Call(word, args...)
	}
	if n == nil {
		return nil, fmt.Errorf("%s does not take operands of these types", word)
	}
	return n, nil
}

// shape returns the kind and index that a word stands for, and its number of arguments, or 0.
func (p *parser) shape(word string, locals int) (Node, int) {
	head, detail, _ := strings.Cut(word, "-")
	number, _ := strconv.Atoi(detail)
	switch {
	case word == kindNames[Let]:
		return Node{Kind: Let, Index: locals}, 2
	case word == kindNames[Loop]:
		return Node{Kind: Loop, Index: locals}, 4
	case word == kindNames[If]:
		return Node{Kind: If}, 3
	case head == kindNames[Switch] && 0 < number && number <= MaxTurns:
		return Node{Kind: Switch}, number + 1
	case head == kindNames[Turn] && 0 < number && number < p.Width:
		return Node{Kind: Turn, Index: number}, 1
	}
	return Node{Kind: Call}, p.arity[word]
}

func (p *parser) leaf(head string, t typeinfo.Type) (*Node, error) {
	for k := range check.MaxInputs {
		if head != check.OperandName(k) {
			continue
		}
		if other, ok := p.inputs[k]; ok && other != t {
			return nil, fmt.Errorf("%s is both a %s and a %s", head, other, t)
		}
		p.inputs[k] = t
		return NewInput(t, k), nil
	}
	lanes, err := ParseLanes(head, t)
	if err != nil {
		return nil, err
	}
	return NewConstant(t, lanes...), nil
}

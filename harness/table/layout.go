package table

import (
	"fmt"
	"slices"
	"strings"

	"conform/typeinfo"
)

// Member is a member of a struct: a scalar or vector, or an array of Count of them.
type Member struct {
	Name         string
	Type         typeinfo.Type
	Width, Count int
}

// Align returns the member's alignment in bytes, which is the size of one of its elements.
func (m Member) Align() int { return m.Type.VectorSize(m.Width) }

// String returns the member's declaration.
func (m Member) String() string {
	if m.Count > 0 {
		return fmt.Sprintf("%s %s[%d];", m.Type.Vector(m.Width), m.Name, m.Count)
	}
	return m.Type.Vector(m.Width) + " " + m.Name + ";"
}

// Struct is a struct type.
type Struct struct {
	Members []Member
	Packed  bool
}

// String returns the type as OpenCL C.
func (s Struct) String() string {
	var text strings.Builder
	text.WriteString("struct ")
	if s.Packed {
		text.WriteString("__attribute__((packed)) ")
	}
	text.WriteString("{ ")
	for _, m := range s.Members {
		text.WriteString(m.String() + " ")
	}
	return text.String() + "}"
}

// Layout returns the members' offsets and the struct's size, in bytes, with
// no more padding than alignment calls for.
func (s Struct) Layout() (offsets []int, size int) {
	strictest := 1
	for _, m := range s.Members {
		if !s.Packed {
			size, strictest = RoundUp(size, m.Align()), max(strictest, m.Align())
		}
		offsets = append(offsets, size)
		size += m.Align() * max(1, m.Count)
	}
	return offsets, RoundUp(size, strictest)
}

// Field is one scalar or vector within a struct.
type Field struct {
	// Path follows the struct's name, as in ".v" or ".v[1]".
	Path          string
	Type          typeinfo.Type
	Width, Offset int
}

// Fields returns every member, with an array's elements one by one.
func (s Struct) Fields() (fields []Field) {
	offsets, _ := s.Layout()
	for k, m := range s.Members {
		if m.Count == 0 {
			fields = append(fields, Field{"." + m.Name, m.Type, m.Width, offsets[k]})
		}
		for j := range m.Count {
			fields = append(fields, Field{fmt.Sprintf(".%s[%d]", m.Name, j), m.Type, m.Width, offsets[k] + j*m.Align()})
		}
	}
	return fields
}

// Bytes returns, as an array of uchar, the struct whose fields hold the given
// values. Its padding is unspecified.
func (s Struct) Bytes(values []Value) Value {
	_, size := s.Layout()
	bytes := slices.Repeat([]Lane{Unspecified}, size)
	for k, f := range s.Fields() {
		copy(bytes[f.Offset:], values[k].split(typeinfo.UChar))
	}
	return Value{"the bytes of " + s.String(), typeinfo.UChar, bytes}
}

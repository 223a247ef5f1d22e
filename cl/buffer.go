package cl

import (
	"slices"
	"unsafe"

	"conform/backend"
)

// buffer's transfers all block, so no Go memory is in the driver's hands between calls.
type buffer struct {
	*device
	id handle
}

var blocking = named("cl_bool blocking", constant{"CL_TRUE", 1})

func (d *device) NewBuffer(size int) (backend.Buffer, error) {
	id, err := d.create("clCreateBuffer", d.contextArg(), named("cl_mem_flags flags", constant{"CL_MEM_READ_WRITE", 1}),
		number("size_t size", size), null("void *host_ptr"))
	if err != nil {
		return nil, err
	}
	return &buffer{d, handle(id)}, nil
}

func (b *buffer) arg() argument { return object("cl_mem buffer", b.id) }

func (b *buffer) transfer(function string, offset, size int, data argument) error {
	return b.call(function, b.command(b.arg(), blocking, number("size_t offset", offset), number("size_t size", size), data)...)
}

func (b *buffer) Write(offset int, data []byte) error {
	return b.transfer("clEnqueueWriteBuffer", offset, len(data), memory("const void *ptr", data))
}

func (b *buffer) Read(offset int, data []byte) error {
	return b.transfer("clEnqueueReadBuffer", offset, len(data), out(memory("void *ptr", data)))
}

var mapFlags = map[backend.Access]constant{
	backend.Read:                 {"CL_MAP_READ", 1},
	backend.Write:                {"CL_MAP_WRITE", 2},
	backend.Read | backend.Write: {"CL_MAP_READ | CL_MAP_WRITE", 3},
}

func (b *buffer) Map(size int, access backend.Access, use func([]byte)) error {
	if b.facts.Kind&backend.CPU == 0 {
		return b.stage(size, access, use)
	}
	address, err := b.create("clEnqueueMapBuffer", b.command(b.arg(), blocking, named("cl_map_flags map_flags", mapFlags[access]),
		number("size_t offset", 0), number("size_t size", size))...)
	if err != nil {
		return err
	}
	use(unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size))
	return b.call("clEnqueueUnmapMemObject", b.command(b.arg(), object("void *mapped_ptr", handle(address)))...)
}

// stage does the work of Map with plain transfers.
func (b *buffer) stage(size int, access backend.Access, use func([]byte)) error {
	b.staging = slices.Grow(b.staging[:0], size)[:size]
	if access&backend.Read != 0 {
		if err := b.Read(0, b.staging); err != nil {
			return err
		}
	}
	if use(b.staging); access&backend.Write == 0 {
		return nil
	}
	return b.Write(0, b.staging)
}

func (b *buffer) Release() { b.release("clReleaseMemObject", b.arg()) }

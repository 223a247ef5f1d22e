package cl

import (
	"errors"
	"runtime"
	"strings"
	"unsafe"

	"conform/backend"
)

type program struct {
	*device
	id      handle
	kernels map[string]*kernel
}

func (d *device) Build(source, options string) (backend.Program, error) {
	first := text("", source)
	var pinner runtime.Pinner
	pinner.Pin(first.pointer)
	defer pinner.Unpin()
	list := argument{declaration: "const char **strings", pointer: unsafe.Pointer(&first.pointer), show: first.show}
	id, err := d.create("clCreateProgramWithSource", d.contextArg(), number("cl_uint count", 1), list, null("const size_t *lengths"))
	if err != nil {
		return nil, err
	}
	p := &program{d, handle(id), map[string]*kernel{}}
	err = d.call("clBuildProgram", p.arg(), number("cl_uint num_devices", 1), array("cl_device_id *device_list", []handle{d.id}),
		text("const char *options", options), null("void *pfn_notify"), null("void *user_data"))
	if err == nil {
		return p, nil
	}
	defer p.Release()
	if errors.Is(err, backend.ErrMemory) {
		return nil, err
	}
	q := querier{lib: d.library, function: "clGetProgramBuildInfo", subject: []argument{p.arg(), d.idArg()}}
	return nil, &backend.BuildError{Log: strings.TrimSpace(err.Error() + "\n" + q.text("CL_PROGRAM_BUILD_LOG", 0x1183))}
}

func (p *program) arg() argument { return object("cl_program program", p.id) }

func (p *program) Kernel(name string) (backend.Kernel, error) {
	if k, ok := p.kernels[name]; ok {
		return k, nil
	}
	id, err := p.create("clCreateKernel", p.arg(), text("const char *kernel_name", name))
	if err != nil {
		return nil, err
	}
	k := &kernel{device: p.device, id: handle(id)}
	p.kernels[name] = k
	q := querier{lib: p.library, function: "clGetKernelWorkGroupInfo", subject: []argument{k.arg(), p.idArg()}}
	k.maxGroupSize = int(q.number("CL_KERNEL_WORK_GROUP_SIZE", 0x11B0))
	return k, q.err
}

func (p *program) Release() {
	for _, k := range p.kernels {
		p.release("clReleaseKernel", k.arg())
	}
	p.release("clReleaseProgram", p.arg())
}

type kernel struct {
	*device
	id           handle
	maxGroupSize int
}

func (k *kernel) arg() argument { return object("cl_kernel kernel", k.id) }

func (k *kernel) MaxGroupSize() int { return k.maxGroupSize }

func (k *kernel) Launch(r backend.Range, args []backend.Arg) error {
	for i, a := range args {
		const declaration = "const void *arg_value"
		size, value := a.Local, null(declaration)
		switch {
		case a.Value != nil:
			size, value = len(a.Value), memory(declaration, a.Value)
		case a.Local == 0:
			id := []handle{0}
			if b, ok := a.Buffer.(*buffer); ok {
				id[0] = b.id
			}
			size, value = int(unsafe.Sizeof(id[0])), array(declaration, id)
		}
		if err := k.call("clSetKernelArg", k.arg(), number("cl_uint arg_index", i), number("size_t arg_size", size), value); err != nil {
			return err
		}
	}
	return k.call("clEnqueueNDRangeKernel", k.command(k.arg(), number("cl_uint work_dim", len(r.Global)),
		array("size_t *global_work_offset", r.Offset), array("size_t *global_work_size", r.Global), array("size_t *local_work_size", r.Local))...)
}

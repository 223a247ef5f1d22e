package cl

import (
	"slices"

	"conform/backend"
)

// device is a context with one queue.
type device struct {
	*library
	facts              backend.Facts
	id, context, queue handle
	// staging stands in for mapped memory on devices that have their own.
	staging []byte
}

func (l *library) open(platform, id handle, facts backend.Facts) (*device, error) {
	const contextPlatform = 0x1084
	context, err := l.create("clCreateContext", array("cl_context_properties *properties", []handle{contextPlatform, platform, 0}),
		number("cl_uint num_devices", 1), array("cl_device_id *devices", []handle{id}), null("void *pfn_notify"), null("void *user_data"))
	if err != nil {
		return nil, err
	}
	d := &device{library: l, facts: facts, id: id, context: handle(context)}
	queue, err := l.create("clCreateCommandQueue", d.contextArg(), d.idArg(), number("cl_command_queue_properties properties", 0))
	if err != nil {
		d.release("clReleaseContext", d.contextArg())
		return nil, err
	}
	d.queue = handle(queue)
	return d, nil
}

func (d *device) idArg() argument      { return object("cl_device_id device", d.id) }
func (d *device) contextArg() argument { return object("cl_context context", d.context) }
func (d *device) queueArg() argument   { return object("cl_command_queue command_queue", d.queue) }

// command returns the arguments of a clEnqueue function, given those in the middle.
func (d *device) command(args ...argument) []argument {
	return slices.Concat([]argument{d.queueArg()}, args, noEvents)
}

// release lets go of an object. A failure leaves nothing to do, and shows in the trace.
func (d *device) release(function string, object argument) { _ = d.call(function, object) }

func (d *device) Facts() *backend.Facts { return &d.facts }

func (d *device) Finish() error { return d.call("clFinish", d.queueArg()) }

func (d *device) Release() {
	d.release("clReleaseCommandQueue", d.queueArg())
	d.release("clReleaseContext", d.contextArg())
}

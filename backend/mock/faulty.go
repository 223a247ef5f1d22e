package mock

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"conform/backend"
	"conform/typeinfo"
)

// driver adds a script's faults to another driver.
type driver struct {
	script Script
	marks  registry
	inner  backend.Driver
	// chances stands in for the journals where the script has no folder.
	chances map[string]int
}

// strike is a fault that takes its chance, and the sites that it concerns.
type strike struct {
	*Fault
	sites []*site
}

// strikes returns the faults that strike at a step, for some of the sites of a program.
func (d *driver) strikes(step Step, sites []*site, p *program) (all []strike) {
	for i := range d.script.Faults {
		f := &d.script.Faults[i]
		if cmp.Or(f.At, Launch) != step || len(sites) == 0 && f.Kind.changesOutput() {
			continue
		}
		concerned := slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return !f.concerns(s, p.sites, p.options) })
		if len(concerned) == 0 && (len(sites) > 0 || !f.concernsAny(p.options)) {
			continue
		}
		if chance := d.note(fmt.Sprint("fault", i)) - f.After; chance >= 0 && (f.Times == 0 || chance < f.Times) {
			d.note(strikes)
			all = append(all, strike{f, concerned})
		}
	}
	return all
}

// disrupt carries out the faults that keep a step from being taken.
func disrupt(step Step, strikes []strike) error {
	var log string
	for _, s := range strikes {
		switch s.Kind {
		case Crash:
			fmt.Fprintln(os.Stderr, "mock: segmentation fault")
			os.Exit(139)
		case Killed:
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			time.Sleep(time.Hour)
		case Hang:
			time.Sleep(time.Hour)
		case OutOfMemory:
			return fmt.Errorf("mock: %w", backend.ErrMemory)
		case Chatter:
			_, _ = fmt.Fprintln(os.Stdout, "mock: a driver's debugging output")
		case Refuse:
			for _, site := range s.sites {
				log += site.file + ":1:1: error: mock refuses " + site.name + "\n"
			}
			fallthrough
		case RefuseMutely:
			log += "mock: refused\n"
		}
	}
	switch {
	case log == "":
		return nil
	case step == Build:
		return &backend.BuildError{Log: log}
	}
	return errors.New(log)
}

func (d *driver) step(step Step, p *program) error { return disrupt(step, d.strikes(step, p.sites, p)) }

func (d *driver) List(trace io.Writer) ([]backend.Facts, error) {
	devices, err := d.inner.List(trace)
	shown := make([]backend.Facts, len(devices))
	for i, f := range devices {
		shown[i] = d.script.disguise(f)
	}
	return shown, err
}

func (d *driver) Open(platform, index int, trace io.Writer) (backend.Device, error) {
	d.note(string(Open))
	if err := d.step(Open, &program{}); err != nil {
		return nil, err
	}
	inner, err := d.inner.Open(platform, index, trace)
	if err != nil {
		return nil, err
	}
	return &device{inner, d, d.script.disguise(*inner.Facts())}, nil
}

type device struct {
	backend.Device
	driver *driver
	facts  backend.Facts
}

func (d *device) Facts() *backend.Facts { return &d.facts }

func (d *device) NewBuffer(size int) (backend.Buffer, error) {
	if err := d.driver.step(Allocate, &program{}); err != nil {
		return nil, err
	}
	return d.Device.NewBuffer(size)
}

func (d *device) Build(source, options string) (_ backend.Program, err error) {
	d.driver.note(string(Build))
	p := &program{driver: d.driver, sites: d.driver.marks.sites(source), options: options}
	if err = d.driver.step(Build, p); err == nil {
		p.inner, err = d.Device.Build(source, options)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

type program struct {
	inner   backend.Program
	driver  *driver
	sites   []*site
	options string
}

func (p *program) Kernel(name string) (backend.Kernel, error) {
	inner, err := p.inner.Kernel(name)
	return &kernel{inner, p, inKernel(p.sites, name)}, err
}

func (p *program) Release() {
	_ = p.driver.step(Release, p) // Releasing has no way to fail.
	p.inner.Release()
}

type kernel struct {
	backend.Kernel
	program *program
	sites   []*site
}

func (k *kernel) Launch(r backend.Range, args []backend.Arg) error {
	l := decode(k.sites, r, args)
	// A kernel without sites is the harness's trivial one, whose last argument counts its work-items.
	if l.lanes > 0 || len(k.sites) == 0 && number(args[len(args)-1]) > 0 {
		if err := k.program.driver.step(Compute, &program{options: k.program.options}); err != nil {
			return err
		}
	}
	if l.lanes == 0 {
		// A launch that runs no case meets only the faults that are for every launch.
		if err := disrupt(Launch, k.program.driver.strikes(Launch, nil, k.program)); err != nil {
			return err
		}
		return k.Kernel.Launch(r, args)
	}
	if l.check == nil {
		k.program.driver.note(l.name)
	}
	strikes := k.program.driver.strikes(Launch, []*site{l.site}, k.program)
	if err := disrupt(Launch, strikes); err != nil || slices.ContainsFunc(strikes, func(s strike) bool { return s.Kind == Dropped }) {
		return err
	}
	if len(strikes) == 0 {
		return k.Kernel.Launch(r, args)
	}
	before, after := typeinfo.NewColumn(l.outType, l.lanes), typeinfo.NewColumn(l.outType, l.lanes)
	err := errors.Join(l.out.Read(l.offset, before.Bytes), k.Kernel.Launch(r, args), l.out.Read(l.offset, after.Bytes))
	for _, s := range strikes {
		err = errors.Join(err, l.spoil(s.Fault, before, after))
	}
	return errors.Join(err, l.out.Write(l.offset, after.Bytes))
}

// spoil applies a fault to a launch that has run, given its output before and after.
func (l *launch) spoil(f *Fault, before, after typeinfo.Column) error {
	switch f.Kind {
	case Overrun:
		return bump(l.out, l.offset+l.size())
	case Underrun:
		return bump(l.out, l.offset-1)
	case SpoilInput:
		return bump(l.in[0], 0)
	case WrongLane, Unwritten:
		lanes, err := l.struck(f)
		for _, i := range lanes {
			if f.Kind == Unwritten {
				after.Set(i, before.At(i))
			} else {
				// The top bit of an exponent is beyond any tolerance.
				after.Set(i, after.At(i)^l.outType.SignBit()>>1)
			}
		}
		return err
	default:
		return nil
	}
}

// bump changes a byte, in a way that a second call does not undo.
func bump(b backend.Buffer, offset int) error {
	value := []byte{0}
	err := b.Read(offset, value)
	value[0]++
	return errors.Join(err, b.Write(offset, value))
}

// struck returns the lanes that a fault strikes.
func (l *launch) struck(f *Fault) (lanes []int, err error) {
	if f.Operands == nil {
		return []int{f.Lane % l.lanes}, nil
	}
	in := make([]typeinfo.Column, len(f.Operands))
	for k := range in {
		in[k] = typeinfo.NewColumn(l.check.Data.In[k], l.lanes)
		err = errors.Join(err, l.in[k].Read(0, in[k].Bytes))
	}
	for i := range l.lanes {
		if slices.EqualFunc(in, f.Operands, func(c typeinfo.Column, bits uint64) bool { return c.At(i) == bits }) {
			lanes = append(lanes, i)
		}
	}
	return lanes, err
}

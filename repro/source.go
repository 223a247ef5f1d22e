package repro

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/template"
	"time"

	"conform/backend"
	"conform/harness/check"
	"conform/kernels"
	"conform/results"
	"conform/results/record"
	"conform/results/report"
	"conform/typeinfo"
)

var (
	//go:embed case.c.tmpl
	caseText string
	// hostText is the part of a file that is the same for every case.
	//go:embed host.c.txt
	hostText string

	caseTemplate = template.Must(template.New("case").Funcs(template.FuncMap{
		"quote": quote, "lines": quoteLines, "comment": comment, "hex": hex, "list": list,
	}).Parse(caseText))
)

const (
	// guardBytes lie before and after the output, and keep it aligned for any vector.
	guardBytes = 1024
	// flakeLaunches is how often a file launches the kernel for an intermittent fault.
	flakeLaunches = 1000
)

// file is what the template reads.
type file struct {
	*record.Header
	*expectation
	Name, Story     string
	Facts           *backend.Facts
	Extensions      []string
	Source, Kernel  string
	Options         string
	Standard        backend.Version
	Range           backend.Range
	Shared          bool
	Args            []argument
	Out             typeinfo.Column
	Guard, After    int
	Launches, Limit int
}

// argument is a kernel argument. Kind names a constant of the C file.
type argument struct {
	Kind string
	Data typeinfo.Column
	Size int
}

// token stands for a buffer when the arguments of a launch are worked out.
type token struct {
	backend.Buffer
	argument
}

// Source returns the C file for an outcome of a run on the reducer's device.
func (r *Reducer) Source(ctx context.Context, h *record.Header, o *results.Outcome) (_ []byte, err error) {
	// A suite's own bug is a Crash in a worker, and must not cost the run its reports here.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the case's host code panics: %v", cause)
		}
	}()
	reduced, err := r.reduce(ctx, o)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = reduced.write(&text, r.Env, h)
	return text.Bytes(), err
}

func (r *reproducer) write(w io.Writer, env *check.Env, h *record.Header) error {
	var checks []*check.Check
	var subject int
	for _, c := range r.Program {
		if c == r.Subject {
			subject = len(checks)
		}
		if made := c.Make(env); made.Skip == "" {
			checks = append(checks, made)
		}
	}
	c, program := checks[subject], kernels.Render(checks, env.Device, env.Options(r.Subject.Options))
	block := r.Excerpt.Fill(c)
	f := &file{
		Header: h, expectation: r.expect(c, &block), Name: r.Subject.Name, Story: r.story(h), Facts: env.Device,
		Source: program.Source, Kernel: program.Entries[subject].Kernel, Options: env.Options(r.Subject.Options),
		Shared: c.Kernel == nil, Out: block.Want, Guard: guardBytes, After: guardBytes, Launches: 1,
	}
	if len(f.Lanes) == 0 {
		return fmt.Errorf("the sampled inputs of %s have no result that the specification fixes", f.Name)
	}
	// The version that conform added follows the device, where the case's or the user's does not.
	if own := env.Device.Language().Option(); !strings.Contains(env.BuildOptions+r.Subject.Options, "-cl-std=") && strings.HasPrefix(f.Options, own) {
		f.Standard, f.Options = env.Device.Language(), strings.TrimSpace(strings.TrimPrefix(f.Options, own))
	}
	f.Extensions = slices.DeleteFunc(slices.Clone(r.Subject.Needs), func(need string) bool { return !slices.Contains(env.Device.Extensions, need) })
	if c.Kernel != nil && c.Kernel.ExactOutput {
		f.After = 0
	}
	if r.Outcome.Status == results.Flake {
		f.Launches = flakeLaunches
	}
	timeout, err := time.ParseDuration(h.Settings.Timeout)
	if err != nil {
		return err
	}
	f.Limit = int(math.Ceil(timeout.Seconds()))
	f.launch(program.Entries[subject], &block)
	if err := caseTemplate.Execute(w, f); err != nil {
		return err
	}
	_, err = io.WriteString(w, hostText)
	return err
}

// launch sets the range and the arguments, as the harness would.
func (f *file) launch(entry kernels.Entry, b *check.Block) {
	in := make([]backend.Buffer, len(b.In))
	for k, column := range b.In {
		if column.Len() > 0 {
			in[k] = token{argument: argument{Kind: "INPUT", Data: column}}
		}
	}
	var args []backend.Arg
	f.Range, args = entry.Launch(b.Want.Len(), kernels.GroupLimit(f.Options, f.Facts.MaxGroupSize), in, token{argument: argument{Kind: "OUTPUT"}}, guardBytes)
	for _, arg := range args {
		a := argument{Kind: "NO_BUFFER"}
		switch buffer, isBuffer := arg.Buffer.(token); {
		case isBuffer:
			a = buffer.argument
		case arg.Value != nil:
			a = argument{Kind: "VALUE", Data: typeinfo.Column{Type: typeinfo.UChar, Bytes: arg.Value}}
		case arg.Local > 0:
			a = argument{Kind: "LOCAL", Size: arg.Local}
		}
		f.Args = append(f.Args, a)
	}
}

// story says what the device did.
func (r *reproducer) story(h *record.Header) string {
	o := r.Outcome
	if o.Status == results.Pass {
		return "The case passes. This file runs a sample of its inputs.\n"
	}
	text := fmt.Sprintf("%s, with the program and the inputs below:\n", o.Status)
	if o.Batch = nil; !r.Confirmed {
		text = fmt.Sprintf("%s in the run. This cut-down case was NOT SEEN to fail, so prefer the replay command.\n", o.Status)
	}
	if len(r.Program) > 1 {
		for _, c := range r.Program {
			o.Batch = append(o.Batch, c.Name)
		}
	}
	return text + "\n" + report.Detail(h, &o, report.Full)
}

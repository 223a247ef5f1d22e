// Bench times conform beside an existing build of the Khronos OpenCL-CTS, on
// one device, with cold and with warm caches.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"time"

	"conform/cl"
	"conform/harness"
	"conform/harness/worker"
)

func main() {
	worker.ServeIfAsked(nil, cl.Driver{})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	var b bench
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&b.cts, "cts", "", "the `folder` in which the CTS was built")
	flags.StringVar(&b.conform, "conform", "bin/conform", "the `program` to time")
	flags.DurationVar(&b.limit, "limit", 30*time.Minute, "stop each run of the CTS after this long")
	selector := flags.String("device", "", "the device, as for conform run")
	only := flags.String("only", "", "a regular `expression` for the rows to run")
	warm := flags.Bool("warm", true, "repeat each run with the caches that the first one filled")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if b.cts == "" {
		return errors.New("name the folder in which you built the CTS: make bench CTS=folder")
	}
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	rows, err := b.rows(wanted)
	if err != nil {
		return err
	}
	devices, err := harness.Devices(ctx, nil)
	if err != nil {
		return err
	}
	if b.device, err = harness.Choose(devices, *selector); err != nil {
		return err
	}

	const line = "%-20s %-5s %10s %10s %8s %18s\n"
	fmt.Fprintf(out, "%s (%s %s)\n"+line, b.device.Name, b.device.Platform, b.device.Driver, "suite", "cache", "CTS", "conform", "ratio", "lanes compared")
	caches := []string{"cold", "warm"}
	if !*warm {
		caches = caches[:1]
	}
	for _, r := range rows {
		err := b.compare(ctx, r, caches, func(cache string, theirs, ours timing) {
			fmt.Fprintf(out, line, r.name, cache, theirs, ours, theirs.over(ours), ours.lanes)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

// Package cli is the conform command: flags, wiring and terminal output.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"conform/cl"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/worker"
)

// errGateFailed ends a command that has already said what failed.
var errGateFailed = errors.New("the gate failed")

// Main runs the command with the given suites, and exits: with 0 if the gate
// passed, 1 if it failed, and 2 if there is no verdict.
func Main(suites ...check.Suite) {
	worker.ServeIfAsked(suites, cl.Driver{})
	cases := catalog.New(suites)
	root := &cobra.Command{Use: "conform", Short: "Check an OpenCL driver against exact references", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(devicesCommand(), listCommand(cases), runCommand(cases))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if errors.Is(err, errGateFailed) {
		os.Exit(1)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "conform:", err)
		os.Exit(2)
	}
}

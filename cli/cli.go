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
	"conform/results"
)

// errGateFailed ends a command that has already said what failed.
var errGateFailed = errors.New("the gate failed")

// Main runs the command with the given suites, and exits: with 0 if the gate
// passed, 1 if it failed, and 2 if there is no verdict.
func Main(suites ...check.Suite) {
	worker.ServeIfAsked(suites, cl.Driver{})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	switch err := rootCommand(catalog.New(suites)).ExecuteContext(ctx); {
	case err == nil:
		os.Exit(0)
	case errors.Is(err, errGateFailed):
		os.Exit(1)
	default:
		fmt.Fprintln(os.Stderr, "conform:", results.Printable(err.Error()))
		os.Exit(2)
	}
}

func rootCommand(cases *catalog.Catalog) *cobra.Command {
	root := &cobra.Command{
		Use: "conform", Version: conformVersion(), SilenceErrors: true, SilenceUsage: true,
		Long: `conform checks an OpenCL driver against exact references.

Exit status: 0, the gate passed; 1, it failed; 2, no verdict.`,
		Example: `  conform devices
  conform run integer_ops
  conform run --baseline ci/baselines --output results`,
		// A script that lost its subcommand must not pass.
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(cmd.ErrOrStderr())
			return errors.Join(cmd.Help(), errors.New("name a command"))
		},
	}
	root.SetVersionTemplate("conform {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		devicesCommand(),
		listCommand(cases),
		runCommand(cases),
		reproCommand(cases),
		fuzzCommand(cases),
		reportCommand(cases),
		mergeCommand(cases),
		diffCommand(),
		versionCommand(),
	)
	return root
}

// takes accepts from least to most arguments, and otherwise shows the usage.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

package cli

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"conform/harness/catalog"
	"conform/repro"
	"conform/results/diff"
	"conform/results/record"
	"conform/results/report"
)

func completeFolders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func reportCommand(cases *catalog.Catalog) *cobra.Command {
	var files gateFlags
	var output string
	cmd := &cobra.Command{
		Use: "report DIR", Short: "Judge a stored run again, and write its reports", Args: takes(1, 1),
		Long: `Judge a stored run again, and write its reports. No device is needed.

The run's own baseline and flakes apply, unless --baseline or --flakes replaces
them. With those, DIR is left as it is, and reports go to --output if it is given.`,
		Example: `  conform report results
  conform report results --baseline new-fails.txt --output rejudged`,
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			amend, err := files.load(cases)
			if err = errors.Join(err, refuseEmpty(cmd, "output")); err != nil {
				return err
			}
			var folder *record.Folder
			if output == "" && !files.given() && holdsRecord(args[0]) {
				if folder, err = record.Claim(args[0], true); err != nil {
					return err
				}
				defer folder.Release()
			}
			run, err := record.Read(args[0])
			if err != nil {
				return err
			}
			amend(&run.Expected)
			if output != "" {
				return publishCopy(cmd.OutOrStdout(), run, output, args)
			}
			return publishStored(cmd.OutOrStdout(), run, folder, args)
		},
	}
	files.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "new or empty `DIR` for a copy of the run and its reports")
	return cmd
}

func holdsRecord(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, record.FileName))
	return err == nil
}

func mergeCommand(cases *catalog.Catalog) *cobra.Command {
	var files gateFlags
	var output string
	cmd := &cobra.Command{
		Use: "merge DIR... --output DIR", Short: "Join the shards of a run, and judge the whole", Args: takes(1, math.MaxInt),
		Long: `Join the shards of a run, and judge the whole. No device is needed.

Every shard must be there once, finished, and from the same driver and settings.
The shards' own baseline and flakes apply, unless --baseline or --flakes replaces them.`,
		Example:           "  conform merge shard-* --output results",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, shards []string) error {
			if output == "" {
				return errors.New("merge needs --output, a new or empty folder")
			}
			amend, err := files.load(cases)
			if err != nil {
				return err
			}
			run, err := record.Merge(shards, amend)
			if err != nil {
				return err
			}
			return publishCopy(cmd.OutOrStdout(), run, output, shards)
		},
	}
	files.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "new or empty `DIR` for the merged record and its reports")
	return cmd
}

// publishCopy stores a run that came from the source folders in a new one, with its reports.
func publishCopy(out io.Writer, run *record.Run, dir string, sources []string) error {
	folder, err := record.Claim(dir, false)
	if err != nil {
		return err
	}
	defer folder.Release()
	if err := folder.Save(run); err != nil {
		return err
	}
	return publishStored(out, run, folder, sources)
}

func publishStored(out io.Writer, run *record.Run, folder *record.Folder, sources []string) error {
	r, err := report.New(run)
	if err != nil {
		return err
	}
	if folder != nil {
		err = repro.Collect(r, folder.Path, sources)
	}
	return publish(out, r, folder, err)
}

func diffCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "diff OLD NEW", Short: "Show what changed between two stored runs", Args: takes(2, 2),
		Long: `Show what changed between two stored runs: regressions, fixes, cases newly
skipped, accuracy lost within the bound, and device facts. Baselines play no part.

Exit status: 0, no regression; 1, a case regressed, is newly skipped or lost its
result, or the device lost an extension or a feature; 2, nothing to compare.`,
		Example:           "  conform diff last-night tonight",
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			runs, err := record.ReadAll(args...)
			if err != nil {
				return err
			}
			d, limit := diff.Compare(runs[0], runs[1]), 25
			if all {
				limit = math.MaxInt
			}
			switch _, err := io.WriteString(cmd.OutOrStdout(), report.DiffText(d, limit)); {
			case err != nil:
				return err
			case d.Regressed():
				return errGateFailed
			case d.Compared == 0:
				return errors.New("the runs have no finished case in common")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every change, not the first 25 of each kind")
	return cmd
}

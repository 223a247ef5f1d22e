package cli

import (
	"bufio"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"conform/harness/catalog"
	"conform/harness/check"
)

const patternHelp = `A case is named suite/operation/type/form. A pattern matches whole segments
from the left, and * stands for any text within a segment. With no pattern,
every case of the tier is selected.`

func listCommand(cases *catalog.Catalog) *cobra.Command {
	var tier check.Tier
	cmd := &cobra.Command{
		Use: "list [PATTERN...]", Short: "List the cases, one name a line",
		Long: "List the cases, one name a line. No device is needed.\n\n" + patternHelp,
		Example: `  conform list integer_ops/abs
  conform list --tier full 'conversions/*_sat*/double'`,
		ValidArgsFunction: completeNames(cases),
		RunE: func(cmd *cobra.Command, patterns []string) error {
			selected, err := cases.Select(patterns, tier)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			for i := range selected {
				_, _ = out.WriteString(selected[i].Name + "\n")
			}
			return out.Flush()
		},
	}
	registerTier(cmd, &tier)
	return cmd
}

// completeNames completes case names in a shell, one segment at a time.
func completeNames(cases *catalog.Catalog) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp
		matches, _ := cases.Select([]string{typed + "*"}, check.Exhaustive) // no match, no completion
		completions := make([]cobra.Completion, len(matches))
		for i, c := range matches {
			completions[i] = c.Name
			if at := strings.IndexByte(c.Name[min(len(typed), len(c.Name)):], '/'); at >= 0 {
				completions[i] = c.Name[:len(typed)+at+1]
				directive |= cobra.ShellCompDirectiveNoSpace
			}
		}
		slices.Sort(completions)
		return slices.Compact(completions), directive
	}
}

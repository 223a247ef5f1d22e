package cli

import (
	"bufio"

	"github.com/spf13/cobra"

	"conform/harness/catalog"
	"conform/harness/check"
)

func listCommand(cases *catalog.Catalog) *cobra.Command {
	var tierName string
	cmd := &cobra.Command{
		Use: "list [PATTERN...]", Short: "List the cases, one name a line",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			tier, err := check.ParseTier(tierName)
			if err != nil {
				return err
			}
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
	cmd.Flags().StringVar(&tierName, "tier", "quick", "quick, full or exhaustive")
	return cmd
}

package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"conform/harness"
)

func devicesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "devices", Short: "List the OpenCL devices", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices, err := harness.Devices(cmd.Context(), nil)
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			_, _ = fmt.Fprintln(table, "INDEX\tTYPE\tDEVICE\tPLATFORM\tDRIVER\tOPENCL")
			for i, d := range devices {
				_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\n", i, d.Kind, d.Name, d.Platform, d.Driver, d.Version)
			}
			return table.Flush()
		},
	}
}

package cli

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"conform/backend"
	"conform/harness"
	"conform/results"
	"conform/results/record"
)

func devicesCommand() *cobra.Command {
	var trace traceFlag
	cmd := &cobra.Command{
		Use: "devices", Short: "List the OpenCL devices", Args: takes(0, 0),
		Long: "List the OpenCL devices. --device takes an index, a type or part of a name from this list.",
		Example: `  conform devices
  OCL_ICD_VENDORS=build/icd conform devices`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices, err := harness.Devices(cmd.Context(), trace.writer())
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			_, _ = fmt.Fprintln(table, "INDEX\tTYPE\tDEVICE\tPLATFORM\tDRIVER\tOPENCL")
			for i, d := range devices {
				_, _ = fmt.Fprintln(table, results.Printable(fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%s", i, d.Kind, d.Name, d.Platform, d.Driver, d.Version)))
			}
			return table.Flush()
		},
	}
	trace.register(cmd)
	return cmd
}

// describe returns what a record keeps about a device, which the user chose with selector.
func describe(d *backend.Facts, selector string) record.Device {
	device := record.Device{
		Name: d.Name, Platform: d.Platform, Driver: d.Driver,
		Extensions: slices.Sorted(slices.Values(d.Extensions)),
		Features:   slices.Sorted(slices.Values(d.LanguageFeatures)),
		Facts: map[string]string{
			"vendor":                  d.Vendor,
			"type":                    d.Kind.String(),
			"OpenCL version":          d.VersionText,
			"OpenCL C versions":       fmt.Sprint(d.Languages),
			"address bits":            strconv.Itoa(d.AddressBits),
			"embedded profile":        strconv.FormatBool(d.Embedded),
			"images":                  strconv.FormatBool(d.Images),
			"non-uniform work-groups": strconv.FormatBool(d.NonUniformGroups),
			"half FP config":          fmt.Sprintf("%#x", d.HalfFP),
			"float FP config":         fmt.Sprintf("%#x", d.FloatFP),
			"double FP config":        fmt.Sprintf("%#x", d.DoubleFP),
			"max work-group size":     strconv.Itoa(d.MaxGroupSize),
			"max work-item sizes":     fmt.Sprint(d.MaxItemSizes),
			"max parameter size":      strconv.Itoa(d.MaxParameterSize),
		},
		Capacity: map[string]string{
			"compute units":   strconv.Itoa(d.ComputeUnits),
			"global memory":   strconv.FormatUint(d.GlobalMemory, 10),
			"max allocation":  strconv.FormatUint(d.MaxAllocation, 10),
			"local memory":    strconv.FormatUint(d.LocalMemory, 10),
			"constant memory": strconv.FormatUint(d.ConstantMemory, 10),
		},
		Selector:    selector,
		Environment: map[string]string{},
	}
	variables := slices.Clone(record.LoaderVariables)
	if selector == "" {
		variables = append(variables, "CL_DEVICE_TYPE", "CL_PLATFORM_INDEX", "CL_DEVICE_INDEX")
	}
	for _, variable := range variables {
		if value := os.Getenv(variable); value != "" {
			device.Environment[variable] = value
		}
	}
	return device
}

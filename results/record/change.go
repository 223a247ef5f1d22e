package record

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Change is one way in which two headers differ.
type Change struct {
	What string
	// Old and New are empty where the value is absent.
	Old, New string
	// Lost marks an extension or feature that only the old device has.
	Lost bool
}

func (c Change) String() string {
	switch {
	case c.Old == "":
		return fmt.Sprintf("%s: gained %s", c.What, c.New)
	case c.New == "":
		return fmt.Sprintf("%s: lost %s", c.What, c.Old)
	}
	return fmt.Sprintf("%s: %s -> %s", c.What, c.Old, c.New)
}

type changes []Change

func (c *changes) value(what, before, after string) {
	if before != after {
		*c = append(*c, Change{What: what, Old: before, New: after})
	}
}

func (c *changes) table(before, after map[string]string) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		c.value(key, before[key], after[key])
	}
}

func (c *changes) set(what string, before, after []string, capability bool) {
	for _, item := range without(before, after) {
		*c = append(*c, Change{What: what, Old: item, Lost: capability})
	}
	for _, item := range without(after, before) {
		*c = append(*c, Change{What: what, New: item})
	}
}

// without returns the items that are not among others.
func without(items, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool {
		_, found := slices.BinarySearch(others, item)
		return found
	})
}

// DriverChanges lists what shows that two devices are not the same driver on
// the same kind of hardware.
func DriverChanges(before, after Device) []Change {
	var c changes
	c.value("device", before.Name, after.Name)
	c.value("platform", before.Platform, after.Platform)
	c.value("driver", before.Driver, after.Driver)
	c.table(before.Facts, after.Facts)
	c.set("extension", before.Extensions, after.Extensions, true)
	c.set("feature", before.Features, after.Features, true)
	return c
}

// CapacityChanges lists the differences in memory, compute units and the like.
func CapacityChanges(before, after Device) []Change {
	var c changes
	c.table(before.Capacity, after.Capacity)
	return c
}

// SettingChanges lists the differences in what two runs were asked to do.
func SettingChanges(before, after Header) []Change {
	var c changes
	a, b := before.Settings, after.Settings
	c.value("conform version", before.Version, after.Version)
	c.value("tier", a.Tier, b.Tier)
	c.value("seed", strconv.FormatUint(a.Seed, 10), strconv.FormatUint(b.Seed, 10))
	c.value("build options", a.BuildOptions, b.BuildOptions)
	c.value("timeout", a.Timeout, b.Timeout)
	c.set("skips", a.Skips, b.Skips, false)
	if before.Selection != after.Selection {
		c = append(c, Change{What: "selection", Old: before.Selection.String(), New: after.Selection.String()})
	}
	return c
}

// conflicts lists why the outcomes of two runs must not be mixed.
func conflicts(a, b Header) changes {
	return append(DriverChanges(a.Device, b.Device), SettingChanges(a, b)...)
}

// String lists the first few changes, each on an indented line of its own.
func (c changes) String() string {
	const shown = 8
	var text strings.Builder
	for _, change := range c[:min(len(c), shown)] {
		text.WriteString("\n  " + change.String())
	}
	if len(c) > shown {
		fmt.Fprintf(&text, "\n  and %d more", len(c)-shown)
	}
	return text.String()
}

// Package options vets the user's build options, so that none of them can make
// a correct driver fail: each is harmless, is judged accordingly, or is refused.
package options

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"conform/backend"
)

// oldestLanguage is the first that has everything the kernels take for granted.
const oldestLanguage backend.Version = 120

// refusals gives the options that no reference allows for, under their names
// in OpenCL, Clang and NVIDIA's compiler.
var refusals = []struct {
	option *regexp.Regexp
	reason string
}{
	{
		regexp.MustCompile(`^-(cl-|f)(fast-relaxed-math|fast-math|unsafe-math-optimizations|finite-math-only|no-signed-zeros|mad-enable)$` +
			`|^-f(associative-math|reciprocal-math|approx-func|no-honor-|fp-contract=fast|fp-model=fast|denormal-fp-math)|^-Ofast$|^--?use_fast_math$`),
		"it lets floating-point results differ from the references; `conform run 'math/*/*/*relaxed'` checks the bounds that relaxed math keeps",
	},
	{
		regexp.MustCompile(`^-(cl-single-precision-constant|funsigned-char|fno-signed-char|cl-ext=.*)$`),
		"it changes what the kernels' source means",
	},
	{regexp.MustCompile(`^-cl-strict-aliasing$`), "the kernels read the same memory as scalars and as vectors"},
	{regexp.MustCompile(`^-(Werror(=.*)?|pedantic-errors)$`), "the kernels use extreme constants on purpose, and compilers may warn about those"},
	{
		regexp.MustCompile(`^-[DU](__|CL_|(cl_\w*|[a-z0-9_]+)([=(]|$))`),
		"the macro may replace a name in the kernels or one that the compiler defines; give it a capital letter and a prefix of your own",
	},
}

// Vet returns the device as the options leave it: with an older language, for
// instance. It returns an error for an option that cannot be judged.
func Vet(options string, device backend.Facts) (*backend.Facts, error) {
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(options))
	for i, option := range words {
		if (option == "-D" || option == "-U") && i+1 < len(words) {
			option += words[i+1]
		}
		if reason := apply(option, &device); reason != "" {
			return nil, fmt.Errorf("cannot judge a build with %s: %s", option, reason)
		}
	}
	return &device, nil
}

// apply narrows the device to what an option leaves of it, or says why the option is refused.
func apply(option string, device *backend.Facts) string {
	for _, r := range refusals {
		if r.option.MatchString(option) {
			return r.reason
		}
	}
	switch {
	case strings.HasPrefix(option, "-cl-std="):
		return chooseLanguage(option, device)
	case option == "-cl-uniform-work-group-size":
		device.NonUniformGroups = false
	case option == "-cl-fp32-correctly-rounded-divide-sqrt" && !device.Has(backend.CorrectDivideSqrtFeature):
		return "the device lacks " + backend.CorrectDivideSqrtFeature
	}
	return ""
}

func chooseLanguage(option string, device *backend.Facts) string {
	var usable []string
	for i, v := range device.Languages {
		if v < oldestLanguage {
			continue
		}
		if usable = append(usable, v.Option()); v.Option() != option {
			continue
		}
		if device.Languages = slices.Clip(device.Languages[:i+1]); v < 300 {
			// Optional features came with OpenCL C 3.0, and promise nothing before it.
			device.LanguageFeatures = nil
		}
		return ""
	}
	if usable == nil {
		return "the device's compiler is older than " + oldestLanguage.Feature() + ", so leave the option out"
	}
	return "use one of " + strings.Join(usable, ", ")
}

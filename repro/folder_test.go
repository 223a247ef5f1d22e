package repro

import (
	"regexp"
	"strings"
	"testing"
)

func TestFileNamesArePortableAndDistinct(t *testing.T) {
	long, portable, seen := strings.Repeat("a", 300), regexp.MustCompile(`^[\w.+-]{1,120}\.c$`), map[string]string{}
	for _, name := range []string{"s/x/s0", "s/x/S0", "s/x.s0", "s/x/a<b", "s/x/a>b", "s/x/a_b", "s/x/é", long + "1", long + "2"} {
		file := strings.ToLower(fileName(name))
		if !portable.MatchString(file) || seen[file] != "" {
			t.Errorf("%q gets %q (first given to %q)", name, file, seen[file])
		}
		seen[file] = name
	}
}

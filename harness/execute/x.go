package execute

import (
	"os"
	"strconv"
)

func xenv(name string, d int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return d
}

var xChunk, xBudget, xSweep = xenv("XC", 4), xenv("XM", 6), xenv("XS", 27)

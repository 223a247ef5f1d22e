package harness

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

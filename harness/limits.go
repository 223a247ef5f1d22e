package harness

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"conform/backend"
)

const (
	// A worker is allowed workerMemory of the host's memory, its driver's
	// compiler included, and needs contextMemory of a GPU's.
	workerMemory  = 3 << 29
	contextMemory = 1 << 30
	// Past maxGPUJobs, processes mostly wait for their turn on the device.
	maxGPUJobs = 16
)

// defaultJobs returns as many workers as the cores and the memory can carry.
func defaultJobs(device *backend.Facts, cores int, memory uint64) int {
	jobs := min(uint64(cores), memory/workerMemory)
	if device.Kind&backend.CPU == 0 {
		jobs = min(jobs, device.GlobalMemory/contextMemory, maxGPUJobs)
	}
	return int(max(1, jobs))
}

// deviceShare returns the bytes that each worker's buffers may take. Together
// they leave the device half its memory, for contexts and for other users.
func deviceShare(device *backend.Facts, jobs int) uint64 {
	return device.GlobalMemory / 2 / uint64(jobs)
}

// hostMemory returns the memory of the machine, or of the container if that is less.
func hostMemory() uint64 {
	memory := uint64(math.MaxUint64)
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if n, err := limit(); err == nil {
			memory = min(memory, n)
		}
	}
	return memory
}

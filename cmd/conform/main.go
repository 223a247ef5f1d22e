// Command conform checks an OpenCL driver against exact host references.
package main

import (
	"conform/cli"
	"conform/suites"
)

func main() { cli.Main(suites.All()...) }

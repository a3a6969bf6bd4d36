// Pawl turns a paragraph in an inbox into commits that have been proved.
package main

import (
	"os"

	"pawl/pkg/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }

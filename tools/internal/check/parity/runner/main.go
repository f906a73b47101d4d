// Command runner is what the parity tool builds for each target. It does the jobs that the tool has
// left in its working folder.
package main

import (
	"fmt"
	"os"

	"github.com/salient-net/salient/core/recording/parity"
)

func main() {
	if err := parity.Serve("."); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

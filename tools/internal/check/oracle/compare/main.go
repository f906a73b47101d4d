// Command compare calls func test() of every .gd file below a folder, in Godot and on our machine. It prints each
// difference and three counts: the same answer, a clear refusal, and another answer. It fails if the last is not zero.
//
// Godot runs the scripts with all of the user's rights, so read any that you did not write.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/tools/internal/check/oracle"
)

func main() {
	var options struct {
		Folder   string `arg:"" type:"existingdir" help:"The scripts. They know it as res://."`
		Refusals bool   `help:"List the refusals of scripts that Godot runs, too."`
	}
	parser := kong.Parse(&options, kong.Description("Runs GDScript files in Godot and on our machine, and compares what they print."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	outcomes, err := oracle.CompareFolder(ctx, os.DirFS(options.Folder))
	stop()
	parser.FatalIfErrorf(err)
	if len(outcomes) == 0 {
		parser.Fatalf("no .gd file below %s has a func test()", options.Folder)
	}
	counts := map[oracle.Verdict]int{}
	byBoth := 0
	for _, o := range outcomes {
		counts[o.Verdict]++
		switch {
		case o.Verdict == oracle.Refused && !o.Godot.Compiled:
			byBoth++
		case o.Verdict == oracle.Different, o.Verdict == oracle.Refused && options.Refusals:
			fmt.Printf("%s: %s\n    %s\n", o.Path, o.Verdict, strings.ReplaceAll(o.Why, "\n", "\n    "))
		}
	}
	fmt.Printf("%s: %d\n", oracle.Same, counts[oracle.Same])
	fmt.Printf("%s: %d, of which Godot refuses %d too\n", oracle.Refused, counts[oracle.Refused], byBoth)
	fmt.Printf("%s: %d\n", oracle.Different, counts[oracle.Different])
	if counts[oracle.Different] > 0 {
		os.Exit(1)
	}
}

// Package progresstest helps tests to read the output of a command that shows its progress.
package progresstest

import "regexp"

// line matches what a meter writes to a log: the name of a stage, perhaps with a percentage.
var line = regexp.MustCompile(`(?m)^(walking|(baking|building|casting|finding|loading|reading|writing) [a-z' ]+)(: \d+%)?\n`)

// Without returns output without its lines of progress. Only a slow stage has any, so they depend on the machine.
func Without(output string) string { return line.ReplaceAllString(output, "") }

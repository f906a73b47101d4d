package surface

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	usageLine   = regexp.MustCompile(`(?m)^Usage: (.*?)(?: \[flags\])?$`)
	commandLine = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*(?: [a-z][a-z-]*)*)(?: [-<\[].*)?\n    \S`)
	flagLine    = regexp.MustCompile(`(?m)^ {2,6}(?:(-\w), )?(--[\w\[\]-]+=?)`)
	variable    = regexp.MustCompile(`\(\$(\w+)\)`)
	jobLine     = regexp.MustCompile(`(?m)^  ([a-z]+) `)
	keyLine     = regexp.MustCompile(`^(?:(\w+) = |# (\w+) is not set)`)
)

// Commands lists the commands, flags and variables that the built programs' help shows, the keys of
// the server's settings file, and the jobs of build.sh.
func Commands(ctx context.Context, root string) ([]string, error) {
	var lines []string
	for _, program := range []string{"salient", "salient-server", "salient-lobby", "salient-voice"} {
		found, err := commandsOf(ctx, filepath.Join(root, "bin", program))
		if err != nil {
			return nil, err
		}
		lines = append(lines, found...)
	}
	settings, err := output(ctx, filepath.Join(root, "bin", "salient-server"), "--check", "--map=courtyard")
	if err != nil {
		return nil, err
	}
	jobs, err := output(ctx, filepath.Join(root, "build.sh"), "help")
	for _, job := range jobLine.FindAllStringSubmatch(jobs, -1) {
		lines = append(lines, "build.sh "+job[1])
	}
	return append(lines, settingsKeys(settings)...), err
}

func commandsOf(ctx context.Context, program string) ([]string, error) {
	name := filepath.Base(program)
	help, err := output(ctx, program, "--help")
	if err != nil {
		return nil, err
	}
	lines := flagsOf(name, help)
	for _, command := range commandLine.FindAllStringSubmatch(help, -1) {
		help, err := output(ctx, program, append(strings.Fields(command[1]), "--help")...)
		if err != nil {
			return nil, err
		}
		lines = append(lines, flagsOf(name+" "+command[1], help)...)
	}
	return lines, nil
}

// flagsOf also gives the usage line, which has the arguments and the flags that are required.
func flagsOf(command, help string) (lines []string) {
	for _, usage := range usageLine.FindAllStringSubmatch(help, 1) {
		lines = append(lines, usage[1])
	}
	for _, flag := range flagLine.FindAllStringSubmatch(help, -1) {
		for _, name := range flag[1:] {
			if !slices.Contains([]string{"", "-h", "--help"}, name) {
				lines = append(lines, command+" "+name)
			}
		}
	}
	for _, name := range variable.FindAllStringSubmatch(help, -1) {
		lines = append(lines, command+" $"+name[1])
	}
	return lines
}

func settingsKeys(document string) (lines []string) {
	table := ""
	for line := range strings.Lines(document) {
		if strings.HasPrefix(line, "[") {
			table = strings.Trim(line, "[]\n") + "."
		} else if key := keyLine.FindStringSubmatch(line); key != nil {
			lines = append(lines, "settings key "+table+key[1]+key[2])
		}
	}
	return lines
}

func output(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "SALIENT_") || strings.HasPrefix(v, "COLUMNS=") })
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, strings.Join(args, " "), err)
	}
	return string(text), nil
}

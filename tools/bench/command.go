package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// stopGrace is how long a program may take to exit after an interrupt.
const stopGrace = 3 * time.Second

func command(ctx context.Context, folder, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = folder
	cmd.WaitDelay = stopGrace
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

// output runs a command and returns all that it printed. If it fails, the error holds the last lines too.
func output(cmd *exec.Cmd) (string, error) {
	text, err := cmd.CombinedOutput()
	return string(bytes.TrimSpace(text)), explain(cmd, err, string(text))
}

func explain(cmd *exec.Cmd, err error, printed string) error {
	if err == nil {
		return nil
	}
	const mostLines = 20
	lines := strings.Split(strings.TrimSpace(printed), "\n")
	tail := strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
	return fmt.Errorf("%s: %w%s", filepath.Base(cmd.Args[0]), err, strings.TrimRight("\n"+tail, "\n"))
}

// prepare runs commands in a folder, up to the first that fails.
func (b *bench) prepare(ctx context.Context, what, folder string, commands ...[]string) error {
	b.logf("preparing %s", what)
	for _, words := range commands {
		if _, err := output(command(ctx, folder, words[0], words[1:]...)); err != nil {
			return err
		}
	}
	return nil
}

// path returns the absolute path of a file in the checkout.
func (b *bench) path(name string) string { return filepath.Join(b.Root, name) }

package server

import (
	"context"
	"io"
	"os"
	"time"
)

// orphanGrace is how long an attached server may take to stop. No one is left to kill it if it is stuck.
const orphanGrace = 10 * time.Second

// attach is --attached. It returns a context that also ends when the input does, and the reader that then stands for the
// input. The system closes a pipe however the program that holds it ends.
func attach(parent context.Context, input io.Reader) (context.Context, io.Reader) {
	ctx, cancel := context.WithCancel(parent)
	reader, writer := io.Pipe()
	go func() {
		_, _ = io.Copy(writer, input) // an input that fails has ended too
		writer.Close()
		cancel()
		time.Sleep(orphanGrace)
		os.Exit(1)
	}()
	return ctx, reader
}

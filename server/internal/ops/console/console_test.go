package console

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// An input gives each of its parts to one read, and then fails for ever. An empty part is a failure too.
type input struct {
	parts []string
	err   error
	reads int
}

func (in *input) Read(into []byte) (int, error) {
	in.reads++
	if len(in.parts) == 0 {
		return 0, in.err
	}
	n := copy(into, in.parts[0])
	if n == len(in.parts[0]) {
		in.parts = in.parts[1:]
	} else {
		in.parts[0] = in.parts[0][n:]
	}
	if n == 0 {
		return 0, in.err
	}
	return n, nil
}

func serveFor(t *testing.T, in *input, length time.Duration) string {
	var out strings.Builder
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), length)
		defer cancel()
		Serve(ctx, in, &out, func(_ context.Context, line string) string { return "<" + line + ">" })
	})
	return out.String()
}

func TestLinesAreRunHoweverTheyEndAndAfterTheInputComesBack(t *testing.T) {
	for _, err := range []error{io.EOF, errors.New("a background job cannot read")} {
		in := &input{err: err, parts: []string{"\ufeffone\r\n\n tw", "o\n", "stop" + strings.Repeat(" ", 9000) + "stop\n", "", "three"}}
		if got := serveFor(t, in, time.Minute); got != "<one>\n<two>\nerror: the line is over the limit of 4096 bytes\n<three>\n" || in.reads > 70 {
			t.Errorf("with %v, %d reads gave %q", err, in.reads, got)
		}
	}
}

func TestAnEndlessInputIsReadSlowly(t *testing.T) {
	in := &input{parts: []string{strings.Repeat("y\n", 10_000)}}
	if lines := strings.Count(serveFor(t, in, 10*time.Second), "\n"); lines < 1000 || lines > readBurst+10*readsPerSecond {
		t.Errorf("%d lines in 10 s", lines)
	}
}

// Package console reads commands from a server's standard input, as a terminal or a game panel writes them. It knows
// none of the commands.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/salient-net/salient/core/common/admincmd"
)

const (
	// readsPerSecond keeps an endless input from taking a core.
	readsPerSecond, readBurst = 100, 100
	// retryInterval is the pause after the input has ended or failed. It may come back: a named pipe gets another
	// writer, and a background job is brought to the foreground.
	retryInterval = time.Second
	// bufferBytes has room for the longest line with a byte order mark and a line end.
	bufferBytes = admincmd.MaxLineBytes + len(byteOrderMark+"\r\n")
	// byteOrderMark starts what PowerShell pipes.
	byteOrderMark = "\ufeff"
)

// Serve runs each line of input and writes its reply, until ctx ends. A read that is under way then still blocks it.
func Serve(ctx context.Context, input io.Reader, output io.Writer, run func(ctx context.Context, line string) string) {
	keepRunningInBackground()
	reader := bufio.NewReaderSize(input, bufferBytes)
	limiter := rate.NewLimiter(readsPerSecond, readBurst)
	tooLong := false
	for limiter.Wait(ctx) == nil {
		data, err := reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			tooLong = true
			continue
		}
		line := strings.TrimSpace(strings.TrimPrefix(string(data), byteOrderMark))
		if tooLong {
			fmt.Fprintf(output, "error: the line is over the limit of %d bytes\n", admincmd.MaxLineBytes)
		} else if line != "" && ctx.Err() == nil {
			fmt.Fprintln(output, run(ctx, line))
		}
		tooLong = false
		if err != nil {
			select {
			case <-ctx.Done():
			case <-time.After(retryInterval):
			}
		}
	}
}

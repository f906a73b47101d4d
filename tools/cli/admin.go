package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/texttable"
)

const (
	// Each request of --follow waits as long, and takes as many events, as a server allows.
	followWait, followLimit = "25s", 1000
	// followPause lets a busy server's events collect between two requests.
	followPause = 250 * time.Millisecond
)

// An adminCommand has a subcommand for each row of the server's table.
type adminCommand struct {
	Client adminClient `embed:""`
	admincmd.Table
}

// An adminAnswer has what any route's answer may have besides its own fields.
type adminAnswer struct {
	Lines   []string
	Warning string
}

// Run serves every subcommand. The server finds the targets, and writes the text.
func (a *adminCommand) Run(c console, parsed *kong.Context) error {
	// Otherwise an unset shell variable would make a ban permanent, or a private message public.
	for _, step := range parsed.Path {
		if step.Flag != nil && step.Flag.Target.String() == "" && step.Flag.Tag.Has("json") {
			return fmt.Errorf("--%s is empty", step.Flag.Name)
		}
	}
	chosen := parsed.Selected()
	request := admincmd.Request{Command: admincmd.Find(chosen.Name), Args: chosen.Target.Addr().Interface()}
	for _, cursor := range []*admincmd.Cursor{&a.Events.Cursor, &a.Flags.Cursor} {
		if cursor.Follow {
			return a.follow(c, request, cursor)
		}
	}
	answer, err := a.Client.call(context.Background(), request)
	if err != nil {
		return err
	}
	return a.print(c, answer)
}

func (a *adminCommand) print(c console, raw json.RawMessage) error {
	if a.Client.JSON {
		return c.printJSON(raw)
	}
	var answer adminAnswer
	if err := json.Unmarshal(raw, &answer); err != nil {
		return err
	}
	for _, line := range answer.Lines {
		fmt.Fprintln(c.stdout, texttable.Escape(line))
	}
	if answer.Warning != "" {
		fmt.Fprintln(c.stderr, "salient: warning:", texttable.Escape(answer.Warning))
	}
	return nil
}

// follow prints events until it is interrupted, or the server no longer answers. With --json, each is one line.
func (a *adminCommand) follow(c console, request admincmd.Request, cursor *admincmd.Cursor) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for {
		raw, err := a.Client.call(ctx, request)
		if ctx.Err() != nil {
			return nil // an interrupt is how it ends
		}
		if err != nil && cursor.After != nil {
			return fmt.Errorf("%w; go on with --after %d", err, *cursor.After)
		}
		if err != nil {
			return err
		}
		next, err := a.printEvents(c, raw)
		if err != nil {
			return err
		}
		cursor.After = &next
		cursor.Wait = followWait
		cursor.Limit = followLimit
		time.Sleep(followPause)
	}
}

func (a *adminCommand) printEvents(c console, raw json.RawMessage) (next uint64, err error) {
	var page struct {
		Events []json.RawMessage
		Next   uint64
	}
	if err := json.Unmarshal(raw, &page); err != nil {
		return 0, err
	}
	if !a.Client.JSON {
		return page.Next, a.print(c, raw)
	}
	for _, event := range page.Events {
		if err := c.printJSON(event); err != nil {
			return 0, err
		}
	}
	return page.Next, nil
}

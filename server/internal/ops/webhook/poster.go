package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/salient-net/salient/server/internal/ops/backoff"
	"github.com/salient-net/salient/server/internal/ops/stream"
)

const (
	// postInterval keeps within Discord's 30 messages a minute for a channel.
	postInterval = 2 * time.Second
	postTimeout  = 10 * time.Second
	maxRetryWait = 5 * time.Minute
	closeTimeout = 2 * time.Second
	// maxAnswerBytes is how much of an answer is read, only so that its connection can be used again.
	maxAnswerBytes = 64 << 10
)

// A poster serves one webhook.
type poster struct {
	set    *Set
	config Config
	log    *slog.Logger
	// finish has it post what is left and stop, and abort stops it at once.
	finish, abort context.CancelFunc

	query   stream.Query
	backlog backlog
	failing bool
}

// run posts until working ends, and then what is left until alive ends or a post fails.
func (p *poster) run(alive, working context.Context) {
	retry := backoff.Backoff{Limit: maxRetryWait}
	for working.Err() == nil {
		p.collect(working, stream.MaxWait)
		if p.backlog.isEmpty() {
			continue
		}
		wait, err := p.post(alive)
		if err == nil {
			retry.Reset()
		} else {
			wait = max(wait, retry.Next())
		}
		backoff.Sleep(working, max(wait, postInterval))
	}
	p.collect(alive, 0)
	for !p.backlog.isEmpty() && alive.Err() == nil {
		if _, err := p.post(alive); err != nil {
			break
		}
	}
	p.set.dropped.Add(uint64(len(p.backlog.lines)))
}

// collect adds the stream's new records to the backlog. With none to post, it waits up to a time for one.
func (p *poster) collect(ctx context.Context, wait time.Duration) {
	p.query.Limit = stream.MaxLimit
	for more := true; more && ctx.Err() == nil; {
		p.query.Wait = 0
		if p.backlog.isEmpty() {
			p.query.Wait = wait
		}
		page, err := p.set.stream.Read(ctx, p.query)
		if err != nil {
			if ctx.Err() == nil { // the disk cannot give back what this webhook is behind by
				p.log.Warn("a webhook skips evidence that cannot be read", "error", err)
				p.query.After = p.set.stream.Newest()
			}
			return
		}
		for _, record := range page.Records {
			if !p.config.Addresses {
				record = record.WithoutAddresses()
			}
			p.set.dropped.Add(uint64(p.backlog.add(record)))
		}
		p.query.After = page.Next
		more = len(page.Records) == stream.MaxLimit
	}
}

// post sends as much of the backlog as fits a message, and returns how long the receiver has asked it to wait.
func (p *poster) post(ctx context.Context) (time.Duration, error) {
	body, lines := p.backlog.message(p.set.title())
	status, wait, err := p.send(ctx, body)
	if err == nil && status/100 != 2 {
		err = fmt.Errorf("the answer is %d %s", status, http.StatusText(status))
	}
	switch {
	case err == nil:
		p.set.sent.Add(1)
		p.backlog.remove(lines)
	case status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge: // it would refuse these lines for ever
		p.set.failed.Add(1)
		p.set.dropped.Add(uint64(lines))
		p.backlog.remove(lines)
	default:
		p.set.failed.Add(1)
	}
	if status != http.StatusTooManyRequests && ctx.Err() == nil {
		p.logChange(err)
	}
	return wait, err
}

func (p *poster) logChange(err error) {
	if err != nil && !p.failing {
		p.log.Warn("a webhook fails, and is tried again", "error", err)
	} else if err == nil && p.failing {
		p.log.Info("a webhook works again")
	}
	p.failing = err != nil
}

func (p *poster) send(ctx context.Context, body []byte) (status int, wait time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.config.URL, bytes.NewReader(body))
	if err != nil {
		return 0, 0, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := p.set.client.Do(request)
	if err != nil {
		return 0, 0, withoutURL(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes)
	if seconds, _ := strconv.ParseFloat(response.Header.Get("Retry-After"), 64); seconds > 0 {
		wait = time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
	}
	return response.StatusCode, wait, nil
}

// withoutURL keeps the webhook's secret out of the log.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

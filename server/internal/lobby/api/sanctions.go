package api

import (
	"fmt"
	"strings"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

const (
	// changeRate is the changes a second allowed to one credential. Its burst takes the backlog of an outage.
	changeRate, changeBurstS = 10, 100
	// readRate is the pages a second allowed to one credential: one for each heartbeat of 2,500 servers.
	readRate       = 500
	maxCursorBytes = 128
)

// chargeCaller counts some uses of a costly route against the caller's limit for it.
func (c *call) chargeCaller(what string, uses int, perSecond float64, seconds int) error {
	limiter := limiterOf(c.limits.callers, caller{name: c.caller, route: what}, perSecond, seconds)
	return c.chargeMany(limiter, uses, what)
}

func changeSanctions(c *call) (any, error) {
	var changes lobbyclient.Changes
	in := c.fleetBody(&changes)
	in.require(!changes.Now.IsZero(), "now", "is missing")
	in.between("items", int64(len(changes.Items)), 1, lobbyclient.MaxChanges)
	for i, change := range changes.Items[:min(len(changes.Items), lobbyclient.MaxChanges)] {
		in.id(fmt.Sprintf("items[%d].id", i), change.ID)
	}
	if in.err != nil {
		return nil, in.err
	}
	if err := c.chargeCaller("changes of sanctions", len(changes.Items), changeRate, changeBurstS); err != nil {
		return nil, err
	}
	// A bad change has an outcome of its own, so that it does not hold up the others.
	outcomes := make([]lobbyclient.Outcome, len(changes.Items))
	var valid []lobbyclient.Change
	for i, change := range changes.Items {
		if cleanChange(&change, changes.Now, c.store.Date()) {
			valid = append(valid, change)
		} else {
			outcomes[i] = lobbyclient.Invalid
		}
	}
	stored, err := c.store.ChangeSanctions(c.ctx, c.caller, valid)
	if err != nil {
		return nil, err
	}
	for i := range outcomes {
		if outcomes[i] == "" {
			outcomes[i], stored = stored[0], stored[1:]
		}
		c.sanctionChanges.WithLabelValues(string(outcomes[i])).Inc()
	}
	return lobbyclient.Outcomes{Items: outcomes}, nil
}

// cleanChange puts a change on the lobby's clock, makes its texts printable, and reports whether it can be stored.
func cleanChange(change *lobbyclient.Change, senderNow, now time.Time) bool {
	change.Shift(senderNow, now)
	if change.Since.After(now) {
		change.Since = now
	}
	for _, text := range []*string{&change.Name, &change.Reason, &change.By, &change.Server} {
		*text = withoutHidden(*text)
	}
	return change.Check() == nil && change.Identity != "" && !change.Address.IsValid() && len(change.Server) <= maxTitleBytes &&
		change.Since.Unix() > 0 && change.Until.Year() <= lobbyclient.LastYear && (change.Until.IsZero() || change.Until.Unix() > 0)
}

// withoutHidden is wire.Printable, but never makes a text longer.
func withoutHidden(text string) string {
	shown := wire.Printable(text)
	return strings.ToValidUTF8(shown[:min(len(shown), len(text))], "")
}

func listSanctions(c *call) (any, error) {
	q := c.query()
	cursor := q.get("cursor")
	q.text("cursor", cursor, maxCursorBytes)
	if err := q.done(); err != nil {
		return nil, err
	}
	if err := c.chargeCaller("reads of sanctions", 1, readRate, burstS); err != nil {
		return nil, err
	}
	return c.store.SanctionsAfter(c.ctx, c.caller, cursor)
}

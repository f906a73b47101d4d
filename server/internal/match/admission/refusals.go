package admission

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/common/ratelimit"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// The rate limits on the evidence of one kind of refusal: from one network, and from all together. Each kind has its
// own, so that a crowd at a full server hides no failed password.
const (
	networkReportInterval, networkReportBurst = time.Minute, 12
	reportInterval, reportBurst               = 5 * time.Second, 60
)

// A refusal is why a client may not join or stay. The zero value refuses nothing.
type refusal struct {
	reason schema.Reason
	detail string
	// action is what the evidence calls it. It defaults to the reason's entry in refusalActions.
	action string
}

var refusalActions = map[schema.Reason]string{
	schema.ReasonProtocolMismatch: "version", schema.ReasonSimulationMismatch: "version", schema.ReasonGameMismatch: "version",
	schema.ReasonServerFull: "full", schema.ReasonDraining: "draining", schema.ReasonFlooding: "flooding",
	schema.ReasonBadName: "name", schema.ReasonBadPassword: "password",
	schema.ReasonMapMismatch: "files", schema.ReasonResourceMismatch: "files",
	schema.ReasonTicketMissing: "ticket", schema.ReasonTicketInvalid: "ticket", schema.ReasonTicketWrongServer: "ticket",
	schema.ReasonTicketExpired: "ticket", schema.ReasonTicketUsed: "ticket",
}

func (r refusal) isSet() bool { return r.reason != schema.ReasonNone }

func (r refusal) of(c *roster.Client) Dismissal { return Dismissal{c, r.reason, r.detail} }

// refuse reports a refusal, and returns the Verdict that ends the connection. who is as much as is known of the client.
func (ac *Controller) refuse(at time.Duration, c *roster.Client, who *roster.Identity, r refusal) Verdict {
	action := cmp.Or(r.action, refusalActions[r.reason])
	reports := ac.reports[action]
	if reports == nil {
		reports = newRefusalReports()
		ac.reports[action] = reports
	}
	if skipped, ok := reports.allow(at, c.Addr.Addr()); ok {
		event := evidence.Event{
			Kind: evidence.Refusal, Action: action, Text: r.detail,
			Player: evidence.Person{Name: who.ChosenName, Identity: who.LastingID, Address: c.Addr.Addr()},
		}
		if skipped > 0 {
			event.Details = map[string]any{"skipped": skipped}
		}
		ac.config.Evidence.Report(event)
	}
	return Verdict{Dismissals: []Dismissal{r.of(c)}}
}

// refusalReports limits the evidence of one kind of refusal, so that a stranger cannot push out the rest.
type refusalReports struct {
	byNetwork networkLimits
	all       ratelimit.Limiter
	// skipped counts the refusals since the last that was reported.
	skipped int
}

func newRefusalReports() *refusalReports {
	return &refusalReports{
		byNetwork: newNetworkLimits(func() ratelimit.Limiter { return ratelimit.Every(networkReportInterval, networkReportBurst) }),
		all:       ratelimit.Every(reportInterval, reportBurst),
	}
}

// allow says whether to report a refusal, and if so how many were left out before it.
func (r *refusalReports) allow(at time.Duration, from netip.Addr) (skipped int, ok bool) {
	if !r.byNetwork.of(from).Allow(at) || !r.all.Allow(at) {
		r.skipped++
		return 0, false
	}
	skipped = r.skipped
	r.skipped = 0
	return skipped, true
}

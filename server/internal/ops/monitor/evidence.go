package monitor

import "github.com/prometheus/client_golang/prometheus"

// Evidence is the state of the evidence stream and its webhooks.
type Evidence struct {
	Events, Posts  map[string]uint64
	Lost, Unposted uint64
	Failing        bool
}

func (out emitter) evidence(e *Evidence) {
	out.each("evidence_events_total", "Events in the evidence stream.", "kind", e.Events)
	out.one(prometheus.CounterValue, "evidence_lost_total", "Events that could not be kept.", float64(e.Lost))
	out.one(prometheus.GaugeValue, "evidence_writable", "1 unless the disk refuses the evidence.", oneIf(!e.Failing))
	out.each("webhook_posts_total", "Posts to webhooks.", "result", e.Posts)
	out.one(prometheus.CounterValue, "webhook_dropped_total", "Events that a webhook never got.", float64(e.Unposted))
}

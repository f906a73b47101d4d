package voice

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/salient-net/salient/schema/voiceschema"
	"github.com/salient-net/salient/server/internal/voice/relay"
)

// Describe implements prometheus.Collector.
func (s *Service) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector. An uplink has only the metrics of its link.
func (s *Service) Collect(metrics chan<- prometheus.Metric) {
	emit := func(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc("salient_voice_"+name, help, nil, labels), kind, value)
	}
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	bothWays := func(name, help string, sent, received uint64) {
		emit(counter, name, help, float64(sent), prometheus.Labels{"direction": "sent"})
		emit(counter, name, help, float64(received), prometheus.Labels{"direction": "received"})
	}
	stats := s.Stats()
	up := 0.0
	if stats.Up {
		up = 1
	}
	emit(gauge, "up", "1 while the voice relay runs, or the link to it is up.", up, nil)
	emit(counter, "restarts_total", "Failures of the relay, or of the link to it.", float64(stats.Restarts), nil)
	if !s.hasRelay {
		return
	}
	c := &stats.Relay
	emit(gauge, "rooms", "Matches that use the relay.", float64(c.Rooms), nil)
	emit(gauge, "clients", "Players who are connected to the relay.", float64(c.Clients), nil)
	emit(gauge, "speakers", "Players who are talking.", float64(c.Speakers), nil)
	emit(counter, "busy_seconds_total", "The time that the relay has worked, and not slept.", stats.Busy.Seconds(), nil)
	bothWays("frames_total", "Frames of 20 ms that were accepted, and the copies that were sent.", c.FramesSent, c.FramesReceived)
	bothWays("bytes_total", "Voice traffic, with IP and UDP headers.", c.BytesSent, c.BytesReceived)
	bothWays("datagrams_total", "Datagrams of voice traffic.", c.DatagramsSent, c.DatagramsReceived)
	for drop := range relay.Drops {
		emit(counter, "dropped_total", "Frames and messages that were not forwarded.", float64(c.Dropped[drop]), prometheus.Labels{"reason": drop.String()})
	}
	for reason := voiceschema.ReasonVersion; int(reason) < len(c.Refusals); reason++ {
		labels := prometheus.Labels{"reason": strings.ToLower(reason.String())}
		emit(counter, "refusals_total", "Connections that the relay refused or ended.", float64(c.Refusals[reason]), labels)
	}
}

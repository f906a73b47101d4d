package main

import (
	"net"
	"strconv"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/gdext/internal/changes"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
	"github.com/salient-net/salient/gdext/internal/mapmesh"
	"github.com/salient-net/salient/gdext/internal/playback"
)

const mapCachePath = "user://salient/maps"

// salientLink is the SalientLink node. It never calls a script, so no script can pull the link
// from under it.
type salientLink struct {
	conditions netsim.Conditions
	// rejoinKey is from the last visit to address, and goes to no other server.
	address   string
	rejoinKey client.RejoinKey
	visit
}

// A visit is all that is forgotten on a disconnect.
type visit struct {
	link     *link.Link         // nil when disconnected
	replay   *playback.Playback // nil unless one is shown instead
	frame    *link.Frame
	players  table
	entities changes.Tracker
	// shownBytes is what download_progressed last reported.
	shownBytes int
	chunks     []mapmesh.Chunk
	// fetching has what blob_progressed last reported, by the name of each blob that is awaited.
	fetching  map[string]int
	resources *link.Resources
}

func newVisit() visit {
	return visit{frame: &link.Frame{}, fetching: map[string]int{}, resources: link.NewResources()}
}

func newSalientLink(godot.Object) *salientLink {
	return &salientLink{visit: newVisit()}
}

func (c *salientLink) Free() { c.close() }

func (c *salientLink) open(host string, port int, key, ticket, password, name, cosmetics, loadout string) {
	c.close()
	if address := net.JoinHostPort(host, strconv.Itoa(port)); address != c.address {
		c.address, c.rejoinKey = address, client.RejoinKey{}
	}
	cacheDir := godot.Ask[string](godot.Singleton("ProjectSettings"), "globalize_path", mapCachePath)
	c.link = link.Open(c.address, dial.Options{
		Name: name, Cosmetics: cosmetics, Loadout: loadout, RejoinKey: c.rejoinKey, ServerKey: key, Ticket: ticket, Password: password,
		Maps: dial.NewMapCache(cacheDir), Resources: c.resources, Link: c.conditions,
	})
}

func (c *salientLink) close() {
	if c.link != nil {
		c.link.Close()
	}
	c.replay.Close()
	c.visit = newVisit()
}

func (c *salientLink) setConditions(latencyMs, jitterMs int, loss float64) error {
	conditions := netsim.Conditions{
		Latency: time.Duration(latencyMs) * time.Millisecond, Jitter: time.Duration(jitterMs) * time.Millisecond, Loss: loss,
	}
	if err := conditions.Validate(); err != nil {
		return err
	}
	if c.conditions = conditions; c.link != nil {
		c.link.SetConditions(conditions)
	}
	return nil
}

func (c *salientLink) stats() godot.Dictionary {
	f := c.frame
	milliseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	return godot.Dictionary{
		"round_trip_ms":   milliseconds(f.Stats.RoundTrip),
		"loss_percent":    100 * f.Loss,
		"down_kbps":       f.DownKbps,
		"up_kbps":         f.UpKbps,
		"corrections":     f.Stats.Corrections - f.Stats.CorrectionsAtDeathOrSpawn - f.Stats.CorrectionsAsPassenger,
		"buffer_ms":       milliseconds(f.Buffered),
		"prediction_ms":   milliseconds(f.Predicting),
		"input_buffer_ms": milliseconds(f.Stats.InputsEarly),
	}
}

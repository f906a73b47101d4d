package main

import (
	"cmp"
	"errors"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
	"github.com/salient-net/salient/gdext/internal/mapmesh"
)

const (
	defaultAddress = "127.0.0.1"
	defaultPort    = 7777
	defaultName    = "Player"
	mapCachePath   = "user://salient/maps"

	// processPriority runs the node before those with the default, which then draw this frame's state.
	processPriority = -100
)

// A state changes along with the signals, so it can lag the session's by a frame.
type state int

const (
	disconnected state = iota
	connecting
	downloading
	connected
)

// netClient is the NetClient node.
type netClient struct {
	self godot.Object

	address     string
	port        int
	autoConnect bool
	playerName  string
	loadout     string

	// justEntered is set from entering the tree until the first frame or the first choice that a
	// script makes, which gives every _ready the chance to set the properties.
	justEntered bool
	visit
}

// A visit is all that is forgotten on a disconnect.
type visit struct {
	link  *link.Link // nil when disconnected
	frame *link.Frame
	state state
	// shownBytes is what download_progressed last reported.
	shownBytes int
	chunks     []mapmesh.Chunk
	// slot is the weapon that set_input asks for.
	slot int
}

func newNetClient(self godot.Object) *netClient {
	self.Call("set_process_priority", processPriority)
	// The match goes on when the tree is paused.
	self.Call("set_process_mode", godot.ProcessModeAlways)
	return &netClient{
		self: self, address: defaultAddress, port: defaultPort, autoConnect: true,
		visit: visit{frame: &link.Frame{}},
	}
}

func (c *netClient) Notify(what godot.Notification) {
	switch what {
	case godot.EnterTree:
		c.justEntered = c.link == nil
		c.self.Call("set_process_internal", !godot.InEditor())
	case godot.ExitTree:
		c.disconnect()
	case godot.InternalProcess:
		if c.justEntered && c.autoConnect {
			c.open(c.address, c.port)
		}
		c.justEntered = false
		if c.link != nil {
			c.poll()
		}
	}
}

func (c *netClient) Free() { c.disconnect() }

func (c *netClient) connect(address string, port int) error {
	if godot.InEditor() {
		return errors.New("NetClient does not connect in the editor; run the scene")
	}
	c.open(address, port)
	return nil
}

func (c *netClient) open(address string, port int) {
	c.disconnect()
	cacheDir := godot.Ask[string](godot.Singleton("ProjectSettings"), "globalize_path", mapCachePath)
	c.link = link.Open(net.JoinHostPort(strings.TrimSpace(address), strconv.Itoa(port)), dial.Options{
		Name:    cmp.Or(c.playerName, defaultName),
		Loadout: c.loadout,
		Maps:    dial.NewMapCache(cacheDir),
	})
	c.state = connecting
}

func (c *netClient) disconnect() {
	if c.link != nil {
		c.link.Close()
	}
	c.visit, c.justEntered = visit{frame: &link.Frame{}}, false
}

func (c *netClient) stats() godot.Dictionary {
	return godot.Dictionary{
		"round_trip_ms": float64(c.frame.Stats.RoundTrip) / float64(time.Millisecond),
		"corrections":   c.frame.Stats.Corrections - c.frame.Stats.CorrectionsAtDeathOrSpawn,
		"down_kbps":     c.frame.DownKbps,
		"up_kbps":       c.frame.UpKbps,
	}
}

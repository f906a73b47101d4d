package main

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// poll takes this frame's state, and emits what happened since the last. No lock is held while a
// handler runs. One that disconnects, reconnects or frees the node changes c.link, and then the
// rest of the old link's news is dropped.
func (c *netClient) poll() {
	current, frame := c.link, c.link.Poll()
	c.frame = frame
	current.SetLoadout(c.loadout)

	if frame.TotalBytes > 0 && c.state == connecting {
		c.state = downloading
	}
	if frame.ReceivedBytes != c.shownBytes {
		c.shownBytes = frame.ReceivedBytes
		c.self.Emit(downloadProgressed, frame.ReceivedBytes, frame.TotalBytes)
	}
	for i := 0; i < len(frame.Events) && c.link == current; i++ {
		c.announce(&frame.Events[i])
	}
	if frame.Err != nil && c.link == current {
		signal := connectionFailed
		if c.state == connected {
			signal = serverDisconnected
		}
		c.disconnect()
		c.self.Emit(signal, frame.Err.Error())
	}
}

func (c *netClient) announce(e *client.Event) {
	switch e.Kind {
	case client.Entered:
		c.state = connected
		c.self.Emit(connectedToServer)
	case client.Ended: // Frame.Err covers this and every other end.
	case client.Spawned:
		c.slot = 0
		c.self.Emit(spawned, e.Yaw.Radians())
	case client.Teleported:
		c.self.Emit(teleported, e.Yaw.Radians())
	case client.PlayerJoined:
		c.self.Emit(playerJoined, e.Actor, e.Name)
	case client.PlayerLeft:
		c.self.Emit(playerLeft, e.Actor, e.Name)
	case client.Shot:
		c.self.Emit(shotFired, e.Actor, godot.Vector3(e.From), godot.Vector3(e.To))
	case client.Hit:
		signal := entityHit
		if e.Target.IsPlayer() {
			signal = playerHit
		}
		c.self.Emit(signal, e.Actor, e.Target, e.Damage)
	case client.Killed:
		c.self.Emit(playerKilled, e.Actor, e.Target)
	case client.Launched:
		c.self.Emit(launched, godot.Vector3(e.From))
	case client.Built:
		c.self.Emit(built, godot.Vector3(e.From))
	case client.Exploded:
		c.self.Emit(exploded, e.Actor, godot.Vector3(e.From), float64(e.RadiusM))
	case client.Destroyed:
		c.self.Emit(entityDestroyed, e.Actor, e.Target, godot.Vector3(e.From))
	case client.TriggerEntered:
		c.self.Emit(triggerEntered, e.Name)
	case client.TriggerLeft:
		c.self.Emit(triggerLeft, e.Name)
	}
}

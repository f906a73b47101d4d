// Command gdext is Salient's Godot extension, built with -buildmode=c-shared by
// tools/scripts/build-addon. It owns the classes that scripts see and their names, and leaves the
// engine's ABI to internal/godot and the game to core/client.
package main

import (
	"math"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
)

var (
	connectedToServer  = godot.NewSignal("connected_to_server")
	connectionFailed   = godot.NewSignal("connection_failed", godot.Arg[string]("reason"))
	serverDisconnected = godot.NewSignal("server_disconnected", godot.Arg[string]("reason"))
	downloadProgressed = godot.NewSignal("download_progressed", godot.Arg[int]("received_bytes"), godot.Arg[int]("total_bytes"))
	spawned            = godot.NewSignal("spawned", godot.Arg[float64]("yaw"))
	playerJoined       = godot.NewSignal("player_joined", godot.Arg[sim.ID]("id"), godot.Arg[string]("player_name"))
	playerLeft         = godot.NewSignal("player_left", godot.Arg[sim.ID]("id"), godot.Arg[string]("player_name"))
	shotFired          = godot.NewSignal("shot_fired", godot.Arg[sim.ID]("shooter_id"), godot.Arg[godot.Vector3]("from"), godot.Arg[godot.Vector3]("to"))
	playerHit          = godot.NewSignal("player_hit", godot.Arg[sim.ID]("attacker_id"), godot.Arg[sim.ID]("victim_id"), godot.Arg[int]("damage"))
	playerKilled       = godot.NewSignal("player_killed", godot.Arg[sim.ID]("attacker_id"), godot.Arg[sim.ID]("victim_id"))
	teleported         = godot.NewSignal("teleported", godot.Arg[float64]("yaw"))
	launched           = godot.NewSignal("launched", godot.Arg[godot.Vector3]("from"))
	built              = godot.NewSignal("built", godot.Arg[godot.Vector3]("at"))
	exploded           = godot.NewSignal("exploded", godot.Arg[sim.ID]("attacker_id"), godot.Arg[godot.Vector3]("at"), godot.Arg[float64]("radius"))
	entityHit          = godot.NewSignal("entity_hit", godot.Arg[sim.ID]("attacker_id"), godot.Arg[sim.ID]("entity_id"), godot.Arg[int]("damage"))
	entityDestroyed    = godot.NewSignal("entity_destroyed", godot.Arg[sim.ID]("attacker_id"), godot.Arg[sim.ID]("entity_id"), godot.Arg[godot.Vector3]("at"))
	triggerEntered     = godot.NewSignal("trigger_entered", godot.Arg[string]("trigger_name"))
	triggerLeft        = godot.NewSignal("trigger_left", godot.Arg[string]("trigger_name"))
)

// Scenes and scripts depend on these names and numbers, so they never change. A test checks that
// docs/godot.md lists them all.
func init() {
	godot.Register("NetClient", "Node", newNetClient,
		godot.Enum("State", map[string]state{
			"STATE_DISCONNECTED": disconnected, "STATE_CONNECTING": connecting,
			"STATE_DOWNLOADING": downloading, "STATE_CONNECTED": connected,
		}),
		godot.Flags("Buttons", map[string]sim.Buttons{
			"BUTTON_FIRE": sim.Fire, "BUTTON_JUMP": sim.Jump, "BUTTON_SPRINT": sim.Sprint, "BUTTON_RELOAD": sim.Reload,
			"BUTTON_CROUCH": sim.Crouch, "BUTTON_PRONE": sim.Prone, "BUTTON_AIM": sim.Aim, "BUTTON_USE": sim.Use,
		}),
		godot.Enum("Stance", map[string]sim.Stance{
			"STANCE_STANDING": sim.Standing, "STANCE_CROUCHING": sim.Crouching, "STANCE_PRONE": sim.Lying,
		}),

		godot.Property("auto_connect", godot.Hint{}, func(c *netClient) *bool { return &c.autoConnect }),
		godot.Property("player_name", godot.Placeholder(defaultName), func(c *netClient) *string { return &c.playerName }),
		godot.Property("loadout", godot.Hint{}, func(c *netClient) *string { return &c.loadout }),
		godot.Group("Server", "server_"),
		godot.Property("server_address", godot.Hint{}, func(c *netClient) *string { return &c.address }),
		godot.Property("server_port", godot.Range(1, 65535, 1), func(c *netClient) *int { return &c.port }),

		connectedToServer, connectionFailed, serverDisconnected, downloadProgressed,
		spawned, playerJoined, playerLeft, shotFired, playerHit, playerKilled,
		teleported, launched, built, exploded, entityHit, entityDestroyed, triggerEntered, triggerLeft,

		godot.Method("connect_to_server", (*netClient).connect, "address", "port"),
		godot.Method("disconnect_from_server", (*netClient).disconnect),
		godot.Method("get_state", func(c *netClient) state { return c.state }),
		godot.Method("get_stats", (*netClient).stats),
		godot.Method("set_input", (*netClient).setInput, "move", "yaw", "pitch", "buttons"),
		godot.Method("select_weapon", (*netClient).selectWeapon, "slot"),

		godot.Method("get_local_id", func(c *netClient) sim.ID { return c.frame.ID }),
		godot.Method("get_local_team", func(c *netClient) sim.Team { return c.frame.Local.Team }),
		godot.Method("get_local_position", func(c *netClient) godot.Vector3 { return godot.Vector3(c.frame.Local.Feet) }),
		godot.Method("get_local_eye_position", func(c *netClient) godot.Vector3 { return godot.Vector3(c.frame.Eye) }),
		godot.Method("get_local_velocity", func(c *netClient) godot.Vector3 { return godot.Vector3(c.frame.Local.Velocity) }),
		godot.Method("get_local_rotation", func(c *netClient) godot.Vector3 { return rotation(c.frame.Local.Yaw, c.frame.Local.Pitch) }),
		godot.Method("get_local_health", func(c *netClient) uint8 { return c.frame.Local.Health }),
		godot.Method("get_local_ammo", func(c *netClient) uint8 { return c.frame.Local.Rounds[c.frame.Local.Slot] }),
		godot.Method("get_local_magazine_size", func(c *netClient) int { return c.frame.Weapon.Magazine }),
		godot.Method("get_local_respawn_time", func(c *netClient) float64 { return c.frame.RespawnIn.Seconds() }),
		godot.Method("is_local_alive", func(c *netClient) bool { return c.frame.Local.Alive() }),
		godot.Method("is_local_on_floor", func(c *netClient) bool { return c.frame.Local.Grounded }),
		godot.Method("is_local_reloading", func(c *netClient) bool { return c.frame.Local.ReloadTicks > 0 }),
		godot.Method("get_server_position", func(c *netClient) godot.Vector3 { return godot.Vector3(c.frame.Confirmed.Feet) }),
		godot.Method("get_local_stance", func(c *netClient) sim.Stance { return c.frame.Local.Stance }),
		godot.Method("is_local_on_ladder", func(c *netClient) bool { return c.frame.Local.Ladder != 0 }),
		godot.Method("get_local_vehicle_id", func(c *netClient) sim.ID { return c.frame.Local.Vehicle }),
		godot.Method("get_local_seat", func(c *netClient) uint8 { return c.frame.Local.Seat }),
		godot.Method("get_local_usable_id", (*netClient).usable),

		godot.Method("get_loadout_names", (*netClient).loadoutNames),
		godot.Method("get_local_loadout", func(c *netClient) string { return c.carried().Name }),
		godot.Method("get_local_weapons", func(c *netClient) []string { return c.carried().Weapons }),
		godot.Method("get_local_weapon_slot", func(c *netClient) uint8 { return c.frame.Local.Slot }),
		godot.Method("get_local_weapon", func(c *netClient) string { return c.frame.Weapon.Name }),
		godot.Method("get_local_spare_ammo", func(c *netClient) uint16 { return c.frame.Local.Spare[c.frame.Local.Slot] }),
		godot.Method("get_local_aim_progress", func(c *netClient) float32 { return c.frame.Aimed }),
		godot.Method("get_local_zoom", func(c *netClient) float32 { return 1 + (c.frame.Weapon.AimZoom-1)*c.frame.Aimed }),
		godot.Method("get_local_recoil", func(c *netClient) godot.Vector3 { return rotation(c.frame.Local.RecoilYaw, c.frame.Local.RecoilPitch) }),
		godot.Method("get_local_spread", func(c *netClient) float32 { return c.frame.SpreadDeg * math.Pi / 180 }),

		godot.Method("get_player_ids", column(func(o *other) int64 { return int64(o.ID) })),
		godot.Method("get_player_teams", column(func(o *other) int32 { return int32(o.Team) })),
		godot.Method("get_player_positions", column(func(o *other) godot.Vector3 { return godot.Vector3(o.Feet) })),
		godot.Method("get_player_velocities", column(func(o *other) godot.Vector3 { return godot.Vector3(o.Velocity) })),
		godot.Method("get_player_rotations", column(func(o *other) godot.Vector3 { return rotation(o.Yaw, o.Pitch) })),
		godot.Flags("PlayerFlags", map[string]playerFlags{
			"PLAYER_ALIVE": alive, "PLAYER_ON_FLOOR": onFloor, "PLAYER_SPRINTING": sprinting, "PLAYER_RELOADING": reloading,
			"PLAYER_AIMING": aiming, "PLAYER_ON_LADDER": onLadder,
		}),
		godot.Method("get_player_flags", column(func(o *other) int32 { return int32(flagsOf(o)) })),
		godot.Method("get_player_stances", column(func(o *other) int32 { return int32(o.Stance) })),
		godot.Method("get_player_weapons", column(func(o *other) string { return o.Weapon.Name })),
		godot.Method("get_player_vehicle_ids", column(func(o *other) int64 { return int64(o.Vehicle) })),
		godot.Method("get_player_seats", column(func(o *other) int32 { return int32(o.Seat) })),
		godot.Method("find_player_name", func(c *netClient, id sim.ID) string { return c.member(id).Name }, "id"),
		godot.Method("find_player_team", func(c *netClient, id sim.ID) sim.Team { return c.member(id).Team }, "id"),

		godot.Enum("EntityKind", map[string]sim.EntityKind{
			"ENTITY_PROJECTILE": sim.Projectile, "ENTITY_VEHICLE": sim.Vehicle, "ENTITY_BUILDABLE": sim.Buildable,
			"ENTITY_DESTRUCTIBLE": sim.Destructible, "ENTITY_MOVER": sim.Mover,
		}),
		godot.Method("get_entity_ids", entityColumn(func(e entity) int64 { return int64(e.ID) })),
		godot.Method("get_entity_kinds", entityColumn(func(e entity) int32 { return int32(e.Kind) })),
		godot.Method("get_entity_names", entityColumn(func(e entity) string { return e.design().name })),
		godot.Method("get_entity_teams", entityColumn(func(e entity) int32 { return int32(e.Team) })),
		godot.Method("get_entity_positions", entityColumn(func(e entity) godot.Vector3 { return godot.Vector3(e.Position) })),
		godot.Method("get_entity_rotations", entityColumn(func(e entity) godot.Vector3 { return euler(e.Pose()) })),
		godot.Method("get_entity_velocities", entityColumn(func(e entity) godot.Vector3 { return godot.Vector3(e.Velocity) })),
		godot.Method("get_entity_box_centers", entityColumn(func(e entity) godot.Vector3 { return godot.Vector3(e.box.Center()) })),
		godot.Method("get_entity_box_sizes", entityColumn(func(e entity) godot.Vector3 { return godot.Vector3(e.box.Max.Sub(e.box.Min)) })),
		godot.Method("get_entity_colors", entityColumn(func(e entity) godot.Color { return godot.RGB(e.design().color) })),
		godot.Method("get_entity_health_shares", entityColumn(entity.healthShare)),
		godot.Method("find_vehicle_wheels", (*netClient).vehicleWheels, "vehicle_name"),
		godot.Method("find_vehicle_seats", func(c *netClient, name string) []godot.Vector3 { return points(c.vehicle(name).Seats, 0) }, "vehicle_name"),

		godot.Method("get_map_name", (*netClient).mapName),
		godot.Method("get_map_chunk_count", func(c *netClient) int { return len(c.mapChunks()) }),
		godot.Method("get_map_chunk_arrays", (*netClient).mapChunkArrays, "index"),
	)
}

// main never runs in a library, but the linker wants one.
func main() {}

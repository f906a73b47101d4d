// Package gdext is Salient's Godot extension. It owns SalientLink, the class through which the addon's scripts reach
// a match a whole frame at a time. It leaves the engine's ABI to internal/godot, the game to core/client, and all that
// a designer sees to the addon's NetClient.
package gdext

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/gdext/internal/drawn"
	"github.com/salient-net/salient/gdext/internal/gamefiles"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// Register declares the library's classes to Godot. Call it once, from an init function of a main package that is
// built with -buildmode=c-shared. nil is the built-in game.
func Register(g *game.Game) {
	registerParity(g)
	registerVoice()
	registerHosting()
	registerBrowser(g)
	godot.Register("SalientLink", "Node", func(godot.Object) *salientLink { return newSalientLink(g) },
		godot.Flags("Buttons", map[string]sim.Buttons{
			"BUTTON_FIRE": sim.Fire, "BUTTON_JUMP": sim.Jump, "BUTTON_SPRINT": sim.Sprint, "BUTTON_RELOAD": sim.Reload,
			"BUTTON_CROUCH": sim.Crouch, "BUTTON_PRONE": sim.Prone, "BUTTON_AIM": sim.Aim, "BUTTON_USE": sim.Use,
			"BUTTON_LEAN_LEFT": sim.LeanLeft, "BUTTON_LEAN_RIGHT": sim.LeanRight, "BUTTON_SWITCH_SEAT": sim.SwitchSeat,
		}),
		godot.Enum("Stance", map[string]sim.Stance{
			"STANCE_STANDING": sim.Standing, "STANCE_CROUCHING": sim.Crouching, "STANCE_PRONE": sim.Lying,
		}),
		godot.Flags("PlayerFlags", flagConstants()),
		godot.Enum("PlayerColumn", columnConstants()),
		godot.Enum("EntityKind", map[string]sim.EntityKind{
			"ENTITY_PROJECTILE": sim.Projectile, "ENTITY_VEHICLE": sim.Vehicle, "ENTITY_BUILDABLE": sim.Buildable,
			"ENTITY_DESTRUCTIBLE": sim.Destructible, "ENTITY_MOVER": sim.Mover, "ENTITY_DECLARED": declaredKind,
		}),
		godot.Enum("FieldType", fieldTypes),
		godot.Enum("Cause", map[string]sim.Cause{
			"CAUSE_BULLET": sim.ByBullet, "CAUSE_BLAST": sim.ByBlast, "CAUSE_FALL": sim.ByFall, "CAUSE_VEHICLE": sim.ByVehicle,
			"CAUSE_SERVER": sim.ByCommand, "CAUSE_GAME": sim.ByGame, "CAUSE_DROWNING": sim.ByDrowning, "CAUSE_MELEE": sim.ByMelee,
		}),
		godot.Flags("RayMask", map[string]drawn.Mask{
			"RAY_MAP": drawn.Map, "RAY_ENTITIES": drawn.Entities, "RAY_PLAYERS": drawn.Players, "RAY_WATER": drawn.Water,
		}),
		godot.Enum("Passage", map[string]sim.Passage{
			"PASSAGE_STOPPED": sim.Stopped, "PASSAGE_ENTERED": sim.Entered, "PASSAGE_EXITED": sim.Exited, "PASSAGE_SPLASHED": sim.Splashed,
		}),
		godot.Enum("Audience", map[string]match.Audience{
			"AUDIENCE_TEAM": match.ToTeam, "AUDIENCE_SQUAD": match.ToSquad, "AUDIENCE_ALL": match.ToAll,
		}),
		godot.Enum("Zone", map[string]sim.Zone{"ZONE_TORSO": sim.Torso, "ZONE_HEAD": sim.Head, "ZONE_LIMB": sim.Limb}),
		godot.Enum("Mode", map[string]client.Mode{"MODE_INTERPOLATED": client.Interpolated, "MODE_PREDICTED": client.Predicted}),
		godot.Enum("Effect", effectConstants()),
		godot.Enum("Failure", map[string]dial.Failure{
			"FAILURE_FINAL": dial.Final, "FAILURE_CONNECTION_LOST": dial.ConnectionLost, "FAILURE_SERVER_STOPPED": dial.ServerStopped,
			"FAILURE_SERVER_BUSY": dial.ServerBusy, "FAILURE_TICKET_REFUSED": dial.TicketRefused, "FAILURE_WRONG_KEY": dial.WrongKey,
		}),
		godot.Enum("FileRequest", map[string]gamefiles.Op{
			"FILE_MEASURE": gamefiles.Measure, "FILE_LIST": gamefiles.List, "FILE_READ": gamefiles.Read, "FILE_CLOSE": gamefiles.Close,
		}),
		godot.Enum("Limit", map[string]limit{
			"MAX_SLOTS": rules.MaxSlots, "MAX_PLAYERS": sim.MaxPlayers, "DEFAULT_PLAYERS": sim.DefaultPlayers,
			"MAX_TEAMS": sim.MaxTeams, "SOLO_TEAM": limit(sim.Solo), "FIRST_BUTTON_BIT": decl.FirstButtonBit,
		}),
		godot.Enum("Version", map[string]version{"PROTOCOL": version(wire.Protocol), "SIMULATION": sim.Version}),

		godot.Method("open", (*salientLink).open, "address", "server_key", "pin", "ticket", "password", "player_name", "cosmetics", "loadout"),
		godot.Method("close", (*salientLink).close),
		godot.Method("get_identity", (*salientLink).identity),
		godot.Method("set_wait_in_queue", func(c *salientLink, on bool) { c.noQueue = !on }, "on"),
		godot.Method("poll", (*salientLink).poll, "now"),
		godot.Method("set_conditions", (*salientLink).setConditions, "latency_ms", "jitter_ms", "loss"),
		godot.Method("set_input", (*salientLink).setInput, "move", "yaw", "pitch", "buttons", "slot", "axes_0_1", "axes_2_3"),
		godot.Method("set_loadout", (*salientLink).setLoadout, "loadout"),
		godot.Method("request_team", (*salientLink).requestTeam, "team"),
		godot.Method("request_spawn", (*salientLink).requestSpawn, "spawn_name", "near"),
		godot.Method("get_spawn_offers", (*salientLink).spawnOffers),
		godot.Method("get_goals", (*salientLink).goals),
		godot.Method("set_others", (*salientLink).setOthers, "mode"),
		godot.Method("set_kill_cam", (*salientLink).setKillCam, "on"),
		godot.Method("skip_kill_cam", (*salientLink).skipKillCam),
		godot.Method("get_stats", (*salientLink).stats),
		godot.Method("update_voice", (*salientLink).updateVoice, "voice"),
		godot.Method("log_at", (*salientLink).logAt, "file", "line", "text", "is_warning"),
		godot.Method("send_chat", (*salientLink).sendChat, "text", "team_only"),
		godot.Method("send_message", (*salientLink).sendMessage, "message_name", "data"),
		godot.Method("send_squad_chat", (*salientLink).sendSquadChat, "text"),
		godot.Method("send_to_players", (*salientLink).sendToPlayers, "audience", "message_name", "data"),
		godot.Method("send_to_player", (*salientLink).sendToPlayer, "id", "message_name", "data"),
		godot.Method("get_blob_names", (*salientLink).blobNames),
		godot.Method("fetch_blob", (*salientLink).fetchBlob, "blob_name"),
		godot.Method("start_file_requests", func(c *salientLink) { c.files.Start() }),
		godot.Method("stop_file_requests", func(c *salientLink) { c.files.Stop() }),
		godot.Method("await_file_request", (*salientLink).awaitFileRequest),
		godot.Method("answer_file_request", (*salientLink).answerFileRequest, "size", "data"),

		godot.Method("get_game_name", func(c *salientLink) string { return c.game.Name() }),
		godot.Method("get_game_hash", (*salientLink).gameHash),
		godot.Method("get_lobby_game_hash", (*salientLink).lobbyGameHash),
		godot.Method("describe_game", (*salientLink).describeGame),
		godot.Method("get_player_fields", (*salientLink).playerFields),
		godot.Method("get_entity_fields", (*salientLink).entityFields),
		godot.Method("get_match_fields", (*salientLink).matchFields),

		godot.Method("open_replay", (*salientLink).openReplay, "address", "password"),
		godot.Method("get_replay_status", (*salientLink).replayStatus),
		godot.Method("play_replay", func(c *salientLink, seconds float64) { c.replay.Play(seconds) }, "seconds"),
		godot.Method("seek_replay", func(c *salientLink, seconds float64) { c.replay.Seek(seconds) }, "seconds"),
		godot.Method("follow_in_replay", func(c *salientLink, id sim.ID) { c.replay.Follow(id) }, "id"),

		godot.Method("get_member_name", memberField(func(m client.Member) string { return m.Name }), "id"),
		godot.Method("get_member_cosmetics", memberField(func(m client.Member) string { return m.Cosmetics }), "id"),
		godot.Method("get_member_team", memberField(func(m client.Member) sim.Team { return m.Team }), "id"),
		godot.Method("get_member_kills", memberField(func(m client.Member) int { return m.Kills }), "id"),
		godot.Method("get_member_deaths", memberField(func(m client.Member) int { return m.Deaths }), "id"),
		godot.Method("get_member_score", memberField(func(m client.Member) int { return m.Score }), "id"),
		godot.Method("get_markers", (*salientLink).markers),
		godot.Method("get_player_muzzle", playerFact((*salientLink).playerMuzzle), "id"),
		godot.Method("get_player_surface", playerFact((*salientLink).playerSurface), "id"),
		godot.Method("get_player_hitboxes", playerFact((*salientLink).playerHitboxes), "id"),
		godot.Method("is_player_in_water", playerFact((*salientLink).playerIsInWater), "id"),
		godot.Method("pose_figures", (*salientLink).poseFigures, "wanted", "viewer", "zoom"),

		godot.Method("get_local_server_position", func(c *salientLink) godot.Vector3 { return toScene(c.frame, c.frame.Confirmed.Feet) }),
		godot.Method("get_local_health", func(c *salientLink) uint8 { return c.frame.Local.Health }),
		godot.Method("get_local_seconds_to_respawn", func(c *salientLink) float64 { return c.frame.RespawnIn.Seconds() }),
		godot.Method("get_local_usable_id", func(c *salientLink) sim.ID { return c.frame.Usable }),
		godot.Method("get_local_carrier_id", func(c *salientLink) sim.ID { return c.frame.Local.Carrier }),
		godot.Method("get_local_muzzle", (*salientLink).localMuzzle),
		godot.Method("get_local_breath", (*salientLink).localBreath),
		godot.Method("get_local_loadout", func(c *salientLink) string { return c.carried().Name }),
		godot.Method("get_local_weapons", (*salientLink).localWeapons),
		godot.Method("get_local_weapon_slot", (*salientLink).localWeaponSlot),
		godot.Method("get_local_ammo", func(c *salientLink) uint8 { return c.frame.Local.Rounds[c.frame.Local.Slot] }),
		godot.Method("get_local_spare_ammo", (*salientLink).localSpareAmmo),
		godot.Method("get_local_magazine_size", (*salientLink).localMagazineSize),

		godot.Method("get_gone_entity_ids", func(c *salientLink) []int64 { return ids(c.entities.gone) }),
		godot.Method("get_changed_entity_ids", entityColumn(func(e entity) int64 { return int64(e.ID) })),
		godot.Method("get_changed_entity_teams", entityColumn(func(e entity) int32 { return int32(e.Team) })),
		godot.Method("get_changed_entity_owners", entityColumn(func(e entity) int64 { return int64(e.Owner) })),
		godot.Method("get_changed_entity_positions", entityColumn(func(e entity) godot.Vector3 { return toScene(e.frame, e.Position) })),
		godot.Method("get_changed_entity_rotations", entityColumn(func(e entity) godot.Vector3 { return euler(e.Pose()) })),
		godot.Method("get_changed_entity_velocities", entityColumn(func(e entity) godot.Vector3 { return godot.Vector3(e.Velocity) })),
		godot.Method("get_changed_entity_health_shares", entityColumn(entity.healthShare)),
		godot.Method("get_changed_vehicle", (*salientLink).changedVehicle, "row"),
		godot.Method("describe_changed_entity", (*salientLink).describeChangedEntity, "row"),

		godot.Method("get_next_loadout", func(c *salientLink) string { return c.frame.NextLoadout }),
		godot.Method("get_loadout_names", (*salientLink).loadoutNames),
		godot.Method("get_weapon_names", (*salientLink).weaponNames),
		godot.Method("get_view_range", func(c *salientLink) float32 { return c.frame.Rules.Interest.RangeM }),
		godot.Method("get_map_name", (*salientLink).mapName),
		godot.Method("get_map_bounds", (*salientLink).mapBounds),
		godot.Method("get_map_destructible_centers", (*salientLink).destructibleCenters),
		godot.Method("get_map_chunk_count", func(c *salientLink) int { return len(c.mapChunks()) }),
		godot.Method("get_map_chunk_arrays", (*salientLink).mapChunkArrays, "index"),
		godot.Method("get_map_origin", func(c *salientLink) godot.Vector3 { return godot.Vector3(c.frame.Offset) }),
		godot.Method("get_map_waters", (*salientLink).waters),
		godot.Method("get_library_triggers", (*salientLink).libraryTriggers),
		godot.Method("has_terrain", (*salientLink).hasTerrain),
		godot.Method("get_terrain_tiles", (*salientLink).terrainTiles, "viewer", "exact_range"),
		godot.Method("get_terrain_tile_arrays", (*salientLink).terrainTileArrays, "tile", "exact"),
		godot.Method("get_engine_rules", (*salientLink).engineRules),
		godot.Method("cast_ray", (*salientLink).castRay, "from", "to", "mask"),
		godot.Method("is_in_smoke", (*salientLink).isInSmoke, "from", "to"),
		godot.Method("get_clouds", (*salientLink).clouds),
		godot.Method("get_entity_cloud", (*salientLink).entityCloud, "id"),
		godot.Method("get_smoke_depth", func(*salientLink) float32 { return sim.SmokeDepthM }),
		godot.Method("get_water_depth", (*salientLink).waterDepth, "at"),
		godot.Method("outline_rewound_hitboxes", (*salientLink).outlineRewoundHitboxes, "from", "to"),
	)
	godot.Register("SalientLock", "Node", func(godot.Object) *salientLock { return &salientLock{} },
		godot.Method("take", (*salientLock).take, "path"),
		godot.Method("release", (*salientLock).Free),
	)
}

type (
	limit   int
	version int
)

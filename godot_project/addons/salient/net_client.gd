@tool
@icon("client/icon.svg")
class_name NetClient
extends Node
## Plays on a Salient server.
##
## With its defaults it bakes the scene that it is in, starts a match on this machine, and gives you
## a player with a camera and controls. Everything else is drawn as a placeholder until you assign
## it a scene. Each default has a switch, for a game that does that part itself.
## [br][br]
## It reads the match once in each frame, before nodes of the default process priority, and also
## while the tree is paused. Leaving the tree disconnects. A signal's handler may disconnect,
## reconnect or call [method Node.queue_free].
## [br][br]
## Names, chat and reasons are other people's text: show them in a [Label], never as BBCode.

## The map is loaded and the player is in the match. It comes again for each match on the server.
signal connected_to_server
## The server has gone on to its next match. Every player and entity is gone and all ids are void,
## and the state is [constant State.CONNECTING] until [signal connected_to_server] comes again.
signal map_changing
## A match has brought its [member declaration], which may differ from the last. It comes just before
## [signal connected_to_server].
signal declaration_changed
## The server has updated [member match_state], [method get_spawn_offers] or [method get_goals].
signal match_changed
## The join failed, for any cause from a bad port to a full server.
signal connection_failed(reason: String)
## The match was joined, and the server ended it or went silent.
signal server_disconnected(reason: String)
## [method get_status] has changed.
signal status_changed(text: String)
## The server is full, and the player waits for a seat. [param place] is 1 if they are next, of [param length] who
## wait. Both are 0 once they have a seat.
signal queue_changed(place: int, length: int)
## The map's download is queued at the server. [param place] is 1 if it is next.
signal download_queued(place: int)
## More of the map has been downloaded.
signal download_progressed(received_bytes: int, total_bytes: int)
## A player has joined. When you join, it is emitted for everyone already there, yourself included.
signal player_joined(id: int, player_name: String)
## Someone has left. [method get_player] still finds them in the handler.
signal player_left(id: int, player_name: String)
## A player has changed teams.
signal player_team_changed(id: int)
## The server has turned down [method request_team] or [method request_spawn], or a call of [member moderation].
## [param request] is [code]team[/code], [code]spawn[/code] or [code]vote[/code].
signal request_refused(request: String, reason: String)
## A life of the local player begins, facing [param yaw].
signal spawned(yaw: float)
## The server has moved the living local player, to face [param yaw].
signal teleported(yaw: float)
## For flashes and sounds, once for each round or blow: your own at once, and those of the players in view.
## [member cues] has each pellet's path and impact.
signal shot_fired(shooter_id: int, from: Vector3, to: Vector3)
## The server confirms a hit by you or on you. [param attacker_id] is 0 if no one did it, as in a fall. See
## [member last_damage] for the weapon.
signal player_hit(attacker_id: int, victim_id: int, damage: int)
## Someone has died. [param attacker_id] is 0 if no one did it. See [member last_damage] for the weapon.
signal player_killed(attacker_id: int, victim_id: int)
## The local player has thrown or fired a projectile, as predicted.
signal launched(from: Vector3)
## The local player has built something, as predicted.
signal built(at: Vector3)
## Something has exploded, and the blast reaches [param radius] metres.
signal exploded(attacker_id: int, at: Vector3, radius: float)
## The local player has done something that the server has yet to hear of. It comes just before any signal
## for the thing itself. [param at] is where a bullet stops, or else where it happened. Either
## [signal effect_confirmed] or [signal effect_cancelled] follows with the same [param effect], unless a script
## disconnects first.
signal effect_predicted(effect: int, kind: NetClient.Effect, at: Vector3)
## The server has confirmed a predicted effect.
signal effect_confirmed(effect: int, kind: NetClient.Effect)
## An effect did not happen on the server. Undo anything that remains of it, such as a decal.
signal effect_cancelled(effect: int, kind: NetClient.Effect)
## An entity is now shown, because it is new or has come near.
signal entity_appeared(entity: NetEntity)
## An entity is no longer shown. Its node is freed at the end of the frame.
signal entity_disappeared(entity: NetEntity)
## The server confirms your hit on an entity.
signal entity_hit(attacker_id: int, entity_id: int, damage: int)
## An entity has lost the last of its health.
signal entity_destroyed(attacker_id: int, entity_id: int, at: Vector3)
## The local player has entered one of the map's triggers, as predicted.
signal trigger_entered(trigger_name: String)
## The local player has left one of the map's triggers, as predicted.
signal trigger_left(trigger_name: String)
## A line of chat, your own included. The server's own lines have the id 0 and no name.
signal chat_received(sender_id: int, sender_name: String, text: String, team_only: bool)
## A line of chat within your squad, your own included.
signal squad_chat_received(sender_id: int, sender_name: String, text: String)
## What a player sent with [method send_to_players], yourself included, or to you with [method send_to_player]. The
## server vouches for [param sender_id] alone: check the rest, and never decode objects from the bytes.
signal player_message_received(sender_id: int, message_name: String, data: PackedByteArray)
## A message from the game's code on the server. Those named [code]salient.*[/code] go to
## [member match_state] instead. Never decode objects from the bytes, as
## [method @GlobalScope.bytes_to_var_with_objects] and [method @GlobalScope.str_to_var] do.
signal message_received(message_name: String, data: PackedByteArray)
## Some chat or messages were skipped, because the link or the game was too slow for them.
signal messages_missed(count: int)
## The download of a blob from [method fetch_blob] is queued at the server. [param place] is 1 if it is next.
signal blob_queued(blob_name: String, place: int)
## More of a blob from [method fetch_blob] has come. The sizes are of the compressed download.
signal blob_progressed(blob_name: String, received_bytes: int, total_bytes: int)
## A blob has been downloaded, and matches its hash.
signal blob_fetched(blob_name: String, data: PackedByteArray)
## A blob could not be fetched. It may be asked for again.
signal blob_failed(blob_name: String, reason: String)

## The state of the connection: see [method get_state].
enum State {
	DISCONNECTED, ## In no match, and not joining one.
	CONNECTING, ## Starting a local match, or waiting for the server, a seat or the next map.
	DOWNLOADING, ## Fetching the server's map, or waiting in turn to.
	CONNECTED, ## In the match.
}

## The bits of the buttons in [method set_input].
enum Buttons {
	FIRE = SalientLink.BUTTON_FIRE, ## Fires, throws or builds.
	JUMP = SalientLink.BUTTON_JUMP, ## Jumps, or brakes a vehicle.
	SPRINT = SalientLink.BUTTON_SPRINT, ## Runs while held.
	RELOAD = SalientLink.BUTTON_RELOAD, ## Fills the magazine.
	CROUCH = SalientLink.BUTTON_CROUCH, ## Crouches while held.
	PRONE = SalientLink.BUTTON_PRONE, ## Lies down while held.
	AIM = SalientLink.BUTTON_AIM, ## Raises the sights while held.
	USE = SalientLink.BUTTON_USE, ## Works a door, takes a ladder, or enters or leaves a vehicle.
	LEAN_LEFT = SalientLink.BUTTON_LEAN_LEFT, ## Leans to the left while held.
	LEAN_RIGHT = SalientLink.BUTTON_LEAN_RIGHT, ## Leans to the right while held.
	SWITCH_SEAT = SalientLink.BUTTON_SWITCH_SEAT, ## Takes the next free seat of the vehicle.
}

## What the local player has done, in [signal effect_predicted].
enum Effect {
	SHOT = SalientLink.EFFECT_SHOT, ## A round is fired.
	HIT = SalientLink.EFFECT_HIT, ## It hits a player, as drawn.
	LAUNCH = SalientLink.EFFECT_LAUNCH, ## A projectile is thrown or fired.
	BUILD = SalientLink.EFFECT_BUILD, ## Something is put down.
	EXPLOSION = SalientLink.EFFECT_EXPLOSION, ## An own projectile explodes.
	EVENT = SalientLink.EFFECT_EVENT, ## One of the game's events: see [member last_event].
}

## Who gets what [method send_to_players] sends.
enum Audience {
	TEAM = SalientLink.AUDIENCE_TEAM, ## The sender's team.
	SQUAD = SalientLink.AUDIENCE_SQUAD, ## The sender's squad.
	ALL = SalientLink.AUDIENCE_ALL, ## Everyone, if the mode allows that.
}

## The choices for [member other_players].
enum OtherPlayers {
	INTERPOLATED = SalientLink.MODE_INTERPOLATED, ## Where the server had them 100 ms before its last word. It is smooth and cheap.
	PREDICTED = SalientLink.MODE_PREDICTED, ## Where they should be now, from their relayed inputs. It takes more bandwidth and time.
}

## The choices for [member map_display].
enum MapDisplay {
	AUTO, ## Draws the server's map unless the scene holds it.
	ALWAYS, ## Draws it whatever the scene holds.
	NEVER, ## Leaves it to the scene.
}

const _Actions := preload("client/actions.gd")
const _Arguments := preload("client/arguments.gd")
const _Entities := preload("client/entities.gd")
const _Launches := preload("client/launches.gd")
const _Events := preload("client/events.gd")
const _NetGame := preload("client/game.gd")
const _GameFiles := preload("client/game_files.gd")
const _KindScenes := preload("client/kind_scenes.gd")
const _Monitors := preload("client/monitors.gd")
const _Parts := preload("client/parts.gd")
const _Players := preload("client/players.gd")
const _NetSession := preload("client/session.gd")
const _Teams := preload("client/teams.gd")
const _Warnings := preload("client/warnings.gd")

const _PROCESS_PRIORITY: int = -100

## Connects in the first frame after entering the tree, unless a script has connected or
## disconnected by then. With no [member server_address], and a [NetLobby] that points at this node,
## it starts that lobby's quick play in place of a local match.
@export var auto_connect: bool = true
## How the other players are shown. It can change in a match.
@export var other_players: NetClient.OtherPlayers = OtherPlayers.INTERPOLATED
## The scripts, rules and match settings that Play runs, and that an export writes to the server's folder.
@export var game: SalientGame

@export_group("Server")
## A host name or an IP address, with or without [code]:PORT[/code]. An IPv6 address needs brackets
## before a port. Commas separate several addresses of one server. If empty, it joins the server of
## [member hosting] if that is on. Otherwise it starts a match on this scene, which only the editor's Play can do.
@export_placeholder("A local match") var server_address: String = "":
	set(value):
		server_address = value
		update_configuration_warnings()
## The UDP port, unless [member server_address] names one.
@export_range(1, 65535) var server_port: int = 7777
## The server's password, if it has one: at most 64 bytes, read when connecting. It is never saved with the
## scene, as anyone who has the game could read it there. Set it from a script, or run the game with [code]--
## --password TEXT[/code].
@export_custom(PROPERTY_HINT_PASSWORD, "", PROPERTY_USAGE_EDITOR) var password: String = "":
	set(value):
		password = value
		update_configuration_warnings()
## If set, pins the server's public key, as 64 hex digits. A server with another key is refused.
@export_placeholder("Any server") var server_key: String = "":
	set(value):
		server_key = value
		update_configuration_warnings()
## The join ticket from a lobby, read when connecting. It works once, and decides the name, the cosmetics and
## the team, and sets [member loadout]. Reconnecting within a minute needs no new one. It goes only to the
## server whose key it names, and is never saved with the scene.
var ticket: String = ""
## After a match is lost to the network, a freeze or a restart of the server, keeps trying to join again for a
## minute, through the [NetLobby] if it came by one. [signal connection_failed] comes only if that fails. A player
## who was kicked, banned or replaced stays out, and a server with another key is refused.
@export var auto_reconnect: bool = true
## Waits for a seat if the server is full and has a queue: see [signal queue_changed]. If off, the join fails instead.
## It is read when connecting.
@export var wait_in_queue: bool = true
## How many bots play in a local match.
@export_range(0, 127) var bots: int = 7
## The mode of a local match. If empty, it is that of [member game], or of a [SalientMode] in the scene, or else
## deathmatch. Warfare needs a [SalientSector].
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "deathmatch,free_for_all,warfare") var local_mode: String = ""
## How many teams a local match has. At 2, it is left to [member game] and the mode.
@export_range(2, 16) var local_teams: int = 2
## Lets [code]--server HOST:PORT[/code], [code]--password TEXT[/code], [code]--name NAME[/code] and
## [code]--loadout NAME[/code], after [code]--[/code] on the command line, replace those properties on entering the tree.
@export var read_command_line: bool = true

@export_group("Player")
## The name that other players see: at most 32 characters, read when connecting.
@export_placeholder("Player") var player_name: String = "":
	set(value):
		player_name = value
		update_configuration_warnings()
## Any text of up to 64 bytes that tells the others how this player looks, read when connecting. They
## get it as [member NetPlayer.cosmetics], and it picks from their [member player_variants].
@export var cosmetics: String = "":
	set(value):
		cosmetics = value
		update_configuration_warnings()
## The loadout to spawn with, by its name in the server's rules. An unknown name selects the first loadout. A
## change applies from the next life.
@export_placeholder("The server's first") var loadout: String = ""

@export_group("Controls")
## Plays through the [code]salient_*[/code] actions, and adds those that the Input Map lacks. Turn it
## off while a menu is open, or to call [method set_input] yourself.
@export var controls_enabled: bool = true
## Captures the mouse on joining and on a click, and frees it on [code]ui_cancel[/code]. The controls are
## ignored while it is free.
@export var capture_mouse: bool = true
## How far the view turns for each pixel that the mouse moves.
@export_range(0.01, 1.0, 0.001, "or_greater", "suffix:°/px") var mouse_sensitivity: float = 0.125
## How fast the view turns with the stick all the way over.
@export_range(10.0, 720.0, 1.0, "or_greater", "suffix:°/s") var stick_sensitivity: float = 200.0
## Looks down when the mouse or the stick goes up.
@export var invert_look: bool = false
@warning_ignore("unused_private_class_variable")
@export_tool_button("Add Actions to Input Map", "InputEventAction") var _add_actions: Callable:
	get:
		return _Actions.save_to_project.bind(declaration)

@export_group("Camera")
## Keeps a camera at the player's eyes, with their recoil and zoom.
@export var camera_enabled: bool = true:
	set(value):
		camera_enabled = value
		update_configuration_warnings()
## The camera to move, with its own field of view and children. If empty, one is made.
@export var camera: Camera3D:
	set(value):
		camera = value
		update_configuration_warnings()
## Puts the camera this far to the right of the eyes, above and behind them, as [code](0.6, 0.2, 2.5)[/code] does over
## the shoulder. It then keeps out of walls, the player aims at its crosshair, and a placeholder shows their body.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var camera_offset := Vector3.ZERO
## Aims at what the middle of the current camera's view covers, for a camera that you place yourself.
@export var aim_at_crosshair: bool = false
## Plays the [member kill_cam] after a death, if the rules and the mode offer one. It can change in a match.
@export var show_kill_cam: bool = true

@export_group("Scenes")
## The scene for each other player, as the child of a [NetPlayer]: feet at the origin, facing -Z.
@export var player_scene: PackedScene:
	set(value):
		player_scene = value
		update_configuration_warnings()
## The scene for the local player, whose body is otherwise not drawn.
@export var local_player_scene: PackedScene:
	set(value):
		local_player_scene = value
		update_configuration_warnings()
## The scene for each vehicle, as the child of a [NetEntity]: centred on the origin, facing -Z.
@export var vehicle_scene: PackedScene:
	set(value):
		vehicle_scene = value
		update_configuration_warnings()
## The scene for each grenade or rocket, as the child of a [NetEntity], which flies towards its -Z.
@export var projectile_scene: PackedScene:
	set(value):
		projectile_scene = value
		update_configuration_warnings()
## The scene for each thing that players build, as the child of a [NetEntity].
@export var buildable_scene: PackedScene:
	set(value):
		buildable_scene = value
		update_configuration_warnings()
## The scene for each kind of entity that the game declares, as the child of a [NetEntity]. The key is a kind, such as
## [code]mine[/code], or one of its variants, such as [code]mine.heavy[/code]. Kinds in the inspector edits it too.
@export var entity_scenes: Dictionary[String, PackedScene] = {}:
	set(value):
		entity_scenes = value
		update_configuration_warnings()
@export_subgroup("Variants")
## Scenes that replace [member player_scene], by a player's [member NetPlayer.cosmetics], or else by
## [code]team_1[/code] to [code]team_16[/code], or [code]solo[/code] in a free-for-all.
@export var player_variants: Dictionary[String, PackedScene] = {}:
	set(value):
		player_variants = value
		update_configuration_warnings()
## Scenes that replace [member vehicle_scene], by a name in the rules such as [code]jeep[/code].
@export var vehicle_variants: Dictionary[String, PackedScene] = {}:
	set(value):
		vehicle_variants = value
		update_configuration_warnings()
## Scenes that replace [member projectile_scene], by a name in the rules such as [code]rocket[/code].
@export var projectile_variants: Dictionary[String, PackedScene] = {}:
	set(value):
		projectile_variants = value
		update_configuration_warnings()
## Scenes that replace [member buildable_scene], by a name in the rules such as [code]sandbags[/code].
@export var buildable_variants: Dictionary[String, PackedScene] = {}:
	set(value):
		buildable_variants = value
		update_configuration_warnings()

@export_group("Placeholders")
## Draws simple models for the players and entities that have no scene.
@export var show_placeholders: bool = true
## Draws tracers and explosions, and tints the view under water.
@export var show_effects: bool = true
## Draws clouds of smoke. Smoke of your own must be as thick, or players will seem to vanish in it.
@export var show_smoke: bool = true
## Draws a crosshair, health, ammunition and the wait to respawn.
@export var show_hud: bool = true
## Shows [method get_status] on the screen until the player is in the match.
@export var show_status: bool = true
## Adds a sun if the scene has no light, and a sky if it has no environment.
@export var add_daylight: bool = true
## When to draw the triangles of the server's map.
@export var map_display: NetClient.MapDisplay = MapDisplay.AUTO
## Replaces the material of that map, which has vertex colours, two sides and no UVs.
@export var map_material: Material
## Where the local player's tracers start. If empty, they start beside the eyes.
@export var muzzle: Node3D
## The colours of no team, team 1, team 2 and so on. A team beyond its end keeps its default.
@export var team_colors: Array[Color] = _Teams.COLORS.duplicate()
## The colour of every player in a free-for-all.
@export var solo_color := Color(1.0, 0.45, 0.2)

@export_group("Bad Network", "simulated_")
## Simulated latency, added to the round trip. Like the two below, it can change in a match, and a release
## export ignores it.
@export_range(0, 1000, 1, "suffix:ms") var simulated_latency_ms: int = 0:
	set(value):
		simulated_latency_ms = clampi(value, 0, 1000)
		_apply_network_conditions()
## Simulated jitter: how far the round trip varies either way.
@export_range(0, 500, 1, "suffix:ms") var simulated_jitter_ms: int = 0:
	set(value):
		simulated_jitter_ms = clampi(value, 0, 500)
		_apply_network_conditions()
## Simulated packet loss, in each direction.
@export_range(0.0, 100.0, 0.1, "suffix:%") var simulated_loss_percent: float = 0.0:
	set(value):
		simulated_loss_percent = 0.0 if is_nan(value) else clampf(value, 0.0, 100.0)
		_apply_network_conditions()

@export_group("Debug", "debug_")
## Plots the round trip, loss, bandwidth, corrections and buffers.
@export var debug_net_graph: bool = false
## Outlines what the server collides with: the map's triangles and the boxes of entities.
@export var debug_collision: bool = false
## On each of your shots, freezes the hitboxes near it in the poses that the server rewinds them to.
@export var debug_hitboxes: bool = false

## The player at this machine. It is never null, and its values are zero outside a match.
var local_player: NetLocalPlayer:
	get:
		return _players.local
## The clock, scores, sectors and squads. It is never null, and is empty outside a match.
var match_state: NetMatch:
	get:
		return _match
## The names of all that the game declares: in a match the server's, and otherwise this build's.
var declaration: NetDeclaration:
	get:
		return _net_game.declaration
## The signals for effects: bullets, impacts, steps, jumps and more. It is never null.
var cues: NetCues:
	get:
		return _cues
## Rays against the map and against the players as they are drawn. It is never null.
var space: NetSpace:
	get:
		return _space
## The replay of the local player's death. It is never null.
var kill_cam: NetKillCam:
	get:
		return _kill_cam
## Votes, warnings, mutes and reports.
var moderation: NetModeration:
	get:
		return _moderation
## A server that this game runs for its player and their friends.
var hosting: NetHosting:
	get:
		if _hosting == null and not Engine.is_editor_hint():
			_hosting = NetHosting.new(self)
		return _hosting
## The player's place in a full server's queue, from 1. It is 0 unless they are waiting.
var queue_place: int:
	get:
		return _net_session.queue_place
## How many wait in the queue that the player is in, or 0.
var queue_length: int:
	get:
		return _net_session.queue_length
## What dealt the latest hit or kill. Read it in a handler of [signal player_hit], [signal entity_hit],
## [signal player_killed] or [signal NetPlayer.died].
var last_damage := NetDamage.new()
## The source, place and effect number of the latest of the game's events. Read it in a handler of [method get_event].
var last_event := NetEvent.new()
## Where the player looks, as a camera's [code]rotation.x[/code] and [code]rotation.y[/code]. The
## controls, [method set_input] and each spawn change it.
var look := Vector2.ZERO

var _link := SalientLink.new()
var _net_game := _NetGame.new(_link)
var _entities := _Entities.new(self, _link)
var _players := _Players.new(self, _link)
var _game_files := _GameFiles.new(_link)
var _parts := _Parts.new(self)
var _net_session := _NetSession.new(self, _link)
var _match := NetMatch.new(get_players, _net_game)
var _cues := NetCues.new()
@warning_ignore("unused_private_class_variable")
var _net_launches := _Launches.new(self)
var _space := NetSpace.new(self)
var _kill_cam := NetKillCam.new(self)
var _moderation := NetModeration.new(self)
var _hosting: NetHosting
var _slot: int = 0
var _frame_usec: int = 0


# Notifications reach every script in the chain, so a script that extends this one needs no super().
func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		# These nodes become children, and so are freed with this node, only when it enters a running tree.
		if is_instance_valid(_link) and _link.get_parent() == null:
			for helper: Node in _helpers():
				helper.free()
	elif Engine.is_editor_hint():
		if what in [NOTIFICATION_READY, NOTIFICATION_CHILD_ORDER_CHANGED, NOTIFICATION_EDITOR_POST_SAVE] and is_inside_tree():
			load("res://addons/salient/editor/activation.gd").call_deferred(&"enable_plugin_if_needed", get_instance_id())
	elif what == NOTIFICATION_ENTER_TREE:
		_enter()
	elif what == NOTIFICATION_EXIT_TREE:
		_Monitors.remove(self)
		_net_game.nodes.exit_client(self)
		_net_session.leave()
	elif what == NOTIFICATION_INTERNAL_PROCESS:
		var started: int = Time.get_ticks_usec()
		_step(get_process_delta_time())
		_frame_usec = Time.get_ticks_usec() - started


func _get_configuration_warnings() -> PackedStringArray:
	return _Warnings.of(self)


func _get_property_list() -> Array[Dictionary]:
	return _KindScenes.list(declaration)


func _get(property: StringName) -> Variant:
	return _KindScenes.read(self, property)


func _set(property: StringName, value: Variant) -> bool:
	return _KindScenes.write(self, property, value)


## Leaves any match and starts to join one, and returns at once. With no arguments it uses
## [member server_address] and [member server_port]. Coming back to a server within a minute keeps
## the player's team and score.
func connect_to_server(address: String = server_address, port: int = server_port) -> void:
	if Engine.is_editor_hint() or not is_inside_tree():
		push_error("NetClient.connect_to_server: it connects only in the tree of a running game, not in the editor")
		return
	_net_session.go_to(address, port)


## Leaves the match or stops joining, with no signal. A local match runs on until the node leaves
## the tree.
func disconnect_from_server() -> void:
	_net_session.leave()


## Returns the state of the connection. It changes along with the signals.
func get_state() -> NetClient.State:
	return _net_session.state


## Returns a line for the player on what the join is doing or why it ended. It is empty in a match.
func get_status() -> String:
	return _net_session.status


## Returns what servers know the player by on every visit. It is no secret: show it, so that they can give it to a host
## who is to make them an admin or a VIP. It is that of a key which the game keeps in [code]user://salient/keys[/code],
## or in a match that was joined through a lobby, that of their account. It is empty if the key cannot be read.
func get_identity() -> String:
	return _link.get_identity()


## Says what the player is doing, for a game that has turned [member controls_enabled] off. Call it
## in every frame: after a second without, the player lets go of everything.
## [param move] is as [method Input.get_vector] gives it, [param yaw] and [param pitch] are a camera's
## rotation, and [param buttons] combines [enum Buttons] and [method get_button]. Outside a match it only
## sets [member look].
func set_input(move: Vector2, yaw: float, pitch: float, buttons: int) -> void:
	if not is_finite(move.x + move.y + yaw + pitch):
		push_error("NetClient.set_input: move %s, yaw %s and pitch %s must all be finite" % [move, yaw, pitch])
		return
	look = Vector2(pitch, yaw)
	var aim: Vector2 = _parts.turn_camera()
	var axes: Vector4 = _net_game.axes
	# The move axes are relative to the aim, and the player means them relative to the view.
	_link.set_input(move.rotated(aim.y - look.y), aim.y, aim.x, buttons, _slot, Vector2(axes.x, axes.y), Vector2(axes.z, axes.w))


## Returns the bit of one of the game's buttons, for [method set_input]. It may differ from one match to the next.
func get_button(button_name: StringName) -> int:
	return _net_game.button_bit(button_name)


## Sets one of the game's axes, from -1 to 1, for each [method set_input] from now on.
func set_axis(axis_name: StringName, value: float) -> void:
	if is_finite(value):
		_net_game.set_axis(axis_name, value)
	else:
		push_error("NetClient.set_axis: the value %s of %s must be finite" % [value, axis_name])


## Returns the signal of one of the game's events. It has the id of the player or the entity that emitted the event, or
## 0, and then the event's arguments. It can be connected before any server is joined.
## [codeblock]
## client.get_event(&"dashed").connect(func(id: int) -> void: print(client.get_player(id).player_name))
## [/codeblock]
func get_event(event_name: StringName) -> Signal:
	return _net_game.signal_of(self, event_name)


## Returns a rule by its place in a rules file, such as [code]weapons.rifle.damage[/code], or one of the game's own,
## such as [code]dash.recharge_s[/code]. A table, such as [code]weapons.rifle[/code], is a dictionary. In a match it is
## the server's value, and otherwise the default. It returns [param unknown] if there is no such rule.
func get_rule(rule_name: StringName, unknown: Variant = null) -> Variant:
	return _net_game.read_rule(rule_name, unknown)


## Asks for a team, from 1: to change to in this match, or else to enter the next one in. If the server agrees to a
## change, [signal player_team_changed] follows.
func request_team(team: int) -> Error:
	return _sent("request_team", _link.request_team(team), false)


## Asks to begin each later life at the spawn points with a name, or beside a player or an entity. The mode decides
## what it allows. With no arguments the server chooses again.
func request_spawn(spawn_name: String = "", near_id: int = 0) -> Error:
	return _sent("request_spawn", _link.request_spawn(spawn_name, near_id), false)


## Returns the spawns that the mode offers, as of the player's entry or last death. Each has a [code]name[/code] and a
## [code]near_id[/code] for [method request_spawn], a [code]position[/code], and whether it is [code]blocked[/code] now.
func get_spawn_offers() -> Array[Dictionary]:
	return Array(_link.get_spawn_offers(), TYPE_DICTIONARY, &"", null)


## Returns where the mode wants the player to be, each with a [code]position[/code] and a [code]radius[/code].
func get_goals() -> Array[Dictionary]:
	return Array(_link.get_goals(), TYPE_DICTIONARY, &"", null)


## Chooses the weapon to hold, from 0 to 5. A slot that the loadout lacks changes nothing, and each
## life starts with slot 0.
func select_weapon(slot: int) -> void:
	if slot < 0 or slot >= SalientLink.MAX_SLOTS:
		push_error("NetClient.select_weapon: there is no slot %d: they run from 0 to %d" % [slot, SalientLink.MAX_SLOTS - 1])
	elif _require_match("select_weapon"):
		_slot = slot


## Sends a line of up to 256 bytes to everyone, or to the player's team. It returns
## [constant ERR_BUSY] beyond one a second, in bursts of four.
func send_chat(text: String, team_only: bool = false) -> Error:
	return _sent("send_chat", _link.send_chat(text, team_only))


## Sends a line to the player's squad, within the limits of [method send_chat].
func send_squad_chat(text: String) -> Error:
	return _sent("send_squad_chat", _link.send_squad_chat(text))


## Sends other players a name of up to 32 bytes, with up to 256 bytes of data. The mode may change or withhold it. It
## returns [constant ERR_BUSY] beyond four a second, in bursts of eight.
func send_to_players(audience: NetClient.Audience, message_name: String, data: PackedByteArray = PackedByteArray()) -> Error:
	return _sent("send_to_players", _link.send_to_players(audience as SalientLink.Audience, message_name, data))


## Is [method send_to_players] for one player, who must be a teammate unless the mode allows more.
func send_to_player(id: int, message_name: String, data: PackedByteArray = PackedByteArray()) -> Error:
	return _sent("send_to_player", _link.send_to_player(id, message_name, data))


## Sends the game's code on the server a name of up to 32 bytes, with up to 1,024 bytes of data. It
## returns [constant ERR_BUSY] beyond 20 a second.
func send_message(message_name: String, data: PackedByteArray = PackedByteArray()) -> Error:
	return _sent("send_message", _link.send_message(message_name, data))


## Asks for a place in a squad of the player's team, by its number from 1. One more than the last starts
## another. [signal match_changed] follows within a second, or a line of chat that says why not.
func join_squad(number: int) -> Error:
	return _sent("join_squad", _link.send_message(NetMatch._JOIN_SQUAD, str(number).to_utf8_buffer()))


## Returns the names of the files that the server offers. The server chooses the names, so never use one in a
## file path.
func get_blob_names() -> PackedStringArray:
	return _link.get_blob_names()


## Starts to get one of the server's files, from the cache or with the bandwidth that play leaves over.
## [signal blob_fetched] or [signal blob_failed] follows, unless the match ends first.
func fetch_blob(blob_name: String) -> Error:
	return _sent("fetch_blob", _link.fetch_blob(blob_name))


## Returns the player with an id, or null.
func get_player(id: int) -> NetPlayer:
	return _players.by_id.get(id)


## Returns everyone in the match, in view or not, yourself included.
func get_players() -> Array[NetPlayer]:
	return _players.by_id.values()


## Returns where each living teammate stands and faces, by id, anywhere on the map. For one who is
## not in view that is about a second old, and good to a metre.
func get_team_markers() -> Dictionary[int, Transform3D]:
	var columns: Array = _link.get_markers()
	var ids: PackedInt64Array = columns[0]
	var feet: PackedVector3Array = columns[1]
	var yaws: PackedFloat32Array = columns[2]
	var markers: Dictionary[int, Transform3D] = {}
	for i: int in ids.size():
		markers[ids[i]] = Transform3D(Basis(Vector3.UP, yaws[i]), feet[i])
	return markers


## Returns the entity with an id, or null if it is not shown.
func get_entity(id: int) -> NetEntity:
	return _entities.by_id.get(id)


## Returns every entity that is shown.
func get_entities() -> Array[NetEntity]:
	return _entities.by_id.values()


## Returns a team's entry in [member team_colors], or [member solo_color]. It is white for a number that is no team.
func get_team_color(team: int) -> Color:
	if team == NetPlayer.SOLO:
		return solo_color
	var colors: Array[Color] = team_colors if team < team_colors.size() else _Teams.COLORS
	return colors[team] if team >= 0 and team < colors.size() else Color.WHITE


## Returns the name of the server's map.
func get_map_name() -> String:
	return _link.get_map_name()


## Returns what [member loadout] can be on this server.
func get_loadout_names() -> PackedStringArray:
	return _link.get_loadout_names()


## Returns the figures that the net graph and the debugger's monitors show: [code]round_trip_ms[/code],
## [code]loss_percent[/code], [code]down_kbps[/code], [code]up_kbps[/code], [code]corrections[/code],
## [code]prediction_ms[/code], [code]buffer_ms[/code], [code]input_buffer_ms[/code],
## [code]script_ms[/code], [code]players_in_view[/code], [code]entities[/code] and [code]frame_ms[/code].
func get_stats() -> Dictionary[String, float]:
	var stats: Dictionary[String, float] = {}
	stats.assign(_link.get_stats())
	stats["players_in_view"] = _players.table.ids.size() - 1
	stats["entities"] = _entities.by_id.size()
	stats["frame_ms"] = _frame_usec / 1000.0
	return stats


func _helpers() -> Array[Node]:
	return [_link, _game_files, _net_session, _players, _entities, _parts]


func _enter() -> void:
	if _link.get_parent() == null:
		for helper: Node in _helpers():
			add_child(helper, false, INTERNAL_MODE_FRONT)
		if read_command_line:
			_Arguments.apply(OS.get_cmdline_user_args(), self)
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = _PROCESS_PRIORITY
	# Everything here is already placed for the frame that is drawn.
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	set_process_internal(true)
	_Monitors.add(self)
	_net_game.nodes.enter_client(self)
	_net_session.untouched = true


func _step(delta: float) -> void:
	_net_session.begin_unless_touched()
	if _net_session.state != State.DISCONNECTED:
		_read_match()
	if is_inside_tree():
		_parts.update(delta)


# The nodes move first, so that handlers see the frame that their event belongs to.
func _read_match() -> void:
	var number: int = _net_session.number
	if _net_session.state == State.CONNECTED:
		_net_session.send_choices()
	_match._now = _match_time()
	var frame: Array = _link.poll(_match._now)
	var events: Array = frame[0]
	var entities_changed: bool = frame[1]
	var ids: PackedInt64Array = frame[2]
	var numbers: PackedInt32Array = frame[3]
	var vectors: PackedVector3Array = frame[4]
	var declared: bool = frame[5]
	var past: Array = frame[6]
	_kill_cam._read(past, events)
	_net_game.begin_frame()
	if declared:
		_net_game.enter_match()
		_match._origin = _link.get_map_origin()
		_net_game.check_scenes(entity_scenes.keys())
		events.push_front(["declaration_changed"])
	_players.update(events, ids, numbers, vectors)
	if number == _net_session.number and ids[0] != 0:
		_entities.update(events, entities_changed)
	if ids[0] != 0:
		_net_game.nodes.update()
	_Events.emit_all(self, events, number)


## Returns the time that drives the match's clock, in seconds from an arbitrary origin.
func _match_time() -> float:
	return Time.get_ticks_usec() / 1e6


func _forget_match() -> void:
	_kill_cam._stop()
	_moderation._clear()
	_players.clear()
	_entities.clear()
	_match._clear()
	_net_game.leave_match()


func _apply_network_conditions() -> void:
	if OS.is_debug_build():
		_link.set_conditions(simulated_latency_ms, simulated_jitter_ms, simulated_loss_percent / 100.0)


func _sent(method: String, refusal: Array, needs_match: bool = true) -> Error:
	if refusal.is_empty():
		return OK
	if refusal[1]:
		return ERR_BUSY
	push_error("NetClient.%s: %s" % [method, refusal[0]])
	return ERR_INVALID_PARAMETER if _net_session.state == State.CONNECTED or not needs_match else ERR_UNAVAILABLE


func _require_match(method: String) -> bool:
	if _net_session.state != State.CONNECTED:
		push_error("NetClient.%s: not in a match; wait for connected_to_server" % method)
	return _net_session.state == State.CONNECTED

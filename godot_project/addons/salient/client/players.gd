extends Node
## Keeps a NetPlayer for everyone in the match, and moves those in view.

const Table := preload("player_table.gd")

## The time that one frame may spend on instantiating scenes. Many players who come in view at once take several frames.
const INSTANTIATE_BUDGET_USEC: int = 2000

var local := NetLocalPlayer.new()
var by_id: Dictionary[int, NetPlayer] = {}
## The local player as they were, while a kill cam shows them in a row of their own. Otherwise null.
var double: NetPlayer
var table := Table.new()
## By row: 1 for another player who has no scene, or else 0.
var placeholder_rows := PackedByteArray()

var _client: NetClient
var _link: SalientLink
## The player in each row, or null for someone whose join event has not arrived yet.
var _shown: Array[NetPlayer] = []
var _awaiting_scene: Array[NetPlayer] = []
var _rows_are_stale: bool = false
## The player whose eyes a kill cam is in, or 0.
var _killer_id: int = 0


func _init(client: NetClient, link: SalientLink) -> void:
	name = "Players"
	_client = client
	_link = link
	local.name = "Local"
	local._link = link
	local._game = client._net_game
	add_child(local)


func update(events: Array, ids: PackedInt64Array, numbers: PackedInt32Array, vectors: PackedVector3Array) -> void:
	for event: Array in events:
		if event[0] == "player_joined":
			var id: int = event[1]
			_add_player(id)
		elif event[0] == "player_team_changed" and by_id.has(event[1]):
			_change_team(by_id[event[1]])
	if ids[0] == 0:
		return
	var killer_id: int = _client.kill_cam.killer_id if _client.kill_cam.playing else 0
	if killer_id != _killer_id:
		_killer_id = killer_id
		_rows_are_stale = true
		local.visible = killer_id == 0
	if _rows_are_stale or ids.slice(0, ids.size() >> 1) != table.ids or numbers.slice(0, ids.size() >> 1) != table.teams:
		# Those who have gone out of view keep the old table, and so their last values.
		var weapon_names: PackedStringArray = table.weapon_names
		table = Table.new()
		table.weapon_names = weapon_names if weapon_names else _link.get_weapon_names()
		table.read(ids, numbers, vectors)
		_assign_rows(table.ids)
	else:
		table.read(ids, numbers, vectors)

	var positions: PackedVector3Array = table.positions
	var aims: PackedVector3Array = table.aims
	var shown: Array[NetPlayer] = _shown
	for row: int in shown.size():
		var node: Node3D = shown[row]
		if node:
			# The setter is called directly, where the property would be looked up by its name.
			node.set_transform(Transform3D(Basis(Vector3.UP, aims[row].y), positions[row]))
	# Use the live look direction, as the last tick's aim would turn in steps at a high frame rate.
	local.basis = Basis(Vector3.UP, _client.look.y)

	var deadline: int = Time.get_ticks_usec() + INSTANTIATE_BUDGET_USEC
	while not _awaiting_scene.is_empty() and Time.get_ticks_usec() < deadline:
		var player: NetPlayer = _awaiting_scene.pop_back()
		player.scene = _scene_for(player).instantiate()
		player.add_child(player.scene)


## Returns the node that is drawn for a player, or null.
func find_drawn(id: int) -> NetPlayer:
	return double if double != null and id == double.id else by_id.get(id)


func remove(id: int) -> void:
	var player: NetPlayer = by_id.get(id)
	if player != null and player != local:
		by_id.erase(id)
		_shown.erase(player)
		player.queue_free()
		_rows_are_stale = true


func clear() -> void:
	for id: int in by_id.keys():
		remove(id)
	by_id = {}
	_drop_double()
	_killer_id = 0
	local.visible = true
	table = Table.new()
	placeholder_rows = []
	_shown = []
	_awaiting_scene = []
	if is_instance_valid(local.scene):
		local.scene.queue_free()
	local.scene = null
	local._table = table
	local.transform = Transform3D.IDENTITY
	local.in_view = false
	_copy_roster_entry(local, 0)


func _add_player(id: int) -> void:
	var player: NetPlayer = by_id.get(id)
	if player == null:
		player = _new_player("Player%d" % id)
		by_id[id] = player
	_copy_roster_entry(player, id)
	_rows_are_stale = true


func _new_player(title: String) -> NetPlayer:
	var player := NetPlayer.new()
	player.name = title
	player._link = _link
	player._game = _client._net_game
	_set_in_view(player, false)
	add_child(player)
	return player


func _drop_double() -> void:
	if double != null:
		double.queue_free()
		double = null


func _change_team(player: NetPlayer) -> void:
	var old_scene: PackedScene = _scene_for(player)
	_copy_roster_entry(player, player.id)
	if _scene_for(player) != old_scene and is_instance_valid(player.scene):
		player.scene.queue_free()
		player.scene = null
	_rows_are_stale = true


func _copy_roster_entry(player: NetPlayer, id: int) -> void:
	player.id = id
	player.player_name = _link.get_member_name(id)
	player.cosmetics = _link.get_member_cosmetics(id)
	player.team = _link.get_member_team(id)


func _assign_rows(ids: PackedInt64Array) -> void:
	if by_id.get(ids[0]) != local:
		remove(ids[0])
		by_id[ids[0]] = local
	_copy_roster_entry(local, ids[0])
	if local.team == 0:
		local.team = table.teams[0]

	if _killer_id == 0:
		_drop_double()
	elif double == null:
		double = _new_player("Victim")
		_copy_roster_entry(double, local.id)

	var before: Array[NetPlayer] = _shown
	_shown = []
	_awaiting_scene = []
	placeholder_rows = []
	placeholder_rows.resize(ids.size())
	_rows_are_stale = false
	for row: int in ids.size():
		var player: NetPlayer = local if row == 0 else find_drawn(ids[row])
		_shown.append(player)
		if player == null:
			continue
		player._table = table
		player._row = row
		if not player.in_view:
			_set_in_view(player, true)
		if row > 0:
			player.visible = player.id != _killer_id
		if player.scene != null:
			continue
		if _scene_for(player) != null:
			_awaiting_scene.append(player)
		elif row > 0:
			placeholder_rows[row] = 1
	for player: NetPlayer in before:
		if player != null and player._table != table:
			_set_in_view(player, false)


func _set_in_view(player: NetPlayer, in_view: bool) -> void:
	player.in_view = in_view
	player.visible = in_view
	player.process_mode = PROCESS_MODE_INHERIT if in_view else PROCESS_MODE_DISABLED


func _scene_for(player: NetPlayer) -> PackedScene:
	if player == local:
		return _client.local_player_scene
	var variants: Dictionary[String, PackedScene] = _client.player_variants
	if variants.is_empty():
		return _client.player_scene
	var side: String = "solo" if player.team == NetPlayer.SOLO else "team_%d" % player.team
	return variants.get(player.cosmetics, variants.get(side, _client.player_scene))

extends "demo_scenario.gd"
## Goes through the demo's server browser: to a server of the list, back, and on by quick play.


func _play() -> void:
	await start_demo()
	var servers: Tree = _browser("Servers")
	await until(func() -> bool: return servers.get_selected() != null and servers.has_focus())
	expect(servers.get_selected().get_text(0) == "[i]north" and servers.get_selected().get_text(1) == "duel", "the list")
	expect("[b]Ann[/b]" in texts(_browser("Best")) and game.find_children("*", "RichTextLabel", true, false).is_empty(), "the player's own line, as text")

	print("step: by the keyboard")
	(menu("Password") as LineEdit).text = "sesame"
	press("Browse")
	await frames(2)
	tap(KEY_DOWN)
	await frames(2)
	expect(servers.get_selected().get_text(0) == "Locked: [i]south", "the next row")
	tap(KEY_ENTER)
	await client.spawned
	await frames(2)
	expect(client.local_player.player_name == "[b]Ann[/b]" and not servers.is_visible_in_tree(), "the match")
	tap(KEY_ESCAPE)
	await frames(2)
	press("Leave")
	await until(servers.is_visible_in_tree)

	await _account()

	print("step: a party, and a second match")
	(_browser("Party").get_node(^"%Create") as Button).pressed.emit()
	await until(func() -> bool: return "[b]Ann[/b] (leader)" in texts(_browser("Party")))
	(_browser("Play") as Button).pressed.emit()
	await client.spawned


func _account() -> void:
	print("step: the account")
	var account: Control = _browser("Account")
	var lobby: NetLobby = game.get_node(^"NetLobby")
	var status: Label = _browser("Status")
	await until(func() -> bool: return "for this version" in status.text)
	var id: String = lobby.get_player_id()
	(account.get_node(^"%Where") as FileDialog).file_selected.emit("user://account.json")
	await until(func() -> bool: return "is saved" in status.text)
	expect(id in FileAccess.get_file_as_string("user://account.json"), "the export")
	var confirm: ConfirmationDialog = account.get_node(^"%Confirm")
	(account.get_node(^"%Delete") as Button).pressed.emit()
	await frames(2)
	expect(confirm.visible and confirm.get_cancel_button().has_focus() and lobby.get_player_id() == id, "a question first")
	confirm.get_ok_button().pressed.emit()
	await until(func() -> bool: return "is deleted" in status.text)
	expect(lobby.get_player_id() == "" and texts(_browser("Best")).is_empty(), "no account")


func _browser(title: String) -> Control:
	return game.get_node("Ui/Browser/%" + title)

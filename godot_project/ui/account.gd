extends HBoxContainer
## The account section of the server browser: saving the player's data to a file, and deleting the account.

## There is a line for the player on what was done.
signal reported(text: String)
signal deleted

var _lobby: NetLobby

@onready var _export: Button = %Export
@onready var _delete: Button = %Delete
@onready var _where: FileDialog = %Where
@onready var _confirm: ConfirmationDialog = %Confirm


func attach(lobby: NetLobby) -> void:
	_lobby = lobby
	_export.pressed.connect(_where.popup_centered_ratio)
	_where.file_selected.connect(_save)
	_delete.pressed.connect(_ask)
	_confirm.confirmed.connect(_delete_account)


func _save(path: String) -> void:
	_set_busy(true)
	reported.emit("Fetching your data…")
	var data: Dictionary = await _lobby.export_account()
	_set_busy(false)
	if data.is_empty():
		reported.emit("")
		return
	var text: String = JSON.stringify(data, "\t")
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file != null:
		file.store_string(text)
		file.close()
	# The file is read back, as closing it does not report a full disk.
	var saved: bool = file != null and FileAccess.get_file_as_string(path) == text
	reported.emit(("Your data is saved in %s" if saved else "%s cannot be written. Choose another place.") % path)


func _ask() -> void:
	_confirm.popup_centered()
	# So that pressing Enter twice deletes nothing.
	_confirm.get_cancel_button().grab_focus()


func _delete_account() -> void:
	_set_busy(true)
	var done: bool = await _lobby.delete_account()
	_set_busy(false)
	if done:
		deleted.emit()
		reported.emit("Your account is deleted. If you refresh or play, you get a new one.")


func _set_busy(busy: bool) -> void:
	_export.disabled = busy
	_delete.disabled = busy

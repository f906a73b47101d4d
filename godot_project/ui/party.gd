extends VBoxContainer
## The party section of the server browser: the code to enter or to share, and the members.

var _lobby: NetLobby

@onready var _code: LineEdit = %Code
@onready var _enter: Button = %Enter
@onready var _create: Button = %Create
@onready var _copy: Button = %Copy
@onready var _leave: Button = %Leave
@onready var _members: Label = %Members


func attach(lobby: NetLobby) -> void:
	_lobby = lobby
	_code.text_submitted.connect(_join.unbind(1))
	_enter.pressed.connect(_join)
	_create.pressed.connect(lobby.create_party)
	_copy.pressed.connect(func() -> void: DisplayServer.clipboard_set(_code.text))
	_leave.pressed.connect(lobby.leave_party)
	lobby.party_changed.connect(_show_party)
	_show_party()


func _join() -> void:
	_lobby.join_party(_code.text)


func _show_party() -> void:
	var members: Array[Dictionary] = _lobby.get_party_members()
	var alone: bool = members.is_empty()
	var focused: Control = get_viewport().gui_get_focus_owner()
	_code.text = _lobby.get_party_code()
	_code.editable = alone
	_enter.visible = alone
	_create.visible = alone
	_copy.visible = not alone
	_leave.visible = not alone
	var names: Array = members.map(func(member: Dictionary) -> String: return member["name"])
	_members.text = "A party plays on one team, and follows its leader." if alone else "%s (leader)" % names.pop_front()
	for member_name: String in names:
		_members.text += ", " + member_name
	if focused != null and not focused.is_visible_in_tree():
		(_create if alone else _copy).grab_focus()

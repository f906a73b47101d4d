@icon("client/icon.svg")
class_name SalientScript
extends Node
## The base of every mechanic and mode. Extend one of the classes below it, and not this one.
##
## A node with such a script puts the script in the game, and its exported variables are tuned in the inspector. Salient
## runs the hooks, and Godot never does. In a running game the node shows the script's variables and emits its signals:
## [codeblock]
## $DoubleJump.jumped_again.connect($Sound.play)
## $Jumps.text = str($DoubleJump.jumps_left)
## [/codeblock]
## A node inside a player's or an entity's scene shows that one's. Anywhere else, a player's mechanic shows the local
## player's. Setting a variable from another script changes nothing in the match.

const _SalientNodes := preload("client/script_nodes.gd")


# Notifications reach every script in the chain.
func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_SalientNodes.enter(self)
	elif what == NOTIFICATION_EXIT_TREE:
		_SalientNodes.exit(self)

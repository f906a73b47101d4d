@tool
## Keeps the nodes of mechanics and modes in step with one NetClient's match. With no such node it does nothing.

const _Binding := preload("script_binding.gd")

const CLIENTS: StringName = &"_salient_clients"
const NODES: StringName = &"_salient_scripts"

var _bindings: Dictionary[Node, _Binding] = {}


## Gives a node to the NetClient that it is under, or else to the first in the tree.
static func enter(node: Node) -> void:
	node.add_to_group(NODES)
	var client: Node = node
	while client != null and client is not NetClient:
		client = client.get_parent()
	if client == null:
		client = node.get_tree().get_first_node_in_group(CLIENTS)
	if client != null:
		(client as NetClient)._net_game.nodes._bindings[node] = _Binding.new(node, client as NetClient)


static func exit(node: Node) -> void:
	node.remove_from_group(NODES)
	for client: NetClient in node.get_tree().get_nodes_in_group(CLIENTS):
		client._net_game.nodes._bindings.erase(node)


## Takes the nodes that entered the tree before any client did.
func enter_client(client: NetClient) -> void:
	client.add_to_group(CLIENTS)
	if client.get_tree().get_node_count_in_group(CLIENTS) == 1:
		for node: Node in client.get_tree().get_nodes_in_group(NODES):
			enter(node)


func exit_client(client: NetClient) -> void:
	client.remove_from_group(CLIENTS)
	_bindings.clear()


## Sets the variables of each node.
func update() -> void:
	for binding: _Binding in _bindings.values():
		binding.update()


## Emits an event on the nodes that stand for its source, which is null for the match.
func emit(event_name: StringName, source: Node, arguments: Callable) -> void:
	if _bindings.is_empty():
		return
	var script_name: String = event_name.get_slice(".", 0)
	for binding: _Binding in _bindings.values():
		if binding.script_name == script_name and binding.hears(source):
			var values: Array = arguments.call()
			binding.emit(event_name.get_slice(".", 1), values)

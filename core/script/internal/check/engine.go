package check

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/salient-net/salient/core/script/internal/host"
)

// This file lists what Godot has and scripts do not, so that they are told why, and what to write instead.

var (
	// engineBases are the classes of Godot that a script may extend, if it uses none of their members.
	engineBases = strings.Fields(`RefCounted Object Resource Node Node2D Node3D SceneTree MainLoop`)

	missingTypes = strings.Fields(`Color Rect2 Rect2i AABB Plane Quaternion Basis Transform2D Transform3D Projection
		Vector4 Vector4i NodePath RID PackedColorArray PackedVector4Array`)

	objectMethods = strings.Fields(`get_class is_class set get set_indexed get_indexed get_property_list
		get_method_list notification to_string get_instance_id set_script get_script set_meta remove_meta get_meta
		has_meta emit_signal call call_deferred set_deferred callv has_method has_signal connect disconnect
		is_connected tr free`)
	nodeMethods = strings.Fields(`add_child remove_child get_node get_node_or_null has_node get_parent get_child
		get_children get_tree get_path get_index get_name set_name get_owner set_owner queue_free duplicate
		add_to_group is_in_group rpc rpc_id set_process set_physics_process create_tween`)

	// Godot calls these by itself.
	objectCallbacks = strings.Fields(`_get _set _get_property_list _notification _iter_init _iter_next _iter_get`)
	nodeCallbacks   = strings.Fields(`_ready _process _physics_process _enter_tree _exit_tree _input _unhandled_input
		_unhandled_key_input _shortcut_input`)

	// missingFunctions hide a script's own functions of the same names, as all of Godot's global functions do.
	missingFunctions = strings.Fields(`asinh acosh atanh step_decimals cubic_interpolate_angle cubic_interpolate_in_time
		cubic_interpolate_angle_in_time bezier_derivative seed rand_from_seed weakref type_convert error_string
		print_rich printraw print_verbose print_debug print_stack get_stack var_to_str str_to_var var_to_bytes
		bytes_to_var hash instance_from_id is_instance_id_valid is_same load convert inst_to_dict dict_to_inst
		is_instance_of type_exists Color8 var_to_bytes_with_objects bytes_to_var_with_objects rid_allocate_id
		rid_from_int64`)
)

//go:embed engine_names.txt
var engineNamesText string

// engineNames has each name of engine_names.txt, after the heading of its list.
var engineNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	heading := ""
	_, lists, _ := strings.Cut(engineNamesText, "\n\n")
	for word := range strings.FieldsSeq(lists) {
		if strings.HasSuffix(word, ":") {
			heading = word
		} else {
			names[heading+word] = true
		}
	}
	return names
})

var engineParents = map[string]string{
	"RefCounted": "Object", "Resource": "RefCounted", "Node": "Object", "CanvasItem": "Node", "Node2D": "CanvasItem",
	"Node3D": "Node", "MainLoop": "Object", "SceneTree": "MainLoop",
}

func isEngineClass(name string) bool { return engineNames()["classes:"+name] }

func isEngineMember(engine, name string, isFunction bool) bool {
	list := ".others:"
	if isFunction {
		list = ".methods:"
	}
	for ; engine != ""; engine = engineParents[engine] {
		if engineNames()[engine+list+name] {
			return true
		}
	}
	return name == "script" && !isFunction || name == "free" && isFunction
}

// unavailable says why a name that Godot knows cannot be used, or returns "".
func unavailable(name string) string {
	among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	var why string
	switch {
	case among("Input InputMap InputEvent"):
		why = "the server has no keyboard; ask the player which buttons are pressed"
	case among("Time OS Engine Timer"):
		why = "there is no clock but the tick; add up delta in a variable"
	case among("FileAccess DirAccess ResourceLoader ProjectSettings JSON load"):
		why = "a script reaches no files; use @export for settings, and preload() for other scripts"
	case among("RandomNumberGenerator seed rand_from_seed"):
		why = "chance comes from the match's seed; call randf(), randi_range() and the like"
	case name == "emit_signal" || name == "connect":
		why = "a signal is not found by its name; write my_signal.emit() or my_signal.connect()"
	case name == "free":
		why = "an object goes when nothing refers to it; set the variable to null"
	case among("print_rich printraw print_verbose print_debug"):
		why = "output goes to the log in plain lines; use print()"
	case slices.Contains(missingTypes, name):
		why = "scripts lack this type; use Vector2, Vector3, numbers or a class"
	case slices.Contains(nodeMethods, name) || among("Node Node2D Node3D SceneTree PackedScene CharacterBody3D Area3D RigidBody3D Control"):
		why = "the server has no nodes; emit a signal, and connect a node to it"
	case slices.Contains(missingFunctions, name) || slices.Contains(objectMethods, name):
		why = "scripts lack this function of Godot's; write one of your own, with another name"
	case isEngineClass(name):
		why = "the server has none of Godot's classes; write a class of your own"
	default:
		return ""
	}
	return name + " cannot be used, since " + why
}

func hookList(base *host.Bound) string {
	var names []string
	for _, m := range base.Members {
		if m.Hook != nil {
			names = append(names, m.Name)
		}
	}
	return strings.Join(names, ", ")
}

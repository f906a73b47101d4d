package syntax

import (
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/diag"
)

// warnings are the names that Godot lets a script ignore.
var warnings = strings.Fields(`
	unassigned_variable unassigned_variable_op_assign unused_variable unused_local_constant
	unused_private_class_variable unused_parameter unused_signal shadowed_variable shadowed_variable_base_class
	shadowed_global_identifier unreachable_code unreachable_pattern standalone_expression standalone_ternary
	incompatible_ternary untyped_declaration inferred_declaration unsafe_property_access unsafe_method_access
	unsafe_cast unsafe_call_argument unsafe_void_return return_value_discarded static_called_on_instance
	missing_tool redundant_static_unload redundant_await missing_await assert_always_true assert_always_false
	integer_division narrowing_conversion int_as_enum_without_cast int_as_enum_without_match
	enum_variable_without_default empty_file deprecated_keyword confusable_identifier
	confusable_local_declaration confusable_local_usage confusable_capture_reassignment inference_on_variant
	native_method_override get_node_default_without_onready onready_with_export property_used_as_function
	constant_used_as_function function_used_as_property`)

// checkWarnings refuses what Godot refuses in @warning_ignore and its relatives, which otherwise mean nothing here.
func (p *parser) checkWarnings(a *Annotation) {
	if len(a.Args) == 0 {
		p.fail(a.At, "@%s needs the name of a warning", a.Name)
	}
	for _, arg := range a.Args {
		var name string
		if literal, ok := arg.(*Literal); ok {
			name, _ = literal.Value.(string)
		}
		index := slices.Index(warnings, strings.ToLower(name))
		starts := a.Name == "warning_ignore_start"
		switch {
		case index < 0:
			p.fail(a.At, "@%s takes the names of Godot's warnings, in quotes%s", a.Name, diag.Suggest(name, warnings))
		case a.Name == "warning_ignore":
		case p.ignored[index] == starts:
			p.fail(a.At, "@warning_ignore_start and @warning_ignore_restore must take turns for %s; remove this", name)
		default:
			p.ignored[index] = starts
		}
	}
}

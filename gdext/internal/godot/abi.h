// The slice of Godot's extension ABI that this package uses, as of Godot 4.4.
//
// TestABIMatchesTheEngine compares everything here with what the engine says of itself. It pairs
// fields, functions and constants by name, so those names are the engine's. A field whose name
// starts with "unused" is a pointer that is always left null.
#ifndef SALIENT_ABI_H
#define SALIENT_ABI_H

#include <stdint.h>

// The engine stores a handle where it would store a pointer, and never follows it.
typedef uintptr_t gd_handle;
typedef uint8_t gd_bool;

typedef enum {
	GD_VARIANT_TYPE_NIL = 0,
	GD_VARIANT_TYPE_BOOL = 1,
	GD_VARIANT_TYPE_INT = 2,
	GD_VARIANT_TYPE_FLOAT = 3,
	GD_VARIANT_TYPE_STRING = 4,
	GD_VARIANT_TYPE_VECTOR2 = 5,
	GD_VARIANT_TYPE_VECTOR3 = 9,
	GD_VARIANT_TYPE_STRING_NAME = 21,
	GD_VARIANT_TYPE_OBJECT = 24,
	GD_VARIANT_TYPE_DICTIONARY = 27,
	GD_VARIANT_TYPE_ARRAY = 28,
	GD_VARIANT_TYPE_PACKED_BYTE_ARRAY = 29,
	GD_VARIANT_TYPE_PACKED_INT32_ARRAY = 30,
	GD_VARIANT_TYPE_PACKED_INT64_ARRAY = 31,
	GD_VARIANT_TYPE_PACKED_FLOAT32_ARRAY = 32,
	GD_VARIANT_TYPE_PACKED_STRING_ARRAY = 34,
	GD_VARIANT_TYPE_PACKED_VECTOR2_ARRAY = 35,
	GD_VARIANT_TYPE_PACKED_VECTOR3_ARRAY = 36,
	GD_VARIANT_TYPE_PACKED_COLOR_ARRAY = 37,
} gd_type;

enum {
	GD_CALL_OK = 0,
	GD_CALL_ERROR_INVALID_ARGUMENT = 2,
	GD_CALL_ERROR_TOO_MANY_ARGUMENTS = 3,
	GD_CALL_ERROR_TOO_FEW_ARGUMENTS = 4,
	GD_CALL_ERROR_INSTANCE_IS_NULL = 5,
	GD_INITIALIZATION_SCENE = 2,
	GD_METHOD_FLAG_NORMAL = 1,
	GD_PROPERTY_USAGE_DEFAULT = 6,
	GD_PROPERTY_USAGE_CLASS_IS_BITFIELD = 512,
	GD_PROPERTY_USAGE_CLASS_IS_ENUM = 65536,
	GD_NOTIFICATION_POSTINITIALIZE = 0,
	GD_ARRAY_VERTEX = 0,
	GD_ARRAY_NORMAL = 1,
	GD_ARRAY_COLOR = 3,
	GD_ARRAY_INDEX = 12,
	GD_ARRAY_MAX = 13,
	// Identifies the signature of resize, which Array and the packed arrays share.
	GD_RESIZE_HASH = 848867239,
	// Room for a Variant, or for a value of any one gd_type.
	GD_VALUE_BYTES = 24,
};

typedef struct {
	uint32_t error;
	int32_t argument;
	int32_t expected;
} gd_call_error;

typedef struct {
	gd_type type;
	void *name;
	void *class_name;
	uint32_t hint;
	void *hint_string;
	uint32_t usage;
} gd_property_info;

typedef struct {
	void *name;
	gd_handle method_userdata;
	void (*call_func)(gd_handle method, gd_handle self, void **variants, int64_t count, void *result, gd_call_error *failure);
	void (*ptrcall_func)(gd_handle method, gd_handle self, void **values, void *result);
	uint32_t method_flags;
	gd_bool has_return_value;
	gd_property_info *return_value_info;
	uint32_t return_value_metadata;
	uint32_t argument_count;
	gd_property_info *arguments_info;
	uint32_t *arguments_metadata;
	uint32_t default_argument_count;
	void *unused_defaults;
} gd_method_info;

typedef struct {
	gd_bool is_virtual;
	gd_bool is_abstract;
	gd_bool is_exposed;
	gd_bool is_runtime;
	void *unused_icon;
	void *unused_set, *unused_get, *unused_list, *unused_free_list;
	void *unused_can_revert, *unused_revert, *unused_validate;
	void *unused_notification, *unused_to_string, *unused_reference, *unused_unreference;
	void *(*create_instance_func)(gd_handle kind, gd_bool notify);
	void (*free_instance_func)(gd_handle kind, gd_handle self);
	void *unused_recreate, *unused_get_virtual;
	gd_handle (*get_virtual_call_data_func)(gd_handle kind, void *name, uint32_t hash);
	void (*call_virtual_with_data_func)(gd_handle self, void *name, gd_handle method, void **values, void *result);
	gd_handle class_userdata;
} gd_class_info;

typedef struct {
	uint32_t minimum_initialization_level;
	void *unused_userdata;
	void (*initialize)(void *userdata, uint32_t level);
	void (*deinitialize)(void *userdata, uint32_t level);
} gd_initialization;

typedef void (*gd_function)();
typedef gd_function (*gd_lookup)(const char *name);
typedef gd_bool (*gd_entry)(gd_lookup lookup, void *library, gd_initialization *out);

typedef void (*gd_converter)(void *to, void *from);
typedef void (*gd_constructor)(void *at, void **values);
typedef void (*gd_destructor)(void *at);
typedef void (*gd_builtin_method)(void *self, void **values, void *result, int32_t count);

// The engine's functions: result, name, parameters, and the same parameters as arguments.
#define GD_FUNCTIONS(F) \
	F(void, print_error, (const char *text, const char *function, const char *file, int32_t line, gd_bool toast), (text, function, file, line, toast)) \
	F(void, print_warning, (const char *text, const char *function, const char *file, int32_t line, gd_bool toast), (text, function, file, line, toast)) \
	F(gd_type, variant_get_type, (void *variant), (variant)) \
	F(gd_bool, variant_can_convert_strict, (gd_type from, gd_type to), (from, to)) \
	F(void, variant_new_nil, (void *at), (at)) \
	F(void, variant_destroy, (void *variant), (variant)) \
	F(void, variant_call, (void *self, void *name, void **variants, int64_t count, void *result, gd_call_error *failure), (self, name, variants, count, result, failure)) \
	F(gd_converter, get_variant_from_type_constructor, (gd_type type), (type)) \
	F(gd_converter, get_variant_to_type_constructor, (gd_type type), (type)) \
	F(gd_constructor, variant_get_ptr_constructor, (gd_type type, int32_t index), (type, index)) \
	F(gd_destructor, variant_get_ptr_destructor, (gd_type type), (type)) \
	F(gd_builtin_method, variant_get_ptr_builtin_method, (gd_type type, void *name, int64_t hash), (type, name, hash)) \
	F(int64_t, string_new_with_utf8_chars_and_len2, (void *at, const char *text, int64_t size), (at, text, size)) \
	F(int64_t, string_to_utf8_chars, (void *string, char *text, int64_t room), (string, text, room)) \
	F(void, string_name_new_with_utf8_chars_and_len, (void *at, const char *text, int64_t size), (at, text, size)) \
	F(void *, array_operator_index, (void *array, int64_t index), (array, index)) \
	F(void *, dictionary_operator_index, (void *dictionary, void *key), (dictionary, key)) \
	F(uint8_t *, packed_byte_array_operator_index, (void *array, int64_t index), (array, index)) \
	F(int32_t *, packed_int32_array_operator_index, (void *array, int64_t index), (array, index)) \
	F(int64_t *, packed_int64_array_operator_index, (void *array, int64_t index), (array, index)) \
	F(float *, packed_float32_array_operator_index, (void *array, int64_t index), (array, index)) \
	F(void *, packed_string_array_operator_index, (void *array, int64_t index), (array, index)) \
	F(void *, packed_vector2_array_operator_index, (void *array, int64_t index), (array, index)) \
	F(void *, packed_vector3_array_operator_index, (void *array, int64_t index), (array, index)) \
	F(void *, packed_color_array_operator_index, (void *array, int64_t index), (array, index)) \
	F(void *, global_get_singleton, (void *name), (name)) \
	F(void, object_set_instance, (void *object, void *class_name, gd_handle self), (object, class_name, self)) \
	F(void *, classdb_construct_object2, (void *class_name), (class_name)) \
	F(void, classdb_register_extension_class4, (void *library, void *class_name, void *parent, gd_class_info *info), (library, class_name, parent, info)) \
	F(void, classdb_register_extension_class_method, (void *library, void *class_name, gd_method_info *info), (library, class_name, info)) \
	F(void, classdb_register_extension_class_integer_constant, (void *library, void *class_name, void *set, void *name, int64_t value, gd_bool flags), (library, class_name, set, name, value, flags)) \
	F(void, classdb_unregister_extension_class, (void *library, void *class_name), (library, class_name))

#define GD_FIELD(result, name, parameters, arguments) result (*name) parameters;
typedef struct {
	GD_FUNCTIONS(GD_FIELD)
} gd_functions;

#endif

// What Go calls in place of the engine's function pointers, which cgo cannot call.
#ifndef SALIENT_BRIDGE_H
#define SALIENT_BRIDGE_H

#include "abi.h"

// Both are set once, by the entry point.
extern gd_functions gd_engine;
extern void *gd_library;

#define GD_WRAPPER(result, name, parameters, arguments) \
	static inline result gd_##name parameters { return gd_engine.name arguments; }
GD_FUNCTIONS(GD_WRAPPER)

static inline void gd_to_variant(gd_type type, void *variant, void *value) {
	gd_get_variant_from_type_constructor(type)(variant, value);
}

static inline void gd_from_variant(gd_type type, void *value, void *variant) {
	gd_get_variant_to_type_constructor(type)(value, variant);
}

static inline void gd_construct_empty(gd_type type, void *at) {
	gd_variant_get_ptr_constructor(type, 0)(at, 0);
}

// Types that own no memory have no destructor.
static inline void gd_destroy(gd_type type, void *at) {
	if (type == GD_VARIANT_TYPE_STRING || type == GD_VARIANT_TYPE_STRING_NAME || type >= GD_VARIANT_TYPE_DICTIONARY) {
		gd_variant_get_ptr_destructor(type)(at);
	}
}

// Makes an Array or a packed array of the given length. False means that memory ran out.
gd_bool gd_construct_array(gd_type type, void *at, int64_t length);

// These fill in the callbacks that lead back to Go.
void gd_route_class(gd_class_info *info);
void gd_route_virtuals(gd_class_info *info);
void gd_route_method(gd_method_info *info);

#endif

// The library's entry point, and the routes from the engine's callbacks to Go.
#define _GNU_SOURCE
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#define EXPORTED __declspec(dllexport)
#else
#include <dlfcn.h>
#define EXPORTED __attribute__((visibility("default")))
#endif

#include "_cgo_export.h"
#include "bridge.h"

gd_functions gd_engine;
void *gd_library;

// The Go runtime's threads never stop, so its code must stay mapped after the engine lets go.
static void pin_library(void) {
#ifdef _WIN32
	HMODULE module;
	GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCWSTR)&gd_engine, &module);
#else
	Dl_info self;
	if (dladdr(&gd_engine, &self)) {
		dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
	}
#endif
}

static void initialize(void *userdata, uint32_t level) {
	if (level == GD_INITIALIZATION_SCENE) {
		salientLoad();
	}
}

static void deinitialize(void *userdata, uint32_t level) {
	if (level == GD_INITIALIZATION_SCENE) {
		salientUnload();
	}
}

// The entry_symbol of the .gdextension file.
EXPORTED gd_bool salient_library_init(gd_lookup lookup, void *library, gd_initialization *out) {
	pin_library();

#define LOAD(result, name, parameters, arguments) \
	if (!(gd_engine.name = (result(*) parameters)lookup(#name))) { \
		fputs("Salient needs Godot 4.4 or later: this engine has no " #name "\n", stderr); \
		return 0; \
	}
	GD_FUNCTIONS(LOAD)

	gd_library = library;
	*out = (gd_initialization){
		.minimum_initialization_level = GD_INITIALIZATION_SCENE,
		.initialize = initialize,
		.deinitialize = deinitialize,
	};
	return 1;
}

_Static_assert(__builtin_types_compatible_p(__typeof__(&salient_library_init), gd_entry), "the entry point's signature");

gd_bool gd_construct_array(gd_type type, void *at, int64_t length) {
	// Threads that race here store the same value.
	static _Atomic gd_builtin_method resizers[GD_VARIANT_TYPE_PACKED_COLOR_ARRAY + 1];
	gd_builtin_method resize = resizers[type];
	if (!resize) {
		uint64_t name[GD_VALUE_BYTES / 8];
		gd_string_name_new_with_utf8_chars_and_len(name, "resize", 6);
		resizers[type] = resize = gd_variant_get_ptr_builtin_method(type, name, GD_RESIZE_HASH);
		gd_destroy(GD_VARIANT_TYPE_STRING_NAME, name);
	}

	int64_t failure = 0;
	gd_construct_empty(type, at);
	resize(at, (void *[]){&length}, &failure, 1);
	return !failure;
}

void gd_route_class(gd_class_info *info) {
	info->create_instance_func = salientCreate;
	info->free_instance_func = salientFree;
}

void gd_route_virtuals(gd_class_info *info) {
	info->get_virtual_call_data_func = salientFindVirtual;
	info->call_virtual_with_data_func = salientCallVirtual;
}

void gd_route_method(gd_method_info *info) {
	info->call_func = salientCallDynamic;
	info->ptrcall_func = salientCallTyped;
}

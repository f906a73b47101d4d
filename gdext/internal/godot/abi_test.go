package godot_test

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/gdext/internal/godottest"
)

// engineNames pairs the types of abi.h with the engine's. Functions and constants pair by name.
var engineNames = map[string]string{
	"gd_call_error":     "GDExtensionCallError",
	"gd_property_info":  "GDExtensionPropertyInfo",
	"gd_method_info":    "GDExtensionClassMethodInfo",
	"gd_class_info":     "GDExtensionClassCreationInfo4",
	"gd_initialization": "GDExtensionInitialization",
	"gd_entry":          "GDExtensionInitializationFunction",
}

func TestABIMatchesTheEngine(t *testing.T) {
	project := godottest.NewProject(t)
	project.Start(1, "--dump-gdextension-interface", "--dump-extension-api").Finish()
	header := read(t, filepath.Join(project.Dir, "gdextension_interface.h"))
	engine := compile(t, header)
	engine.addScriptingConstants(t, read(t, filepath.Join(project.Dir, "extension_api.json")))
	for _, match := range regexp.MustCompile(`(?s)@name (\w+).*?\(\*(\w+)\)\(`).FindAllStringSubmatch(header, -1) {
		engine.types[match[1]] = engine.types[match[2]]
	}

	ours := read(t, "abi.h")
	for _, difference := range compile(t, ours).differences(engine) {
		t.Error(difference)
	}

	for name, mistake := range map[string][2]string{
		"constant":       {"VECTOR3 = 9", "VECTOR3 = 10"},
		"method hash":    {"848867239", "848867238"},
		"swapped fields": {"void *name;\n\tvoid *class_name;", "void *class_name;\n\tvoid *name;"},
		"missing field":  {"void *unused_icon;", ""},
		"callback":       {"gd_bool notify", "int64_t notify"},
		"function":       {"int32_t line, ", ""},
	} {
		if len(compile(t, strings.Replace(ours, mistake[0], mistake[1], 1)).differences(engine)) == 0 {
			t.Errorf("a wrong %s went unnoticed", name)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// declarations is a header as the C compiler understood it.
type declarations struct {
	types     map[string]dwarf.Type
	constants map[string]int64
}

func compile(t *testing.T, header string) declarations {
	t.Helper()
	object := filepath.Join(t.TempDir(), "header.o")
	cc := exec.CommandContext(t.Context(), "cc", "-g", "-fno-eliminate-unused-debug-types", "-c", "-o", object, "-xc", "-")
	cc.Stdin = strings.NewReader(header)
	if output, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("cc: %v\n%s", err, output)
	}
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	data, err := file.DWARF()
	if err != nil {
		t.Fatal(err)
	}

	d := declarations{map[string]dwarf.Type{}, map[string]int64{}}
	for entries := data.Reader(); ; {
		entry, err := entries.Next()
		if err != nil {
			t.Fatal(err)
		}
		if entry == nil {
			return d
		}
		switch name, _ := entry.Val(dwarf.AttrName).(string); entry.Tag {
		case dwarf.TagTypedef:
			d.types[name], err = data.Type(entry.Offset)
			if err != nil {
				t.Fatal(err)
			}
		case dwarf.TagEnumerator:
			_, name, _ = strings.Cut(name, "_") // GD_ or GDEXTENSION_
			d.constants[name], _ = entry.Val(dwarf.AttrConstValue).(int64)
		default:
		}
	}
}

// addScriptingConstants adds the numbers that are in the engine's API and not in its header.
func (d declarations) addScriptingConstants(t *testing.T, apiJSON string) {
	t.Helper()
	type named struct {
		Name              string
		Value, Hash, Size int64
	}
	type enum struct{ Values []named }
	type class struct {
		Name               string
		Constants, Methods []named
		Enums              []enum
	}
	var api struct {
		Enums    []enum  `json:"global_enums"`
		Builtins []class `json:"builtin_classes"`
		Classes  []class
		Builds   []struct {
			Name  string `json:"build_configuration"`
			Sizes []named
		} `json:"builtin_class_sizes"`
	}
	// Constants of built-in types have text for a value. They are skipped, and not needed.
	if err := json.Unmarshal([]byte(apiJSON), &api); len(api.Classes) == 0 {
		t.Fatal(err)
	}

	for _, c := range api.Classes {
		if c.Name == "Object" || c.Name == "Node" || c.Name == "Mesh" {
			api.Enums = append(append(api.Enums, c.Enums...), enum{c.Constants})
		}
	}
	for _, e := range api.Enums {
		for _, v := range e.Values {
			d.constants[v.Name] = v.Value
		}
	}
	for _, c := range api.Builtins {
		for _, m := range c.Methods {
			if m.Name == "resize" {
				d.constants["RESIZE_HASH"] = m.Hash
			}
		}
	}
	for _, build := range api.Builds {
		for _, size := range build.Sizes {
			if build.Name == "float_64" && size.Name == "Variant" {
				d.constants["VALUE_BYTES"] = size.Size
			}
		}
	}
}

func (d declarations) differences(engine declarations) (found []string) {
	for name, value := range d.constants {
		if want, ok := engine.constants[name]; !ok || value != want {
			found = append(found, fmt.Sprintf("GD_%s is %d; the engine has %d (known: %t)", name, value, want, ok))
		}
	}
	compare := func(name string, ours, theirs dwarf.Type) {
		if theirs == nil || !compatible(ours, theirs) {
			found = append(found, fmt.Sprintf("%s is %v; the engine has %v", name, bare(ours), bare(theirs)))
		}
	}
	for ours, theirs := range engineNames {
		compare(ours, d.types[ours], engine.types[theirs])
	}
	for _, function := range bare(d.types["gd_functions"]).(*dwarf.StructType).Field {
		compare(function.Name, function.Type, engine.types[function.Name])
	}
	return found
}

// bare strips typedefs and qualifiers, which mean nothing to the ABI.
func bare(t dwarf.Type) dwarf.Type {
	switch t := t.(type) {
	case *dwarf.TypedefType:
		return bare(t.Type)
	case *dwarf.QualType:
		return bare(t.Type)
	}
	return t
}

// compatible reports whether two types have the same layout and calling convention, all the way down.
func compatible(ours, theirs dwarf.Type) bool {
	if ours.Common().Name == "gd_handle" {
		ours = &dwarf.PtrType{CommonType: dwarf.CommonType{ByteSize: ours.Size()}, Type: &dwarf.VoidType{}}
	}
	ours, theirs = bare(ours), bare(theirs)
	if ours.Size() != theirs.Size() {
		return false
	}
	switch ours := ours.(type) {
	case *dwarf.PtrType:
		theirs, ok := theirs.(*dwarf.PtrType)
		return ok && compatible(ours.Type, theirs.Type)
	case *dwarf.FuncType:
		theirs, ok := theirs.(*dwarf.FuncType)
		return ok && compatible(ours.ReturnType, theirs.ReturnType) && slices.EqualFunc(ours.ParamType, theirs.ParamType, compatible)
	case *dwarf.StructType:
		theirs, ok := theirs.(*dwarf.StructType)
		return ok && slices.EqualFunc(ours.Field, theirs.Field, compatibleField)
	}
	return scalarKind(ours) == scalarKind(theirs)
}

func compatibleField(ours, theirs *dwarf.StructField) bool {
	if ours.ByteOffset != theirs.ByteOffset {
		return false
	}
	if strings.HasPrefix(ours.Name, "unused") {
		_, isPointer := bare(theirs.Type).(*dwarf.PtrType)
		return isPointer
	}
	return ours.Name == theirs.Name && compatible(ours.Type, theirs.Type)
}

func scalarKind(t dwarf.Type) string {
	if _, ok := t.(*dwarf.EnumType); ok {
		t = &dwarf.UintType{}
	}
	return fmt.Sprintf("%T", t)
}

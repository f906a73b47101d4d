package design

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// ClassFolder is where in the addon the files of RulesClasses go.
const ClassFolder = "rules"

// units has the unit for each last word of a key.
var units = map[string]string{
	"m": "m", "s": "s", "mps": "m/s", "mps2": "m/s²", "deg": "°", "dps": "°/s", "kg": "kg", "n": "N", "hz": "Hz",
}

// summaries has the first line of help of each class of an entry.
var summaries = map[string]string{
	"Weapon":     "Anything that a player holds and fires: a gun, something to throw, or something to build.",
	"Projectile": "A grenade or a rocket.",
	"Buildable":  "A solid box that a player puts down.",
	"Vehicle":    "One convex hull on sprung wheels, or on a fixed mount.",
	"Turret":     "The guns that the player in one seat aims and fires.",
	"Gun":        "A weapon on a turret.",
	"Loadout":    "What a player spawns with. Players start with the first.",
	"Surface":    "What something is made of, for bullets and for effects.",
	"Hitbox":     "A capsule that bullets hit. It turns with the player.",
}

// listHelp is for the keys that the defaults have only inside a list, where they have no comments.
var listHelp = map[string]string{
	"stand.hitboxes[0].zone":     "The part of the body, which decides what damage is multiplied by.",
	"stand.hitboxes[0].from":     "The centre of one end, relative to the feet.",
	"stand.hitboxes[0].to":       "The centre of the other end.",
	"stand.hitboxes[0].radius_m": "Half of its thickness.",

	"vehicles.tank.turrets[0].guns[0].weapon": "The name of one of the rules' weapons.",
	"vehicles.tank.turrets[0].guns[0].muzzle": "The tip of its barrel, relative to the turret's pivot.",
}

// A classWriter generates GDScript. Each variable's default, range and help are those of package rules.
type classWriter struct {
	files Files
	// help has the comment above each key of the defaults, by its full key.
	help map[string]string
	// defaults is the whole of the rules, in which to look for an entry of a list that is empty.
	defaults textfile.Field
	err      error
}

// RulesClasses returns the scripts of SalientRules and of its entries. It fails if a key has no help.
func RulesClasses() (Files, error) {
	w := classWriter{files: Files{}, help: comments(string(rules.DefaultTOML()))}
	maps.Copy(w.help, listHelp)
	// Godot saves only what differs from a class's defaults, so they are those of one version, whatever the newest is.
	defaults, err := rules.Parse("", fmt.Appendf(nil, "version = %d", rulesVersion))
	if err != nil {
		return nil, err
	}
	w.defaults = textfile.FieldOf(&defaults)
	text := classStart("Rules", `"rules_file.gd"`, "The rules of a match, for [member SalientGame.rules]. They are the same data as a rules file.")
	text += "\n# Its default is no version, so that each saved file has one.\n@export_storage var version: int = 0\n"
	var lists string
	for _, section := range textfile.FieldOf(&defaults).Children() {
		if section.IsNamedList() {
			lists += w.variable(section.Name, section, summaries[section.Type().Elem().Name()])
			continue
		}
		text += fmt.Sprintf("\n@export_group(%q, %q)\n", strings.ToUpper(section.Name[:1])+section.Name[1:], section.Name+"_")
		for _, key := range section.Children() {
			text += w.variable(section.Name+"_"+key.Name, key, w.helpOf(key))
		}
	}
	text += "\n@export_group(\"\")\n" + lists
	text += "## The tables under [code][game][/code] of a rules file, as TOML: the rules that a game declares in Go. A script's\n"
	text += "## exports may be here too, but a value in the inspector takes their place.\n"
	text += fmt.Sprintf("@export_multiline var %s: String = \"\"\n\n\nfunc _init() -> void:\n\tversion = %d\n", gameVariable, rulesVersion)
	w.files["salient_rules.gd"] = []byte(text)
	return w.files, w.err
}

var keyOrHeading = regexp.MustCompile(`^(?:\[(.*)\]$|(\w+) = )`)

// comments returns the comment above each key of a document.
func comments(document string) map[string]string {
	found := map[string]string{}
	var table, comment string
	for line := range strings.SplitSeq(document, "\n") {
		if text, ok := strings.CutPrefix(line, "# "); ok {
			comment = strings.TrimSpace(comment + " " + text)
			continue
		}
		switch parts := keyOrHeading.FindStringSubmatch(line); {
		case parts == nil:
		case parts[1] != "":
			table = parts[1]
			if list, ok := strings.CutPrefix(table, "["); ok { // only the first entry of a list has comments
				table = strings.TrimSuffix(list, "]") + "[0]"
			}
		default:
			found[table+"."+parts[2]] = comment
		}
		comment = ""
	}
	return found
}

// The defaults explain the keys of the stances once.
var asStanding = strings.NewReplacer("crouch.", "stand.", "prone.", "stand.")

func (w *classWriter) helpOf(f textfile.Field) string {
	text := w.help[asStanding.Replace(f.Key)]
	if text == "" {
		w.err = fmt.Errorf("core/rules/defaults.toml has no comment above %s", f.Key)
	}
	return text
}

func classStart(name, extends, summary string) string {
	const start = "# Generated from core/rules by ./build.sh generate. Do not edit.\n@tool\nclass_name Salient%s\nextends %s\n## %s\n"
	return fmt.Sprintf(start, name, extends, summary)
}

// variable returns a key's declaration. It adds the class of a list's entries, whose defaults are its first entry's.
func (w *classWriter) variable(name string, f textfile.Field, help string) string {
	typeName := typeOf(f.Type())
	if f.Kind() != reflect.Slice || f.Type().Elem().Kind() != reflect.Struct || f.Type().Elem() == reflect.TypeFor[geom.Vec3]() {
		return fmt.Sprintf("## %s\n%s var %s: %s = %s\n", help, annotation(f), name, typeName, literal(f))
	}
	class := f.Type().Elem().Name()
	file := "salient_" + strings.ToLower(class) + ".gd"
	if w.files[file] == nil {
		w.files[file] = []byte(w.entryClass(class, firstFilled(w.defaults, f.Type())))
	}
	text := fmt.Sprintf("## %s\n@export var %s: %s = _Data.entries(Salient%s, [\n", help, name, typeName, class)
	for _, entry := range valueOf(f).([]any) {
		line, _ := json.Marshal(entry) // the defaults are finite
		text += "\t" + string(line) + ",\n"
	}
	return text + "])\n"
}

// firstFilled returns the first list of a type that has an entry, in a field or below it. Without one, the result is
// not valid.
func firstFilled(in textfile.Field, list reflect.Type) textfile.Field {
	if in.Type() == list && in.Len() > 0 {
		return in
	}
	for _, child := range in.Children() {
		if found := firstFilled(child, list); found.IsValid() {
			return found
		}
	}
	return textfile.Field{}
}

func (w *classWriter) entryClass(class string, list textfile.Field) string {
	var text string
	if list.IsNamedList() {
		text += "## What maps, scripts and the other rules call it: from 1 to 32 of a to z, 0 to 9 and _.\n"
		text += "@export var name: String = \"\":\n\tset(value):\n\t\tname = value\n\t\tresource_name = value\n"
	}
	for _, key := range list.Children()[0].Children() {
		text += w.variable(key.Name, key, w.helpOf(key))
	}
	if strings.Contains(text, "_Data.") { // it has a list of entries itself
		text = "const _Data := preload(\"../design/data.gd\")\n\n" + text
	}
	return classStart(class, "Resource", summaries[class]) + "\n" + text
}

func typeOf(t reflect.Type) string {
	if t == reflect.TypeFor[geom.Vec3]() {
		return "Vector3"
	}
	switch t.Kind() {
	case reflect.Slice:
		return "Array[" + typeOf(t.Elem()) + "]"
	case reflect.Float32:
		return "float"
	case reflect.String:
		return "String"
	case reflect.Struct:
		return "Salient" + t.Name()
	default:
		return t.Name()
	}
}

func annotation(f textfile.Field) string {
	bounds := f.Tag.Get("range")
	var suffix string
	if unit, ok := units[f.Name[strings.LastIndex(f.Name, "_")+1:]]; ok {
		suffix = "suffix:" + unit
	}
	switch {
	case f.Name == "zone":
		return `@export_enum("` + strings.Join(rules.Zones(), `", "`) + `")`
	case bounds == "" || f.Kind() == reflect.Slice:
		return "@export"
	case f.IsPoint():
		return fmt.Sprintf(`@export_custom(PROPERTY_HINT_RANGE, "%s,0.001,suffix:m")`, bounds)
	}
	arguments := strings.Split(bounds, ",")
	if f.CanFloat() {
		arguments = append(arguments, "0.001")
	} else {
		arguments = append(arguments, "1")
	}
	if suffix != "" {
		arguments = append(arguments, strconv.Quote(suffix))
	}
	return "@export_range(" + strings.Join(arguments, ", ") + ")"
}

func literal(f textfile.Field) string {
	var parts []string
	for _, child := range f.Children() {
		parts = append(parts, literal(child))
	}
	switch {
	case f.IsPoint():
		return "Vector3(" + strings.Join(parts, ", ") + ")"
	case f.Kind() == reflect.Slice:
		return "[" + strings.Join(parts, ", ") + "]"
	case f.Kind() == reflect.String:
		return strconv.Quote(f.String())
	case f.CanFloat():
		text := strconv.FormatFloat(f.Float(), 'f', -1, 32)
		if !strings.Contains(text, ".") {
			text += ".0"
		}
		return text
	}
	return fmt.Sprint(f.Interface())
}

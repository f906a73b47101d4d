//go:build linux && cgo

package addon

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// An exporter is a project that the editor has never opened, with no plugin enabled, and a Godot that can export it.
type exporter struct {
	project
	engine, template string
}

func findExporter(t *testing.T) (engine, template string) {
	find := exec.CommandContext(t.Context(), checkout+"/tools/scripts/find-exporter")
	find.Stderr = os.Stderr
	engine, template, _ = strings.Cut(strings.TrimSpace(string(must(find.Output())(t))), "\n")
	return engine, template
}

func newExporter(t *testing.T) exporter {
	e := exporter{project: project{t, filepath.Join(t.TempDir(), "my gäme"), t.TempDir()}.withAddon()}
	e.engine, e.template = findExporter(t)
	e.write("arena.tscn", arena)
	e.write("project.godot", `config_version=5
[application]
config/name="arena"
run/main_scene="res://arena.tscn"
[rendering]
textures/vram_compression/import_etc2_astc=true
`)
	return e
}

// export returns the path of what Godot wrote, and what it printed.
func (e exporter) export(flag, platform, template, file string, options ...string) (path, output string, ok bool) {
	e.write("export_presets.cfg", fmt.Sprintf(`[preset.0]
name="Game"
platform=%q
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/debug=%[2]q
custom_template/release=%[2]q
%s
`, platform, template, strings.Join(options, "\n")))
	path = file
	if !filepath.IsAbs(file) {
		path = filepath.Join(e.t.TempDir(), file)
	}
	out, err := e.command(e.engine, "--headless", flag, "Game", path).CombinedOutput()
	return path, string(out), err == nil
}

// standIn writes a fake export template, which Godot accepts and no test runs.
func (e exporter) standIn(content []byte) string {
	path := filepath.Join(e.t.TempDir(), "template")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		e.t.Fatal(err)
	}
	return path
}

func linuxTemplate(machine elf.Machine) []byte {
	header, _ := binary.Append(nil, binary.LittleEndian, elf.Header64{Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F'}, Machine: uint16(machine)})
	return header
}

func TestAnExportWithNoLibraryFailsAndSaysHowToGetOne(t *testing.T) {
	e := newExporter(t)
	templates := map[string]string{"arm64": e.standIn(linuxTemplate(elf.EM_AARCH64)), "x86_32": e.standIn(linuxTemplate(elf.EM_386))}
	for architecture, want := range map[string]string{
		"arm64":  `To get libsalient.linux.arm64.so, run "./build.sh package dist/more.zip linux-arm64"`,
		"x86_32": "only on these: linux on x86_64, linux on arm64, windows on x86_64, macos on x86_64, macos on arm64.",
	} {
		_, output, ok := e.export("--export-release", "Linux", templates[architecture], "arena", `binary_format/architecture="`+architecture+`"`)
		wantAll(t, output, "The addon has no library for Linux on "+architecture+", so the game could not start.", want)
		if ok {
			t.Errorf("the export for %s succeeded", architecture)
		}
	}
	// A pack holds no library, so it needs none.
	if _, output, ok := e.export("--export-pack", "Linux", templates["arm64"], "arena.pck", `binary_format/architecture="arm64"`); !ok || strings.Contains(output, "no library") {
		t.Error(output)
	}
}

// macOSSteps runs for-target as a Mac would, for each target of the documented command. It returns each
// one's compiler by its architecture.
func macOSSteps(t *testing.T, host string) map[string]string {
	manual := string(must(os.ReadFile(checkout + "/docs/guides/development.md"))(t))
	step := regexp.MustCompile("package dist/salient-macos.zip ([^`]+)`").FindStringSubmatch(manual)
	if step == nil {
		t.Fatal("docs/guides/development.md has no command for macOS")
	}
	mac := project{t, t.TempDir(), t.TempDir()}
	for name, script := range map[string]string{
		"for-target":        string(must(os.ReadFile(checkout + "/tools/scripts/for-target"))(t)),
		"go":                "#!/bin/sh\ncase $2 in GOHOSTOS) echo darwin ;; GOHOSTARCH) echo " + host + " ;; esac\n",
		"cc":                "#!/bin/sh\ncat\n",
		"install-toolchain": "#!/bin/sh\n",
		"install-enet":      "#!/bin/sh\n",
	} {
		if err := os.WriteFile(mac.path(name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	compilers := map[string]string{}
	for target := range strings.FieldsSeq(step[1]) {
		cmd := mac.command(mac.path("for-target"), target, "sh", "-c", `echo "$GOARCH ${CC:-cc}"`)
		cmd.Env = []string{"PATH=" + mac.dir + ":" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s on %s: %v: %s", target, host, err, out)
		}
		architecture, compiler, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		compilers[architecture] = compiler
	}
	return compilers
}

func macOSTemplate(t *testing.T) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range []string{"Info.plist", "MacOS/godot_macos_release.universal"} {
		must(must(archive.Create("macos_template.app/Contents/" + name))(t).Write([]byte("stand-in")))(t)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestTheStepsForMacOSGiveAnExportBothArchitectures(t *testing.T) {
	for host, want := range map[string]string{"arm64": "map[amd64:cc -arch x86_64 arm64:cc]", "amd64": "map[amd64:cc arm64:cc -arch arm64]"} {
		if got := fmt.Sprint(macOSSteps(t, host)); got != want {
			t.Errorf("a Mac on %s builds with %s, not %s", host, got, want)
		}
	}

	e := newExporter(t)
	template := e.standIn(macOSTemplate(t))
	export := func(options ...string) (string, string, bool) {
		options = append(options, `application/bundle_identifier="org.example.arena"`, "codesign/codesign=0")
		return e.export("--export-release", "macOS", template, "arena.app", options...)
	}
	e.write("addons/salient/bin/libsalient.darwin.arm64.dylib", "stand-in")
	_, output, _ := export(shipServer...)
	wantAll(t, output, "the addon has no server for darwin on x86_64", "To get bin/darwin-amd64/salient-server, run")
	wantAll(t, output, "no library for macOS on x86_64", `darwin-arm64 darwin-amd64" in Salient's source on a Mac`)
	if strings.Contains(output, "no library for macOS on arm64") {
		t.Error(output)
	}
	e.write("addons/salient/bin/libsalient.darwin.amd64.dylib", "stand-in")
	e.write("addons/salient/bin/darwin-amd64/salient-server", "for Intel")
	e.write("addons/salient/bin/darwin-arm64/salient-server", "for Apple")
	app, output, ok := export(shipServer...)
	bundle := project{t, app + "/Contents", ""}
	wantAll(t, bundle.read("MacOS/salient-server-x86_64")+bundle.read("MacOS/salient-server-arm64"), "for Intelfor Apple")
	wantAll(t, bundle.read("Resources/salient_server/game/server.toml"), "arena")
	if libraries, _ := filepath.Glob(app + "/Contents/Frameworks/libsalient.*"); !ok || len(libraries) != 2 || strings.Contains(output, "no library") {
		t.Errorf("the game has %v:\n%s", libraries, output)
	}
}

func TestTheManifestIsTheSameForASignedProgramAndForAPackOfFormat4(t *testing.T) {
	e := newExporter(t)
	path, output, ok := e.export("--export-release", "Linux", e.template, "arena", "binary_format/embed_pck=true")
	if !ok {
		t.Fatal(output)
	}
	manifest := func(content []byte) string {
		t.Helper()
		e.write("export/game", string(content))
		if output, ok := e.salient("manifest", "export/game", "-o", "export/game.manifest"); !ok {
			t.Fatal(output)
		}
		return e.read("export/game.manifest")
	}
	program := must(os.ReadFile(path))(t)
	want := manifest(program)
	wantAll(t, want, "-arena.scn\n")

	// The trailer is the pack's size and its magic number. The format follows the magic number at its start.
	end := len(program) - 12
	pack := bytes.Clone(program[end-int(binary.LittleEndian.Uint64(program[end:])) : end])
	if format := binary.LittleEndian.Uint32(pack[4:]); format < 3 {
		t.Fatalf("this Godot writes format %d, whose layout is not that of 4; test with 4.5 or later", format)
	}
	binary.LittleEndian.PutUint32(pack[4:], 4)
	if manifest(pack) != want {
		t.Error("the manifest of format 4 differs")
	}
	if manifest(append(program, bytes.Repeat([]byte("signature"), 1000)...)) != want {
		t.Error("the manifest of the signed program differs")
	}
}

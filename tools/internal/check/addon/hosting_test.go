//go:build linux && cgo

package addon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport/netnstest"
)

// exportVariable gives the exported game to the test's second run, which is in a network namespace.
const exportVariable = "HOSTING_TEST_GAME"

const partyLevel = `[gd_scene format=3]
[ext_resource type="Script" path="res://addons/salient/net_client.gd" id="client"]
[ext_resource type="Resource" path="res://game.tres" id="game"]
[node name="Level" type="Node3D"]
[node name="Floor" type="CSGBox3D" parent="."]
size = Vector3(30, 1, 30)
[node name="NetClient" type="Node" parent="."]
script = ExtResource("client")
game = ExtResource("game")
`

const partyGame = `[gd_resource type="Resource" script_class="SalientGame" format=3]
[ext_resource type="Script" path="res://addons/salient/salient_game.gd" id="game"]
[ext_resource type="Script" path="res://addons/salient/rules/salient_rules.gd" id="rules"]
[ext_resource type="Script" path="res://modes/tag.gd" id="tag"]
[sub_resource type="Resource" id="rules"]
script = ExtResource("rules")
movement_walk_speed_mps = 8.0
[resource]
script = ExtResource("game")
scripts = Array[Script]([ExtResource("tag")])
rules = SubResource("rules")
teams = 3
levels = Array[String](["res://arena.tscn", "res://yard.tscn"])
`

var shipServer = []string{"salient/ship_server=true", `salient/server_scene="res://arena.tscn"`}

// newParty is a game with a menu, two levels, a mode and rules of its own.
func newParty(t *testing.T) exporter {
	e := newExporter(t)
	e.edit("project.godot", `"res://arena.tscn"`, "\"res://menu.tscn\"\nrun/flush_stdout_on_print=true\n[autoload]\nParty=\"*res://party.gd\"")
	e.write("party.gd", string(must(os.ReadFile("testdata/party.txt"))(t)))
	e.write("modes/tag.gd", "extends SalientMode\n")
	e.write("game.tres", partyGame)
	e.write("arena.tscn", partyLevel)
	e.write("yard.tscn", strings.Replace(partyLevel, "30, 1, 30", "40, 1, 20", 1))
	e.write("menu.tscn", strings.Replace(arena, "bots = 0", "auto_connect = false", 1))
	return e
}

func TestAnExportedGameHostsAndASecondFindsItAndJoins(t *testing.T) {
	if os.Getenv(exportVariable) == "" {
		e := newParty(t)
		earlier := project{t, t.TempDir(), ""}
		earlier.write("salient_server/notes.txt", "a designer's own")
		earlier.write("salient_server/game/modes/old.gd", "extends SalientMode\n")
		earlier.write("salient_server/game/.salient-files", "modes/old.gd\n")
		path, output, ok := e.export("--export-release", "Linux", e.template, earlier.path("party"), shipServer...)
		if !ok || strings.Contains(output, "ERROR") {
			t.Fatal(output)
		}
		checkShipment(t, filepath.Dir(path))
		e.hostInTheEditor()
		t.Setenv(exportVariable, path)
	}
	if !netnstest.Enter(t) {
		return
	}
	lan := netnstest.NewLAN(t, routerAddress+"/24")
	r := newRouter(t)
	host := newComputer(t, lan, "192.168.1.2/24")
	friend := newComputer(t, lan, "192.168.1.3/24")
	host.hostAFriend(friend, r)
	host.meetTrouble(friend, r)
	if err := os.RemoveAll(host.path("salient_server")); err != nil {
		t.Fatal(err)
	}
	wantAll(t, host.play("empty_handed").finish(), "available false: This copy of the game has no server")
}

func checkShipment(t *testing.T, folder string) {
	server := os.DirFS(filepath.Join(folder, "salient_server"))
	if mode := must(fs.Stat(server, "salient-server"))(t).Mode(); mode.Perm() != 0o755 {
		t.Errorf("the server's permissions are %v", mode)
	}
	wantAll(t, string(must(fs.ReadFile(server, "LICENSES.txt"))(t)), "Lee Salzman")
	must(fs.Stat(server, "notes.txt"))(t)
	if _, err := fs.Stat(server, "game/modes/old.gd"); !errors.Is(err, fs.ErrNotExist) {
		t.Error("a script of an earlier export is left")
	}
}

func (e exporter) hostInTheEditor() {
	wantAll(e.t, e.launch(e.engine, "--headless", "--", "designer").finish(),
		`playing free_for_all on arena as by its key, with ["arena", "yard"] at []`, "the hosted server has no setting no_such_thing",
		"a command must be one line", `there is no command \"frobnicate\"`, "ban: \n", "the host is back", "after a stop: this game is not hosting")
}

// A computer is a machine of the network, with the exported game and a home of its own.
type computer struct {
	project
	machine *netnstest.Machine
}

func newComputer(t *testing.T, lan *netnstest.LAN, address string) computer {
	c := computer{project{t, filepath.Dir(os.Getenv(exportVariable)), t.TempDir()}, lan.Machine(address)}
	c.machine.Do(func() { netnstest.IP(t, "route add default via "+routerAddress) })
	return c
}

// play starts a part of testdata/party.txt, with a variable that would open a port if it reached the server.
func (c computer) play(part string) (r *run) {
	c.machine.Do(func() {
		r = c.launch("/usr/bin/env", "SALIENT_METRICS=:9100", os.Getenv(exportVariable), "--headless", "--", part)
	})
	return r
}

// servers returns the folders under /proc of the processes that run the shipped server.
func (c computer) servers() (found []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/exe")
	for _, link := range links {
		if program, _ := os.Readlink(link); program == c.path("salient_server/salient-server") {
			found = append(found, filepath.Dir(link))
		}
	}
	return found
}

func (c computer) awaitNoServer() {
	c.t.Helper()
	for deadline := time.Now().Add(patience); len(c.servers()) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("the server outlives its game: %v", c.servers())
		}
	}
}

func (c computer) hostAFriend(friend computer, r *router) {
	t := c.t
	host := c.play("host")
	wantAll(t, host.await("choices:"), `["arena", "yard"] ["tag", `, `"free_for_all"`)
	wantAll(t, host.await("first try:"), "Port 7777 is in use")
	wantAll(t, host.await("hosting:"), routerPublic+`:7777 ["192.168.1.2:7777"]`)
	r.awaitMappings("UDP 7777 to 192.168.1.2:7777 for 2 s", "UDP 8777 to 192.168.1.2:8777 for 2 s")

	server := c.servers()[0]
	if line := string(must(os.ReadFile(server + "/cmdline"))(t)); strings.Contains(line, "sesame") {
		t.Errorf("the password is in %q", line)
	}
	for _, table := range []string{"/net/tcp", "/net/tcp6"} {
		const listening = ` 0A `
		if sockets := string(must(os.ReadFile(server + table))(t)); strings.Contains(sockets, listening) {
			t.Errorf("the host listens on TCP:\n%s", sockets)
		}
	}

	wantAll(t, friend.play("guest").finish(),
		"found 1: [b]Zoë's[/b] game, tag, 1 and 2 bots, locked true, can join true", "asked: arena, timed true", "bad port",
		"joined with a speed of 8", "now on yard", `--for "no" reason stop`)
	wantAll(t, host.await("admins:"), "true")
	if problem := host.await("banned:"); problem != "" {
		t.Error(problem)
	}
	r.await("renewals", func(s *routerState) bool { return s.added["7777"] > 1 && s.added["8777"] > 1 })

	// What a killed game leaves open on such a router would stay for good.
	r.change(func(s *routerState) { s.permanentOnly = true })
	r.awaitMappings("UDP 7777 to 192.168.1.2:7777 for 0 s", "UDP 8777 to 192.168.1.2:8777 for 0 s")
	r.change(func(s *routerState) { clear(s.added) })
	r.await("a renewal", func(s *routerState) bool { return s.added["8777"] > 0 })
	host.kill()
	c.awaitNoServer()
	state, _ := filepath.Glob(c.home + "/.local/share/godot/app_userdata/arena/salient/hosting/*")
	wantAll(t, strings.Join(state, " "), "bans.toml", "server.key", "server.log")
	if strings.Contains(host.output, "SCRIPT ERROR") {
		t.Error(host.output)
	}
}

func (c computer) meetTrouble(friend computer, r *router) {
	t := c.t
	r.change(func(s *routerState) { s.searches = 0 })
	host := c.play("unlucky")
	host.await("started")
	const gamePort = ":1E61 " // 7777
	if sockets := string(must(os.ReadFile(c.servers()[0] + "/net/udp6"))(t)); strings.Contains(sockets, gamePort) {
		t.Errorf("a game for the local network listens on IPv6:\n%s", sockets)
	}
	wantAll(t, friend.play("seeker").finish(), "found 192.168.1.2:7777")
	r.awaitMappings()
	r.change(func(s *routerState) {
		if s.searches > 0 {
			t.Error("a game for the local network has looked for a router")
		}
		s.permanentOnly = false
		s.external = "100.64.0.9"
	})
	if err := os.WriteFile(filepath.Join(c.home, "go_on"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	wantAll(t, host.await("router:"), "[] The router has no public address")
	r.awaitMappings()
	r.change(func(s *routerState) {
		s.external = routerPublic
		s.taken = "8777"
	})
	wantAll(t, host.await("router:"), "["+routerPublic+":7777] The router has refused port 8777")

	if err := syscall.Kill(must(strconv.Atoi(filepath.Base(c.servers()[0])))(t), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	wantAll(t, host.await("disconnected:"), "The server has stopped: it has crashed")
	wantAll(t, host.await("failed:"), "The server has stopped: it has crashed")
	// It hosts again, and quits with the port open.
	wantAll(t, host.await("router:"), "["+routerPublic+":7777]")
	// Godot logs the router's refusal as an error, so finish would fail.
	for more := true; more; {
		more = host.next()
	}
	if err := host.cmd.Wait(); err != nil || regexp.MustCompile(`[Ll]eaked|still in use`).MatchString(host.output) {
		t.Errorf("%v\n%s", err, host.output)
	}
	r.awaitMappings()
	c.awaitNoServer()
}

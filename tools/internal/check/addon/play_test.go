//go:build linux && cgo

package addon

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const yard = `[gd_scene format=3]
[ext_resource type="Script" path="res://game.gd" id="1"]
[ext_resource type="Script" path="res://addons/salient/nodes/vehicle_spawn.gd" id="2"]
[node name="Yard" type="Node3D"]
script = ExtResource("1")
[node name="Barrel" type="RigidBody3D" parent="."]
[node name="Floor" type="CSGBox3D" parent="."]
size = Vector3(30, 1, 30)
`

func newYard(t *testing.T) project {
	p := newProject(t, "").withAddon().withClasses()
	p.write("yard.tscn", yard)
	t.Cleanup(p.awaitStop)
	return p
}

// running returns the processes of one of this project's own programs.
func (p project) running(program string) (ids []int) {
	links, _ := filepath.Glob("/proc/[0-9]*/exe")
	for _, link := range links {
		path, _ := os.Readlink(link)
		if own, _ := filepath.Match(p.path("addons/salient/bin/"+target+"/"+program), path); own {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			ids = append(ids, id)
		}
	}
	return ids
}

func (p project) awaitStop() {
	p.t.Helper()
	for deadline := time.Now().Add(patience); len(p.running("salient*")) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("the processes %v still run", p.running("salient*"))
		}
	}
}

func (p project) serverLog() string {
	logs, _ := filepath.Glob(p.path(".godot/salient/*/server.log"))
	return string(must(os.ReadFile(logs[0]))(p.t))
}

func TestGamesShareAServerThatEndsWithTheLastOfThem(t *testing.T) {
	p := newYard(t)
	games := []*run{p.start("yard.tscn", "--", "3"), p.start("yard.tscn", "--", "3")}
	address := games[0].await("started")
	if other := games[1].await("started"); other != address || !strings.HasPrefix(address, "127.0.0.1:") || len(p.running("salient-server")) != 1 {
		t.Fatalf("the games have %s and %s, and the servers are %v", address, other, p.running("salient-server"))
	}
	if strings.Contains(games[0].output, "joining") {
		games[0], games[1] = games[1], games[0]
	}
	host, guest := games[0], games[1]
	wantAll(t, host.output, "progressed baking yard.smap", "WARNING: Salient: Barrel: RigidBody3D moves")
	host.await("progressed 3 of 3 bots joined")

	if strings.Contains(guest.output, "different level") {
		t.Error(guest.output)
	}

	host.kill()
	if output, ok := p.salient("bots", "--server", address, "--count", "1", "--duration", "500ms"); !ok || !strings.Contains(output, "1 of 1 after") {
		t.Errorf("after the first game was killed: %s", output)
	}
	wantAll(t, p.serverLog(), `"players":4`)
	p.write("yard.tscn", yard+"position = Vector3(1, 0, 0)\n")
	late := p.start("yard.tscn", "--", "0")
	if late.await("started") != address || !strings.Contains(late.output, "baked from a different level") {
		t.Error(late.output)
	}
	p.write("yard.tscn", yard)
	late.kill()
	guest.kill()
	p.awaitStop()
	if left, _ := filepath.Glob(p.path(".godot/salient/*/*.collection")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
	wantAll(t, p.bake("yard.tscn", "-o", "yard.smap", "--check"), "up to date")
}

func TestPlayBakesOnlyWhatIsStale(t *testing.T) {
	p := newYard(t)
	play := func(wantBake bool, wantHalfM float32) {
		t.Helper()
		game := p.start("yard.tscn", "--", "0")
		game.await("started")
		game.kill()
		p.awaitStop()
		wantAll(t, game.output, "Barrel")
		if strings.Contains(game.output, "baking") != wantBake || p.level("yard.smap").Bounds().Max.X != wantHalfM {
			t.Errorf("the map spans %v after:\n%s", p.level("yard.smap").Bounds(), game.output)
		}
	}
	play(true, 15)
	play(false, 15)
	p.write("yard.smap", "damaged")
	play(true, 15)
	p.write("yard.tscn", strings.Replace(yard, "(30,", "(40,", 1))
	play(true, 20)
}

func TestAMatchThatIsFreedAtAnyStageLeavesNothing(t *testing.T) {
	wantAll(t, newYard(t).start("yard.tscn", "--", "2", "churn").finish(), "started 127.0.0.1:")
}

func TestPlaySaysWhyItFailed(t *testing.T) {
	p := newYard(t)
	fails := func(bots, want string) {
		t.Helper()
		wantAll(t, p.start("yard.tscn", "--", bots).await("failed"), want)
	}
	for _, program := range []string{"salient-server", "salient"} {
		game := p.start("yard.tscn", "--", "0")
		game.await("started")
		if err := syscall.Kill(p.running(program)[0], syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		wantAll(t, game.await("failed"), "the local server has ended")
		p.awaitStop()
	}
	p.write("yard.rules.toml", "no_such_rule = 1\n")
	fails("0", "yard.rules.toml")
	p.write("yard.rules.toml", "")
	fails("128", "from 0 to 127")
	p.write("yard.tscn", yard+"[node name=\"Hovercraft\" type=\"Node3D\" parent=\".\"]\nscript = ExtResource(\"2\")\nvehicle = \"hovercraft\"\n")
	fails("0", `"hovercraft"`)
	p.write("yard.tscn", yard+"visible = false\n")
	fails("0", "nothing in the scene is solid")
	if err := os.Remove(p.path("addons/salient/bin/" + target + "/salient-server")); err != nil {
		t.Fatal(err)
	}
	fails("0", "salient-server is missing")
}

const arena = `[gd_scene format=3]
[ext_resource type="Script" path="res://addons/salient/net_client.gd" id="1"]
[node name="Arena" type="Node3D"]
[node name="Floor" type="CSGBox3D" parent="."]
size = Vector3(30, 1, 30)
[node name="NetClient" type="Node" parent="."]
script = ExtResource("1")
bots = 0
`

func TestPlayReloadsARulesFileAndAReconnectBringsTheEditedLevelAndBots(t *testing.T) {
	p := newProject(t, "[autoload]\nTuner=\"*res://tuner.gd\"\n").withAddon().withClasses()
	t.Cleanup(p.awaitStop)
	p.write("arena.tscn", arena)
	game := p.start("arena.tscn")
	plays := func(wantHealth string) (server int) {
		t.Helper()
		if health := game.await("health"); health != wantHealth || len(p.running("salient-server")) != 1 {
			t.Fatalf("the health is %s, not %s, with the servers %v:\n%s", health, wantHealth, p.running("salient-server"), game.output)
		}
		return p.running("salient-server")[0]
	}
	server := plays("100")
	p.write("arena.rules.toml", "[body]\nhealth = 70\n")
	plays("70")
	p.write("arena.rules.toml", "[body]\nhealth = -1\n")
	wantAll(t, game.await("Salient: not reloaded"), "res://arena.rules.toml:2")
	p.remove("arena.rules.toml")
	plays("100")
	p.write("reconnect", "")
	if plays("100") != server {
		t.Error("the server was restarted, though only the rules had changed")
	}

	p.write("grow", "")
	p.write("reconnect", "")
	if plays("100") != server {
		t.Error("the server was restarted for a change that was not saved")
	}
	if err := os.Chtimes(p.path("arena.tscn"), time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	p.write("reconnect", "")
	if plays("100") == server || p.level("arena.smap").Bounds().Max.X != 25 {
		t.Errorf("after the scene was saved, the map spans %v", p.level("arena.smap").Bounds())
	}
	p.write("bot", "")
	p.write("reconnect", "")
	plays("100")
	for deadline := time.Now().Add(patience); !strings.Contains(p.serverLog(), `"players":2`); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("no bot has joined:\n%s", p.serverLog())
		}
	}
}

func TestAnInstanceThatJoinsLaterBringsTheEditedRulesToTheSameAddress(t *testing.T) {
	p := newYard(t)
	first := p.start("yard.tscn", "--", "0")
	address := first.await("started")
	p.write("yard.rules.toml", "[body]\nhealth = 70\n")
	second := p.start("yard.tscn", "--", "5")
	if other := second.await("started"); other != address {
		t.Errorf("the match has moved from %s to %s", address, other)
	}
	first.await("Salient: reloaded")
}

//go:build cgo && unix

package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/internal/ops/admin"
	"github.com/salient-net/salient/server/mode"
)

// An rconHost runs commands with Debian's RCON client, while it keeps one player connected.
type rconHost struct {
	*server.Server
	t        *testing.T
	program  string
	password string
	player   *dial.Conn
	// ran has the commands that have been run, and chat what the player has been shown.
	ran  map[string]bool
	chat string
}

// findTool runs one of the scripts that get a tool. Inside a network namespace that works only for one which is there.
func findTool(t *testing.T, name string) string {
	path, err := exec.CommandContext(t.Context(), "../tools/scripts/find-"+name).Output()
	if err != nil {
		t.Fatalf("no %s: %v", name, err)
	}
	return strings.TrimSpace(string(path))
}

func newRCONHost(t *testing.T, config server.Config, name string) *rconHost {
	t.Helper()
	program := findTool(t, "rcon")
	config.RCON = ":0"
	config.RCONPassword = "sesame"
	config.State = t.TempDir()
	h := &rconHost{Server: start(t, config), t: t, program: program, password: "sesame", ran: map[string]bool{}}
	if !h.RCONAddr().Addr().IsLoopback() {
		t.Fatalf("with no host, RCON is at %v", h.RCONAddr())
	}
	var err error
	h.player, err = dial.Open(t.Context(), h.Addr().String(), dial.Options{Name: name})
	must(t, err)
	t.Cleanup(func() { h.player.Close() })
	h.until(h.isPlaying)
	return h
}

func (h *rconHost) isPlaying() bool { return h.player.Session().State() == client.Playing }

func (h *rconHost) until(done func() bool) {
	h.t.Helper()
	stepUntil(h.t, h.player, func() bool {
		for _, m := range h.player.Session().Messages() {
			h.chat += m.Text + "\n"
		}
		return done()
	})
}

// run returns the reply, which must match a pattern.
func (h *rconHost) run(line, pattern string) string {
	h.t.Helper()
	var reply atomic.Pointer[string]
	go func() {
		out, err := exec.Command(h.program, "--timeout", "60", h.password+"@"+h.RCONAddr().String(), line).CombinedOutput()
		if err != nil {
			out = fmt.Appendf(out, "%v", err)
		}
		reply.Store(new(string(out)))
	}()
	h.until(func() bool { return reply.Load() != nil })
	if !regexp.MustCompile("(?m)" + pattern).MatchString(*reply.Load()) {
		h.t.Errorf("%s: no %s in:\n%s", line, pattern, *reply.Load())
	}
	h.ran[strings.Fields(line)[0]] = true
	return *reply.Load()
}

func TestDebiansRCONClientRunsEveryCommand(t *testing.T) {
	const name, typed = `"; stop; \ --x`, `"\"; stop; \\ --x"`
	h := newRCONHost(t, server.Config{FillBots: 128, BotSkill: "easy", Workers: 1, Rotation: []string{"courtyard", "valley"}}, name)
	h.until(func() bool { return len(h.Players()) == 128 })
	h.run("help", `^next-map +Choose`)
	h.run("status", `^players +128 of 128`)
	if reply := h.run("players", regexp.QuoteMeta(name)+"$"); strings.Count(reply, "\n") != 129 || len(reply) < 2*4096 {
		t.Errorf("the players take %d bytes:\n%s", len(reply), reply)
	}
	var listed struct{ Players []struct{ Identity string } }
	must(t, json.Unmarshal([]byte(h.run("players --json", `"identity":"key:`)), &listed))
	if len(listed.Players) != 128 {
		t.Errorf("the JSON has %d", len(listed.Players))
	}
	identity := h.player.Session().Identity()
	for _, step := range [][2]string{
		{"queue", "^place"}, {"positions", `^map +courtyard`}, {"recent", identity}, {"flags", "^ok$"},
		{`say don't "stop"; now`, "^ok$"}, {"warn " + typed + " calm down", "^warned"}, {"pardon " + typed, "^ok$"},
		{"mute " + typed + " --for 1h", "^muted +" + identity}, {"players stop --json", `"muted":true`}, {"mutes", identity + " +rcon"}, {"unmute " + typed, "^ok$"},
		{"vip " + identity, "^reserved"}, {"vips", "for ever +" + identity}, {"unvip " + identity, "^ok$"},
		{"ban 2001:db8::7 a guest", "^banned +2001:db8::/64"}, {"bans", "a guest$"}, {"unban 2001:db8::/64", "^ok$"},
		{"map-vote", "^ok$"}, {"votes", "valley: 0"}, {"cancel-votes", "^ok$"}, {"next-map courtyard", "^ok$"}, {"maps", "^next +courtyard"},
		{"add-admin ann viewer", "^token +salient_"}, {"change-admin ann --role admin", "^role +admin"}, {"admins", "^ann +admin"}, {"remove-admin ann", "^removed"},
		{"reload", "^nothing has changed"}, {"events --kind admin --limit 1000", `admin warn by "rcon"`},
	} {
		h.run(step[0], step[1])
	}
	h.until(func() bool {
		return strings.Contains(h.chat, `don't "stop"; now`) && strings.Contains(h.chat, "calm down")
	})

	id := h.player.Session().ID()
	other := map[bool]string{true: "b", false: "a"}[h.Frame().Player(id).Team == 1]
	h.run("team "+typed+" "+other, "^ok$")
	h.run("players stop", fmt.Sprintf("^%d +%s ", id, other))
	// The bots may kill the player at any moment.
	h.run("teleport "+typed+" --to 0,20,0", "^ok$|^error: the player is dead$")
	h.run("map courtyard", "^ok$")
	h.until(h.isPlaying)
	h.run("drain", "^ok$")
	h.run("kick "+typed+" good night", "^kicked")
	h.until(func() bool { return h.player.Session().Ending() != nil })
	h.run("stop", "^ok$")
	<-h.Drained()
	must(t, h.Close())
	for _, command := range admincmd.Commands() {
		if !h.ran[command.Name] {
			t.Errorf("%s was not run", command.Name)
		}
	}
}

func TestALinkedAdminActsFromChatAndNoOneElseSeesIt(t *testing.T) {
	var heard atomic.Int64
	h := newRCONHost(t, server.Config{Mail: func(_ server.Post, received []server.Message) { heard.Add(int64(len(received))) }}, "ann")
	pest := visit(t, h.Server, dial.Options{})
	say := func(line, answer string) {
		t.Helper()
		h.chat = ""
		must(t, h.player.Session().Chat(line))
		h.until(func() bool {
			pest.Step(time.Since(origin))
			return strings.Contains(h.chat, answer)
		})
	}
	say("/kick visitor", "/kick visitor") // it is only chat
	var added struct{ Token string }
	must(t, json.Unmarshal([]byte(h.run("add-admin ann moderator --player ann --json", "token")), &added))
	say("/players", "visitor")
	if strings.Contains(h.chat, "127.0.0.1") {
		t.Errorf("chat shows %s", h.chat)
	}
	say("/drain", "needs the role admin")
	say("/kick visitor go away", "kicked")
	stepUntil(t, pest, func() bool { return pest.Session().Ending() != nil })
	if ending := pest.Session().Ending().Error(); !strings.Contains(ending, "go away") || heard.Load() != 1 {
		t.Errorf("the other was told %q, and the game heard %d lines", ending, heard.Load())
	}

	h.password = added.Token
	h.run("events --kind admin", `admin kick by "ann".* via=.?chat`)
	h.run("stop", "needs the role owner")
	h.password = "guess"
	h.run("stop", "Wrong password")
}

func TestALiveMapHasHeadingsAndSectorsAndStopWakesTheProgram(t *testing.T) {
	const token = "a-token-for-the-tests"
	s, err := server.Start(server.Config{Listen: "127.0.0.1:0", Map: "valley", Mode: mode.Kind{Name: "warfare"}, Admin: "127.0.0.1:0", AdminToken: token})
	must(t, err)
	defer s.Close()
	var seen admin.Positions
	call := func(method, route string) {
		request, _ := http.NewRequestWithContext(t.Context(), method, "http://"+s.AdminAddr().String()+route, nil)
		request.Header.Set("Authorization", "Bearer "+token)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		must(t, json.NewDecoder(response.Body).Decode(&seen))
	}
	conn := visit(t, s, dial.Options{})
	east, _ := geom.Aim(geom.V(1, 0, 0))
	stepUntil(t, conn, func() bool {
		conn.Session().SetControls(time.Since(origin), client.Controls{Yaw: east})
		call(http.MethodGet, "/v1/positions")
		return len(seen.Players) == 1 && seen.Players[0].Alive && seen.Players[0].HeadingDeg == 90
	})
	if len(seen.Sectors) != 5 || seen.Sectors[0].Owner != "a" || seen.Sectors[4].Owner != "b" || seen.Sectors[4].At[0] != 720 || seen.Bounds.Max[0] != 1000 {
		t.Errorf("%+v", seen)
	}
	call(http.MethodPost, "/v1/stop")
	<-s.Drained()
	if s.Say(server.Everyone(), "anyone?") == nil {
		t.Error("it has not closed")
	}
}

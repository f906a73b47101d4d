//go:build cgo

package endtoend

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
)

// daySettings takes the password and the webhook's URL. Five players fill the server, and its sixth slot is for a VIP.
// One kill of an enemy ends a match. Left to the rotation, the duel would be next.
const daySettings = `
max_players = 6
password = %q
rules = "rules.toml"
rotation = ["courtyard", {name = "duel", map = "courtyard", mode = "free_for_all"}, "valley"]

[match]
min_players = 1
warmup_s = 0
length_s = 0
score_limit = 1
results_s = 1
team_balance = false

[admission]
reserved_slots = 1
queue_length = 20

[moderation]
team_kill_kick = 2
team_kill_ban = 3
forgive_time = "0s"

[[webhooks]]
url = %q
events = ["team_kill", "sanction", "refusal", "vote", "admin"]
`

// A day is a host's fleet, and the people who play on it.
type day struct {
	*site
	webhook *webhook
	// main is where the day happens. other has no password, and a state folder of its own.
	main, other *hostedServer
	password    string
	// seated are on main, waiting are in its queue, and elsewhere are on other. None of them may ever be dropped.
	seated, waiting, elsewhere []*person
	// addresses counts those that have been given out.
	addresses int
}

func TestAHostsDay(t *testing.T) {
	t.Parallel()
	d := openDay(t)
	killer := d.banATeamKiller()
	d.refuseEverywhere(killer)
	d.letAVIPPassTheQueue()
	d.voteForTheValley()
	d.changeThePassword()
	d.checkThatNobodyElseWasDropped()
	d.checkTheEvidence()
}

func openDay(t *testing.T) *day {
	d := &day{site: newSite(t, sqlite), webhook: newWebhook(t), password: "morning"}
	d.main = d.startHostedServer(map[string]string{
		settingsFile: fmt.Sprintf(daySettings, d.password, d.webhook.URL),
		"rules.toml": "[match]\nfriendly_fire = true\n",
	})
	d.other = d.startHostedServer(map[string]string{settingsFile: `map = "courtyard"`})
	for _, name := range []string{"Ann", "Bob", "Cy", "Di"} {
		p := d.enter(d.signUp(name), d.main)
		p.sees(match.Playing)
		d.seated = append(d.seated, p)
	}
	for _, name := range []string{"Eve", "Flo"} {
		d.elsewhere = append(d.elsewhere, d.enter(d.signUp(name), d.other))
	}
	return d
}

func (d *day) banATeamKiller() *person {
	killer := d.enter(d.signUp("Rex"), d.main)
	victim := d.findSeated(func(p *person) bool { return p.team() == killer.team() })
	d.shoot(killer, victim)
	killer.hears("Warning: " + victim.name + " is on your team. You are kicked at 2 team kills")
	victim.hears("Rex, of your own team, has killed you.")
	d.shoot(killer, victim)
	killer.isTold(client.Dismissed, "kicked for team killing")

	d.enter(killer, d.main)
	d.shoot(killer, d.findSeated(func(p *person) bool { return p.team() == killer.team() }))
	killer.isTold(client.Dismissed, "banned from this server for 24 hours: team killing")
	return killer
}

// refuseEverywhere has a banned player come back, each time from another address. The lobby gives them no ticket, so
// they show the servers ones that it could have signed just before the ban.
func (d *day) refuseEverywhere(banned *person) {
	isListed := func(on *hostedServer) {
		until(d.t, "the server lists the ban", func() bool { return strings.Contains(on.get("bans"), banned.identity) })
	}
	isListed(d.other)
	later := d.startHostedServer(map[string]string{settingsFile: `map = "courtyard"`})
	isListed(later)
	for _, on := range []*hostedServer{d.main, d.other, later} {
		_, err := banned.account.Join(d.t.Context(), on.id)
		if refused, ok := errors.AsType[*lobby.Error](err); !ok || refused.Code != "banned" || refused.Ban.Reason != "team killing" {
			d.t.Fatalf("asking the lobby for a ticket: %v", err)
		}
		banned.address = d.newAddress()
		d.dial(banned, on, dial.Options{Ticket: d.signTicket(banned, on), Password: d.password})
		banned.isTold(client.Dismissed, "UTC: team killing")
		until(d.t, "the refusal is evidence, with the new address", func() bool {
			return slices.ContainsFunc(on.evidence(), func(e evidence.Event) bool {
				return e.Kind == evidence.Refusal && e.Action == "banned" && e.Player.Identity == banned.identity && e.Player.Address == banned.address
			})
		})
	}
	// It is the ban that keeps them out, and not the way in which their tickets were made.
	innocent := d.signUp("Gus")
	d.dial(innocent, later, dial.Options{Ticket: d.signTicket(innocent, later)})
	innocent.enters()
	d.elsewhere = append(d.elsewhere, innocent)
}

// letAVIPPassTheQueue has the VIP named on the other server, so that main knows of them only through the lobby.
func (d *day) letAVIPPassTheQueue() {
	vip := d.signUp("Vera")
	d.other.admin("vip", vip.identity, "--for", "30d")
	d.seated = append(d.seated, d.enter(d.signUp("Hal"), d.main))
	for place := 1; place <= 10; place++ {
		p := d.signUp(fmt.Sprint("Waiter ", place))
		d.dial(p, d.main, dial.Options{Ticket: d.askForTicket(p, d.main), Password: d.password})
		p.waitsAt(place, place)
		d.waiting = append(d.waiting, p)
	}
	until(d.t, "the server lists the VIP", func() bool { return strings.Contains(d.main.get("vips"), vip.identity) })
	d.seated = append(d.seated, d.enter(vip, d.main))
}

func (d *day) voteForTheValley() {
	caller := d.seated[0]
	caller.says("!votemap valley")
	for i, ballot := range []string{"!1", "!2", "!3", "!2", "!1"} {
		voter := d.seated[1+i]
		voter.hears("Ann calls a vote for the next map: type !1 for duel, !2 for valley, !3 for courtyard")
		voter.says(ballot)
	}
	caller.hears("The next map is valley.")
	d.shoot(caller, d.findSeated(func(p *person) bool { return p.team() != caller.team() }))
	for _, p := range d.seated {
		p.awaits("to play in the valley", func(s *client.Session) bool {
			return s.State() == client.Playing && s.Level().Name() == "valley" && s.Match().Phase == match.Playing
		})
	}
}

func (d *day) changeThePassword() {
	old := d.password
	d.password = "evening"
	d.main.write(settingsFile, fmt.Sprintf(daySettings, d.password, d.webhook.URL))
	if report := d.main.admin("reload"); !strings.Contains(report, "password") || strings.Contains(report, d.password) {
		d.t.Errorf("the reload says: %s", report)
	}
	late := d.signUp("Ivy")
	d.dial(late, d.main, dial.Options{Ticket: d.askForTicket(late, d.main), Password: old})
	late.isTold(client.BadPassword, "the password is wrong")
	d.dial(late, d.main, dial.Options{Ticket: d.askForTicket(late, d.main), Password: d.password})
	late.waitsAt(11, 11)
	d.waiting = append(d.waiting, late)
}

// checkThatNobodyElseWasDropped has each player be heard once more. No one here ever reconnects, so that is over the
// connection with which they came.
func (d *day) checkThatNobodyElseWasDropped() {
	for _, p := range slices.Concat(d.seated, d.elsewhere) {
		p.says("good night from " + p.name)
		p.hears("good night from " + p.name)
	}
	for i, p := range d.waiting {
		p.waitsAt(i+1, len(d.waiting))
	}
}

func (d *day) checkTheEvidence() {
	var events []evidence.Event
	until(d.t, "the evidence has the day's last line", func() bool {
		events = d.main.evidence()
		return events[len(events)-1].Text == "good night from Vera"
	})
	var story []string
	for _, e := range events {
		// The team-killer's leaving may come before or after their ban is listed. Anyone else's would be a fault.
		killerLeft := e.Kind == evidence.Leave && e.Player.Name == "Rex"
		if e.Kind != evidence.Chat && e.Kind != evidence.Server && e.Action != "teleport" && !killerLeft {
			story = append(story, summarize(e))
		}
	}
	want := []string{
		"match loaded", "join Ann", "match began", "join Bob", "join Cy", "join Di",
		"join Rex", "team_kill bullet Rex", "sanction warn Rex", "team_kill bullet Rex", "sanction warn Rex", "sanction kick Rex",
		"join Rex", "team_kill bullet Rex", "sanction warn Rex", "sanction ban Rex", "refusal banned Rex",
		"join Hal", "join Vera",
		"vote called Ann", "vote passed Ann", "kill bullet Ann", "match ended", "match loaded", "match began",
		"admin reload", "refusal password Ivy",
	}
	if diff := cmp.Diff(want, story); diff != "" {
		d.t.Error(diff)
	}

	var posted []string
	for _, line := range want {
		if kind, _, _ := strings.Cut(line, " "); slices.Contains([]string{"team_kill", "sanction", "refusal", "vote", "admin"}, kind) {
			posted = append(posted, line)
		}
	}
	lines := d.webhook.linesUntil("refusal password")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, " admin teleport ") })
	if len(lines) != len(posted) {
		d.t.Fatalf("the webhook got %q, and not %q", lines, posted)
	}
	for i, line := range lines {
		lacks := func(word string) bool { return !strings.Contains(line, word) }
		if slices.ContainsFunc(strings.Fields(posted[i]), lacks) || strings.Contains(line, "127.") {
			d.t.Errorf("the webhook got %q for %q, which must have no address", line, posted[i])
		}
	}
}

// summarize gives an event's kind and action, and who did it or else had it done to them.
func summarize(e evidence.Event) string {
	who := e.Player.Name
	if who == "" {
		who = e.Target.Name
	}
	return strings.Join(strings.Fields(fmt.Sprint(e.Kind, " ", e.Action, " ", who)), " ")
}

func (d *day) findSeated(matches func(*person) bool) *person {
	d.t.Helper()
	at := slices.IndexFunc(d.seated, matches)
	if at < 0 {
		d.t.Fatal("the lobby has put no one on that team")
	}
	return d.seated[at]
}

// shoot has an admin put two players in line, and one hold the trigger until the server reports the kill.
func (d *day) shoot(shooter, target *person) {
	d.t.Helper()
	kills := func() int { return len(d.main.evidence(evidence.Kill, evidence.TeamKill)) }
	before := kills()
	d.main.teleport(target, 0, 18)
	d.main.teleport(shooter, 0, 20)
	shooter.holds(sim.Fire)
	until(d.t, target.name+" is killed", func() bool { return kills() > before })
	shooter.holds(0)
}

//go:build cgo

package chaos

import (
	"fmt"
	"slices"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
)

// A person is a player at a machine. Whenever they are out of the match, they come back after a while.
type person struct {
	profile
	r     *run
	dice  dice
	cache cache
	// visit is the newest of their visits, unless that has ended. An older one is open until it hears that it was replaced.
	visit     *visit
	visits    []*visit
	made      int
	rejoinKey client.RejoinKey
	returnAt  time.Duration

	upCutUntil, downCutUntil time.Duration
	// A stall stops the whole process, and while asleep its clock too. A scene load stops only the drawing.
	stalledUntil, loadingUntil time.Duration
	asleep                     bool
	slept                      time.Duration
	outages                    outages
	// hinderedAt is the last time that a stall, a partition or a restart kept them from the server.
	hinderedAt time.Duration
	// comeback is the ended connection that they have yet to return from, if any.
	comeback comeback
}

func newPerson(r *run, of profile) *person {
	p := &person{profile: of, r: r, dice: newDice(of.seed), cache: cache{dial.NewMapCache(""), r}}
	p.returnAt = p.dice.between(0, pick(p.dice, 100*ms, 5*time.Second))
	return p
}

// A cache is a map cache that counts its uses.
type cache struct {
	*dial.MapCache
	r *run
}

func (c cache) Store(hash [32]byte, file []byte, l *level.Level) {
	c.r.counts["map downloads"]++
	c.MapCache.Store(hash, file, l)
}

func (c cache) LoadPart(hash [32]byte) []byte {
	part := c.MapCache.LoadPart(hash)
	c.r.countIf(len(part) > 0, "downloads resumed")
	return part
}

func (p *person) stalled() bool { return p.r.now < p.stalledUntil }

func (p *person) clock() time.Duration {
	awake := p.r.now - p.slept
	return p.epoch + awake + time.Duration(float64(awake)*p.skew)
}

func (p *person) reroute(link netsim.Conditions) {
	p.link = link
	p.r.tell("to %+v:", link)
	for _, v := range p.visits {
		v.link.SetConditions(link)
	}
}

func (p *person) step() {
	r := p.r
	hindered := p.stalled() || r.server.stalled() || r.server.gone || r.now < max(p.upCutUntil, p.downCutUntil)
	if hindered {
		p.hinderedAt = r.now
	}
	p.outages.record(r.now, hindered || slices.ContainsFunc(p.visits, (*visit).astray))
	if p.stalled() {
		if p.asleep {
			p.slept += stepSize
		}
		for _, v := range p.visits {
			v.link.Move(p.clock())
		}
		return
	}
	if p.visit == nil && r.now >= p.returnAt && !r.over {
		p.connect(!p.dice.oneIn(4) || p.comeback.match != nil)
	}
	for _, v := range p.visits {
		if !v.closed {
			v.step()
		}
	}
	p.visits = slices.DeleteFunc(p.visits, func(v *visit) bool { return v.closed })
}

// A visit is one connection: the client's end, and what the server owes it.
type visit struct {
	*client.Session
	r      *run
	person *person
	name   string
	host   transport.Host
	// server is the one that it has connected to, if any yet.
	server *server
	link   *netsim.Impaired
	bot    *bot.Bot
	drawAt time.Duration
	closed bool
	// Until heldUntil, held takes the place of the bot.
	held      client.Controls
	heldUntil time.Duration

	injectedFaults
	addressCheck
	// frozen is set from the start of a freeze that is longer than the time-out, and sleeping if its clock stops too.
	frozen, sleeping bool
	// On the server's side, seated is set from the first Welcome to the end. id and team are the last that the client
	// had there.
	seated bool
	id     sim.ID
	team   sim.Team
	// matches are those that the server has welcomed it to, less those that it has left behind.
	matches []*truth

	news
	effects
	mail
	viewCheck
}

func (p *person) connect(rejoin bool) {
	r, socket := p.r, p.r.network.Listen()
	p.made++
	v := &visit{r: r, person: p, name: fmt.Sprint(p.name, p.made), link: netsim.Impair(socket, p.link, p.dice.Uint64()), bot: bot.New(p.dice.Uint64())}
	v.began = r.now
	v.open = map[uint32]client.EventKind{}
	v.inRoster = map[sim.ID]bool{}
	v.socket = socket
	plain, err := enet.Dial(v.link, r.server.socket.Addr(), p.dice.Uint32())
	r.must(err)
	v.host = secure.Client(plain, nil, r.entropy)
	// It avoids package dial, whose goroutines would keep a seed from repeating.
	config := client.Config{Game: r.game, Name: v.name, Cosmetics: "hat of " + v.name, Others: p.others, Maps: p.cache, Resources: resources{}}
	if rejoin && p.rejoinKey != (client.RejoinKey{}) {
		config.RejoinKey = p.rejoinKey
		r.counts["rejoins"]++
	}
	v.Session, err = client.NewSession(config, v.host)
	r.must(err)
	p.visit = v
	p.visits = append(p.visits, v)
	r.visits = append(r.visits, v)
	r.byAddr[socket.Addr()] = v
	r.tell("%s connects", v.name)
}

func (v *visit) step() {
	now := v.person.clock()
	v.narrow = v.narrow || v.person.link.DownKbps > 0
	if v.r.now >= v.person.loadingUntil {
		v.play(now)
	}
	for _, event := range v.host.Poll(now) {
		v.keyed = v.keyed || event.Kind == transport.Connected
		v.Handle(now, event)
		if v.Stats().Malformed > 0 {
			message, err := wire.FromServer().Decode(event.Channel, event.Data)
			v.fail("took a message for malformed: %T %.200s (%v)", message, fmt.Sprintf("%+v", message), err)
		}
	}
	v.Update(now)
	v.host.Flush(now)
	if v == v.person.visit && v.State() > client.Connecting && v.RejoinKey() != (client.RejoinKey{}) {
		v.person.rejoinKey = v.RejoinKey()
	}
	v.check()
	if v.State() == client.Closed {
		v.close()
	}
}

func (v *visit) play(now time.Duration) {
	if v.r.now >= v.drawAt {
		v.drawAt = v.r.now + v.person.frame
		v.checkView(v.View(now))
	}
	switch {
	case v.r.now < v.heldUntil:
		controls := v.held
		if controls.Slot > 0 && now/(200*ms)%2 == 0 { // what is thrown or built needs a new press
			controls.Buttons = 0
		}
		v.SetControls(now, controls)
	case !v.r.faultsOver:
		v.bot.Play(now, v.Session)
	case v.person.seed%2 == 0:
		v.SetControls(now, client.Controls{})
	default: // random controls are only predicted right if each input is in time
		v.SetControls(now, client.Controls{Yaw: geom.Angle(now / ms * 20), Buttons: sim.Jump * sim.Buttons(now/(400*ms)%2)})
	}
}

func (v *visit) check() {
	for _, event := range v.Events() {
		v.r.remember(uint64(event.Kind), uint64(event.Actor), uint64(event.Target), uint64(event.Effect))
		v.r.countIf(event.Kind == client.GameEvent, "events of the game")
		v.checkEffect(event)
		v.checkNews(event)
	}
	v.checkOwnPlayer()
	v.checkMessages()
	v.checkInTouch()
	v.checkFollowed()
	v.checkNotLeftHanging()
}

func (v *visit) fail(format string, args ...any) {
	v.r.tell("%s's last snapshots, by age and time: %v", v.name, v.heard[max(len(v.heard)-dueSnapshots, 0):])
	v.r.fail("%s %s", v.name, fmt.Sprintf(format, args...))
}

func (v *visit) leave() {
	v.left = true
	v.Leave()
	v.check()
	v.close()
}

// vanish is a crash: the server is told nothing.
func (v *visit) vanish() {
	v.vanished = true
	v.leave()
}

func (v *visit) close() {
	v.checkEnding()
	v.r.counts["corrections"] += int(v.Stats().Corrections)
	v.closed = true
	v.unheard = v.r.now < v.person.upCutUntil
	v.host.Close()
	if p := v.person; p.visit == v {
		p.visit, p.returnAt = nil, v.r.now+p.dice.between(0, pick(p.dice, 50*ms, time.Second, 4*time.Second))
	}
}

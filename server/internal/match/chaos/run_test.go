//go:build cgo

package chaos

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime/debug"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/core/transport/secure"
)

const (
	ms          = time.Millisecond
	stepSize    = 4 * ms
	faultPeriod = 40 * time.Second
)

// A run is one seed's match.
type run struct {
	plan
	now        time.Duration
	faultsOver bool
	// over is set when the server stops for the last time.
	over    bool
	network *netsim.Network
	// entropy is the random source for keys and handshakes.
	entropy *rand.ChaCha8
	key     secure.Key
	// server is the one that was started last.
	server *server
	// stranger is a socket at an address that no client has.
	stranger *netsim.Socket
	people   []*person
	// visits has every connection that there has been.
	visits []*visit
	byAddr map[netip.AddrPort]*visit

	counts counters
	story  strings.Builder
	digest *xxhash.Digest
}

func newRun(seed uint64) *run {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	return &run{
		plan: newPlan(seed), network: netsim.NewNetwork(), entropy: rand.NewChaCha8(key),
		byAddr: map[netip.AddrPort]*visit{}, counts: counters{}, digest: xxhash.New(),
	}
}

// A failure is the value of the panic that ends a run.
type failure string

func (r *run) fail(format string, args ...any) { panic(failure(fmt.Sprintf(format, args...))) }

func (r *run) must(err error) {
	if err != nil {
		panic(err)
	}
}

func (r *run) tell(format string, args ...any) {
	fmt.Fprintf(&r.story, "%8.3f  %s\n", r.now.Seconds(), fmt.Sprintf(format, args...))
}

// remember adds data to the hash that a second run of the seed must reproduce.
func (r *run) remember(values ...uint64) {
	var b [8]byte
	for _, value := range values {
		binary.LittleEndian.PutUint64(b[:], value)
		_, _ = r.digest.Write(b[:]) // cannot fail
	}
}

func (r *run) play() (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = fmt.Errorf("at %v: %s", r.now, cause)
		default:
			err = fmt.Errorf("at %v: panic: %v\n%s", r.now, cause, debug.Stack())
		}
	}()
	defer r.close()
	r.tell("%v", &r.plan)
	r.network.Filter = r.carry
	r.key, err = secure.GenerateKey(r.entropy)
	r.must(err)
	r.startServer(r.network.Listen(), r.serverSeed)
	r.stranger = r.network.Listen()
	for _, profile := range r.profiles {
		r.people = append(r.people, newPerson(r, profile))
	}
	for _, e := range r.schedule {
		r.stepUntil(e.at)
		r.happen(e)
	}
	r.stepUntil(faultPeriod)
	r.converge()
	r.stop()
	return nil
}

// carry is the network's filter, which drops datagrams during a partition.
func (r *run) carry(from, to netip.AddrPort, data []byte) bool {
	r.remember(uint64(r.now), xxhash.Sum64(data))
	if from == r.stranger.Addr() || to == r.stranger.Addr() {
		return true
	}
	if v := r.byAddr[from]; v != nil {
		v.overhear(data)
		return !v.vanished && r.now >= v.person.upCutUntil
	}
	return r.now >= r.byAddr[to].person.downCutUntil
}

func (r *run) stepUntil(end time.Duration) {
	for r.now < end {
		r.step()
	}
}

func (r *run) step() {
	r.now += stepSize
	for _, p := range r.people {
		p.step()
	}
	r.server.step()
}

// open returns the visits whose sessions have not ended.
func (r *run) open() (visits []*visit) {
	for _, v := range r.visits {
		if !v.closed {
			visits = append(visits, v)
		}
	}
	return visits
}

func (r *run) stop() {
	staying := r.open()
	r.over = true
	r.server.stop()
	r.stepUntil(r.now + time.Second)
	for _, v := range staying {
		if v.State() != client.Closed || v.Ending().Reason != client.ServerStopped {
			r.fail("%s did not hear that the server stopped: %v", v.name, v.Ending())
		}
	}
}

func (r *run) close() {
	r.network.Filter = nil
	for _, v := range r.visits {
		v.host.Close()
	}
	if r.server != nil {
		r.server.host.Close()
	}
}

package dial

import (
	"context"
	"crypto/sha256"
	"math/rand/v2"
	"time"

	"github.com/salient-net/salient/core/client"
)

// NetClient uses the same times, in client/retry.gd.
const (
	// retryLimit is how long after a match was lost an attempt may still begin.
	retryLimit = time.Minute
	// sameServerLimit is how long to wait for a lobby's server to restart before accepting another server.
	sameServerLimit = 15 * time.Second
	// Each wait is a random 0.5 to 1.5 times one of these values, so that a match's players do not all reconnect at
	// once. lostWait follows a lost connection, and is short because a dial itself keeps trying for 5 s.
	lostWait = 500 * time.Millisecond
	// refusedWait follows any other failure. While the server is busy it doubles, up to longestWait.
	refusedWait = 2 * time.Second
	longestWait = 8 * time.Second
)

// A Reconnector keeps a player on a server. After a match is lost to the network, a freeze or a restart of the server,
// it tries for a minute to join again. So it does for a place in a full server's queue, in which it waits for as long
// as that takes. Like a Conn, it is stepped by one goroutine at a time.
type Reconnector struct {
	conn    *Conn
	address string
	// seat is nil unless the player joined through a lobby.
	seat *Seat
	// over is nil if connections come from Open.
	over func(address string, options Options) (*Conn, error)
	// inMatch says that conn has got into a match, or into the queue for one.
	inMatch bool
	// retry is nil unless the player has been disconnected from a match.
	retry  *retry
	ending *client.Ending
}

// A retry is the state of reconnecting, from a disconnection until the player is in a match or a queue again.
type retry struct {
	began time.Duration
	// failure is how the last connection ended. It is Final while one is open.
	failure  Failure
	busyWait time.Duration
	nextAt   time.Duration
	random   *rand.Rand
	// prepared and cancel are set while a goroutine asks the lobby and looks up the name.
	prepared chan attempt
	cancel   context.CancelFunc
}

// An attempt is one try to reconnect.
type attempt struct {
	address string
	options Options
	seat    *Seat
	// needsTicket is set if the last ticket is unusable, and the lobby has not yet issued another.
	needsTicket bool
	conn        *Conn
}

// NewReconnector takes over a connection from Open. The seat is nil for a player who did not come by a lobby.
func NewReconnector(conn *Conn, seat *Seat) *Reconnector {
	return &Reconnector{conn: conn, address: conn.address, seat: seat}
}

// NewReconnectorOver is NewReconnector for a connection from Over. Step calls over for each later connection,
// which it makes with Over on a socket of its own choice.
func NewReconnectorOver(conn *Conn, address string, seat *Seat, over func(address string, options Options) (*Conn, error)) *Reconnector {
	return &Reconnector{conn: conn, address: address, seat: seat, over: over}
}

// Conn returns the latest connection, which is closed between two attempts. Step and close the Reconnector, not this.
func (r *Reconnector) Conn() *Conn { return r.conn }

// Seat returns the latest seat, or nil for a player who did not come by a lobby.
func (r *Reconnector) Seat() *Seat { return r.seat }

// Session returns the latest session. Each attempt has a new one, so ask in every frame.
func (r *Reconnector) Session() *client.Session { return r.conn.Session() }

// Reconnecting reports whether the player was disconnected from a match and is trying to rejoin.
func (r *Reconnector) Reconnecting() bool { return r.retry != nil }

// Ending returns why there will be no more attempts, or nil while the player is in or may get in.
func (r *Reconnector) Ending() *client.Ending { return r.ending }

// Step is Conn.Step, and starts the next attempt when that is due. It waits for no lobby and no look-up.
func (r *Reconnector) Step(now time.Duration) {
	if r.ending != nil {
		return
	}
	if r.retry != nil && r.retry.failure != Final {
		r.wait(now)
		return
	}
	r.conn.Step(now)
	place, _ := r.Session().QueuePlace()
	switch state := r.Session().State(); {
	case state == client.Playing, place > 0:
		r.inMatch = true
		r.retry = nil
	case state == client.Closed:
		r.conn.Close()
		r.plan(now, r.conn.Failure())
	}
}

// Close leaves the match, or stops trying.
func (r *Reconnector) Close() error {
	err := r.conn.Close()
	r.giveUp()
	return err
}

// plan decides whether and when to reconnect after a connection ends.
func (r *Reconnector) plan(now time.Duration, failure Failure) {
	if r.inMatch && (failure == ConnectionLost || failure == ServerStopped) {
		r.retry = newRetry(now, r.conn.ReconnectOptions())
	}
	r.inMatch = false
	needsLobby := failure == TicketRefused || failure == WrongKey
	if r.retry == nil || failure == Final || needsLobby && r.seat == nil {
		r.giveUp()
		return
	}
	r.retry.failure = failure
	r.retry.schedule(now)
}

// newRetry seeds its waits with the player's keys, so that they differ between players and repeat in virtual time.
func newRetry(now time.Duration, options Options) *retry {
	seed := options.RejoinKey[:]
	if options.RejoinKey == (client.RejoinKey{}) { // they were in the queue
		seed = options.Key[:]
	}
	return &retry{began: now, busyWait: refusedWait, random: rand.New(rand.NewChaCha8(sha256.Sum256(seed)))}
}

func (t *retry) schedule(now time.Duration) {
	wait := refusedWait
	switch t.failure {
	case ConnectionLost:
		wait = lostWait
	case ServerBusy:
		wait = t.busyWait
		t.busyWait = min(2*t.busyWait, longestWait)
	default:
	}
	t.nextAt = now + wait/2 + time.Duration(t.random.Int64N(int64(wait)))
}

// wait runs between two connections.
func (r *Reconnector) wait(now time.Duration) {
	t := r.retry
	select {
	case next := <-t.prepared:
		t.cancel()
		t.prepared = nil
		t.cancel = nil
		r.begin(now, next)
	default:
		if now-t.began > retryLimit {
			r.giveUp()
		} else if t.prepared == nil && now >= t.nextAt {
			r.prepare(now)
		}
	}
}

// prepare starts an attempt. A goroutine does what may block: asking the lobby, and looking up the name.
func (r *Reconnector) prepare(now time.Duration) {
	next := attempt{address: r.address, options: r.conn.ReconnectOptions(), seat: r.seat}
	opens := r.over == nil
	if r.seat == nil && !opens {
		r.begin(now, next)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	t, prepared := r.retry, make(chan attempt)
	t.prepared = prepared
	t.cancel = cancel
	failure := t.failure
	overdue := now-t.began >= sameServerLimit
	go func() {
		if next.seat != nil {
			next.askLobby(ctx, failure, overdue)
		}
		if opens && !next.needsTicket {
			next.conn, _ = Open(ctx, next.address, next.options) // The next attempt looks the name up again.
		}
		select {
		case prepared <- next:
		case <-ctx.Done():
			if next.conn != nil {
				next.conn.Close()
			}
		}
	}()
}

func (a *attempt) askLobby(ctx context.Context, failure Failure, overdue bool) {
	if placement := a.seat.replace(ctx, a.options.Game, failure, overdue); placement != nil {
		renewed := *a.seat
		renewed.Placement = *placement
		a.seat = &renewed
	} else {
		a.needsTicket = failure != ConnectionLost && failure != ServerBusy
	}
	placement := a.seat.Placement
	a.address = placement.AllAddresses()
	a.options.Ticket = placement.Ticket
	a.options.ServerKey = placement.Key
}

// begin takes up an attempt's connection. If there is none, it waits for the next attempt.
func (r *Reconnector) begin(now time.Duration, next attempt) {
	r.address = next.address
	r.seat = next.seat
	if r.over != nil && !next.needsTicket {
		next.conn, _ = r.over(next.address, next.options) // The next attempt calls it again.
	}
	if next.conn != nil {
		r.conn = next.conn
		r.retry.failure = Final
		return
	}
	if !next.needsTicket {
		r.retry.failure = ConnectionLost // An unused ticket stays valid.
	}
	r.retry.schedule(now)
}

func (r *Reconnector) giveUp() {
	if r.retry != nil && r.retry.cancel != nil {
		r.retry.cancel()
	}
	r.retry = nil
	r.ending = r.Session().Ending()
}

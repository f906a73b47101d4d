package query

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/udp"
)

const (
	resendInterval = 300 * time.Millisecond
	// maxRoster limits the players that Ask accepts from a server.
	maxRoster = 1024
)

// ErrNoAnswer is what Ask wraps when the context ends first.
var ErrNoAnswer = errors.New("no answer: check the address, and that UDP reaches it")

// Ask gets a server's status, resending lost queries until the context ends. If players join or leave between
// two pages of the roster, one may be missed or listed twice.
func Ask(ctx context.Context, hostport string) (Status, error) {
	socket, server, err := udp.Dial(ctx, hostport)
	if err != nil {
		return Status{}, err
	}
	defer socket.Close()
	ticker := time.NewTicker(2 * time.Millisecond)
	began := time.Now()
	defer ticker.Stop()
	a := newAsker(socket, server)
	for {
		switch done, err := a.step(time.Since(began)); {
		case err != nil:
			return Status{}, fmt.Errorf("%s: %w", hostport, err)
		case done:
			return a.status, nil
		}
		select {
		case <-ctx.Done():
			return Status{}, fmt.Errorf("%s: %w", hostport, ErrNoAnswer)
		case <-ticker.C:
		}
	}
}

// An asker collects the pages of one status.
type asker struct {
	socket transport.Socket
	server netip.AddrPort
	query  header
	sendAt time.Duration
	status Status
}

func newAsker(socket transport.Socket, server netip.AddrPort) *asker {
	var nonce [8]byte
	_, _ = rand.Read(nonce[:]) // never fails
	return &asker{socket: socket, server: server, query: header{kind: kindQuery, version: version, nonce: binary.LittleEndian.Uint64(nonce[:])}}
}

func (a *asker) step(now time.Duration) (done bool, err error) {
	var buf [transport.MaxDatagram]byte
	if n, from, ok := a.socket.Receive(now, buf[:]); ok && from == a.server {
		if h, ok := decodeHeader(buf[:n]); ok && h.kind == kindReply && h.nonce == a.query.nonce {
			if err := a.take(h, buf[headerBytes:n]); err != nil || h.index == 0 {
				return true, err
			}
			a.query.nonce++
			a.query.index = h.index
			a.sendAt = now
		}
	}
	if now >= a.sendAt {
		padded := make([]byte, transport.MaxDatagram)
		copy(padded, a.query.encode())
		a.socket.Send(now, a.server, padded)
		a.sendAt = now + resendInterval
	}
	return false, nil
}

func (a *asker) take(h header, body []byte) error {
	if h.version != version {
		return fmt.Errorf("the reply has version %d, and this program reads %d", h.version, version)
	}
	var page Status
	if err := json.Unmarshal(body, &page); err != nil {
		return fmt.Errorf("the reply is unreadable: %w", err)
	}
	page.Roster = append(append([]Player{}, a.status.Roster...), page.Roster...)
	if len(page.Roster) > maxRoster || h.index != 0 && h.index <= a.query.index {
		return errors.New("the reply's list of players has no end")
	}
	a.status = page
	return nil
}

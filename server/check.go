package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"path/filepath"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// queryTimeout is how long a server on this machine gets to answer a status query.
const queryTimeout = 3 * time.Second

// check is --check: it does all that a start does before its first tick, and undoes it. It also fails on problems
// that a start would only log.
func (p *process) check(ctx context.Context) error {
	p.dryRun = true
	p.avoidRunningServer(ctx)
	defer p.release()
	if err := p.open(); err != nil {
		return err
	}
	defer p.server.free() //nolint:errcheck // nothing was sent or recorded
	var faults []string
	addFault := func(key string, err error) {
		if err != nil {
			faults = append(faults, p.Fault(key, err).Error())
		}
	}
	for _, skipped := range p.server.rotation.skipped {
		addFault("rotation", skipped.err)
	}
	addFault("state", p.checkState())
	addFault("state", p.checkResultsFolder())
	if p.server.recorder != nil {
		addFault("record", p.server.recorder.CheckSpace())
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(faults, "; "))
	}
	p.logWarnings()
	return nil
}

func (p *process) checkResultsFolder() error {
	if p.Lobby == "" || p.State == "" {
		return nil
	}
	if err := statefile.Probe(filepath.Join(p.State, statedir.ResultsFolder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("results cannot be saved: %w", err)
	}
	return nil
}

// avoidRunningServer lets settings be checked while the server that they are for is running. If a Salient server
// holds the game's port, the check uses a free port in place of that one, and of each other that is taken.
func (p *process) avoidRunningServer(ctx context.Context) {
	socket, err := udp.Listen(p.Listen)
	if err == nil {
		socket.Close()
	}
	if !errors.Is(err, udp.ErrPortInUse) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	running, err := query.Ask(ctx, p.Listen)
	if err != nil {
		return
	}
	p.warnLater("a server is running at this address, and must stop before this one can start", "address", p.Listen, "name", running.Name)
	p.Listen = onAnyPort(p.Listen)
	p.RCON = onLoopbackUnlessNamed(p.RCON)
	for _, address := range []*string{&p.Watch, &p.Admin, &p.RCON, &p.Metrics} {
		listener, err := listenTCP(*address)
		closeIfOpen(listener)
		if err != nil {
			*address = onAnyPort(*address)
		}
	}
	if socket, err := udp.Listen(p.Voice.Listen); err == nil {
		socket.Close()
	} else if errors.Is(err, udp.ErrPortInUse) {
		p.Voice.Listen = onAnyPort(p.Voice.Listen)
	}
}

func onAnyPort(address string) string {
	host, _, _ := net.SplitHostPort(address) // cannot fail: the settings have validated the address
	return net.JoinHostPort(host, "0")
}

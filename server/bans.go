package server

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const (
	// recentSaveInterval is how often the list of recent players is written, if it has changed.
	recentSaveInterval = time.Minute
	// maxHandedOver is how many bans, and how many visitors, may wait between the tick loop and the lists.
	maxHandedOver = 1024
)

// lists are a process's bans, mutes, VIPs and recent players, with what the tick loop has for them.
type lists struct {
	bans          *bans.List
	recent        *bans.Recent
	automaticBans chan moderation.Ban
	visitors      chan evidence.Person
	barred        barredPlayers
}

// openLists reads the bans, the mutes, the VIPs and the recent players, and has admission ask them.
func (p *process) openLists() (err error) {
	p.automaticBans = make(chan moderation.Ban, maxHandedOver)
	p.visitors = make(chan evidence.Person, maxHandedOver)
	p.recent, err = bans.OpenRecent(p.State, time.Now())
	if err != nil {
		p.warnLater(recentNotSaved, "error", err)
	}
	p.bans, err = bans.Open(p.State, p.log)
	p.banned = p.refuseBanned
	p.reserved = func(identity string) bool {
		_, isVIP := p.bans.Find(bans.VIP, identity, time.Now())
		return isVIP
	}
	return err
}

const recentNotSaved = "recent players are remembered only until the server stops"

// refuseBanned returns what a player whom a ban covers is told.
func (p *process) refuseBanned(who Candidate) error {
	if ban, ok := p.bans.FindBan(who.LastingID, who.Addr, time.Now()); ok {
		p.barred.add(who.LastingID, who.Addr)
		return errors.New(ban.Notice())
	}
	return nil
}

// enforceLists removes everyone whom a ban covers, and returns them. It also applies and lifts mutes.
func (s *Server) enforceLists() (kicked []Presence) {
	now := time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, player := range slices.Concat(s.session.Players(), s.session.Loading()) {
		ban, ok := s.process.bans.FindBan(player.LastingID, player.Addr.Addr(), now)
		if ok && s.session.Kick(player.ID, ban.Notice()) == nil {
			kicked = append(kicked, player)
			s.process.barred.add(player.LastingID, player.Addr.Addr())
		}
	}
	s.session.RefreshMutes()
	return kicked
}

// enforceEachSecond applies what an editor, another server or the passing of time has changed in the lists, and notes
// who is here, until the tick loop ends.
func (p *process) enforceEachSecond() {
	for ticks := time.Tick(superviseInterval); ; {
		select {
		case <-p.server.done:
			return
		case who := <-p.visitors:
			p.recent.See(who.Identity, who.Name, who.Address, time.Now())
		case now := <-ticks:
			for _, player := range slices.Concat(p.server.Players(), p.server.Loading()) {
				p.recent.See(player.LastingID, player.Name, player.Addr.Addr(), now)
			}
			p.server.enforceLists()
		}
	}
}

// watchBans lists the server's own bans, reloads the lists when their files change, and retries saves that failed,
// until stop is called. It has its own goroutine, so that a disk that hangs does not starve systemd's watchdog.
func (p *process) watchBans() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(superviseInterval)
		defer ticker.Stop()
		recentTicker := time.NewTicker(recentSaveInterval)
		defer recentTicker.Stop()
		failing := false
		for ctx.Err() == nil || len(p.automaticBans) > 0 {
			select {
			case <-ctx.Done():
			case <-ticker.C:
			case ban := <-p.automaticBans:
				p.listBan(ban)
			case <-recentTicker.C:
				failing = p.saveRecent(failing)
			}
			p.syncBans()
		}
		p.bans.LogUnsaved()
		p.saveRecent(failing)
	}()
	return func() {
		cancel()
		select {
		case <-done:
		case <-time.After(stuckAfter):
			p.log.Warn("the ban list's disk does not answer", "unsaved", p.bans.Unsaved())
		}
	}
}

// saveRecent logs the first of a run of failures.
func (p *process) saveRecent(wasFailing bool) (failing bool) {
	err := p.recent.Save(time.Now())
	if err != nil && !wasFailing {
		p.log.Warn(recentNotSaved, "error", err)
	}
	return err != nil
}

func (p *process) syncBans() {
	if err := p.bans.Refresh(); err != nil {
		p.log.Warn("the ban list cannot be read, so the last one stays in force", "error", err)
	}
	// A failure here is not logged again: the admin's request has logged it.
	if waiting := p.bans.Unsaved(); waiting > 0 && p.bans.Save(time.Now()) == nil {
		p.log.Info("the ban list is saved", "changes", waiting)
	}
}

package server

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/match/wordfilter"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// ModerationSettings are the settings under [moderation].
type ModerationSettings = moderation.Settings

// DefaultModerationSettings returns those that a Config has if it gives none.
func DefaultModerationSettings() ModerationSettings { return moderation.DefaultSettings() }

const wordFilterKey = "moderation.word_filter"

// openModeration reads the word filter, and gives the match what it needs of the lists, the admins and the rotation.
func (p *process) openModeration() (err error) {
	p.words, err = readWords(p.Moderation.WordFilter)
	if err != nil {
		return p.Fault(wordFilterKey, err)
	}
	p.moderationHost = moderation.Host{
		FindMute: p.findMute, Ban: p.queueBan, Seen: p.queueVisitor,
		IsAdmin:   func(identity string) bool { return p.isAdmin != nil && p.isAdmin(identity) },
		Command:   func(from Presence, line string) bool { return p.chatCommand != nil && p.chatCommand(from, line) },
		Maps:      func() []string { return p.server.rotation.ballot() },
		ChooseMap: func(name string) bool { return p.server.rotation.choose(name) },
	}
	inForce := p.words
	p.source.onReload(func(r *reloading) error {
		words, err := readWords(r.next.Moderation.WordFilter)
		if err != nil {
			return r.next.Fault(wordFilterKey, err)
		}
		if !r.changed(wordFilterKey) && !slices.Equal(words.Words(), inForce.Words()) {
			r.fileChanged(wordFilterKey)
		}
		r.apply(func() {
			inForce = words
			p.server.session.SetModeration(r.next.Moderation, words)
		})
		return nil
	}, "moderation")
	return nil
}

// readWords returns nil if there is no path.
func readWords(path string) (*wordfilter.Filter, error) {
	if path == "" {
		return nil, nil
	}
	file, err := statefile.Read(path, wordfilter.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	return wordfilter.Parse(path, file)
}

// ballot returns the maps that players may vote for: the coming ones, and last the one that is being played, if the
// rotation has it. The caller holds the lock.
func (r *rotation) ballot() []string {
	names := r.candidates(math.MaxInt)
	if r.content.Load().indexAfter(-1, r.playing.name) >= 0 {
		names = append(names, r.playing.name)
	}
	return names
}

func (p *process) findMute(identity string) (notice string, muted bool) {
	if mute, ok := p.bans.Find(bans.Mute, identity, time.Now()); ok {
		return mute.Notice(), true
	}
	return "", false
}

// queueBan hands one of the server's own bans from the tick loop to watchBans.
func (p *process) queueBan(ban moderation.Ban) {
	select {
	case p.automaticBans <- ban:
	default:
		p.server.log.Error("a ban is lost, as too many wait for the ban list's disk", "identity", ban.Who.Identity, "reason", ban.Reason)
	}
}

// queueVisitor hands a player who has got a seat from the tick loop to enforceEachSecond. If too many wait, that still
// finds whoever stays for a second.
func (p *process) queueVisitor(who evidence.Person) {
	select {
	case p.visitors <- who:
	default:
	}
}

// listBan puts one of the server's own bans in force. It takes nothing from one that the player has already.
func (p *process) listBan(ban moderation.Ban) {
	now := time.Now()
	entry := bans.Entry{
		Kind: bans.Ban, Identity: ban.Who.Identity, Name: bans.ShortenName(ban.Who.Name), Reason: ban.Reason, By: bans.ByServer,
		Since: now.UTC().Truncate(time.Second),
	}
	details := map[string]any{}
	if ban.For > 0 {
		entry.Until = entry.Since.Add(ban.For)
		details["until"] = entry.Until
	}
	added, err := p.bans.AddAutomatic(entry, ban.Local, now)
	if err != nil {
		p.log.Error("a ban could not be listed", "identity", entry.Identity, "reason", entry.Reason, "error", err)
	}
	p.barred.add(entry.Identity, ban.Who.Address)
	if !added {
		return
	}
	p.log.Info("the server banned a player", "name", entry.Name, "identity", entry.Identity, "notice", entry.Notice())
	p.evidence.Report(evidence.Event{Kind: evidence.Sanction, Action: "ban", Target: ban.Who, Text: ban.Reason, Details: details})
}

// Warn shows one of Players a warning of one line, in up to 128 bytes. by says who gave it, for the evidence stream.
func (s *Server) Warn(id sim.ID, text, by string) error {
	if text == "" {
		return errors.New("the warning has no text")
	}
	if err := bans.CheckText("the warning", text); err != nil {
		return err
	}
	return s.whileOpen(func() error { return s.session.Warn(id, text, by) })
}

// Pardon forgets the team kills that count against an identity. It lifts no ban.
func (s *Server) Pardon(identity string) error {
	return s.whileOpen(func() error {
		s.session.Pardon(identity)
		return nil
	})
}

// Votes returns those that are running: at most one to kick for each team, and one for the next map.
func (s *Server) Votes() []match.Vote {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session.Votes()
}

// StartMapVote has the players vote for the next map of the rotation.
func (s *Server) StartMapVote() error { return s.whileOpen(s.session.StartMapVote) }

// CancelVotes ends every running vote with no result.
func (s *Server) CancelVotes() error {
	return s.whileOpen(func() error {
		if s.session.CancelVotes() == 0 {
			return errors.New("no vote is running")
		}
		return nil
	})
}

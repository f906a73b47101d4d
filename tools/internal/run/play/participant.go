package play

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A participant is one game instance's side of the shared match.
type participant struct {
	Config
	folder folder
	games  *flock.Flock
	// host is nil unless this process runs the server.
	host *host
	// last is this game's last request that succeeded, or nil.
	last  *Request
	stage stage
	log   serverLog
}

// answerRequests returns when the game or the server has ended. A request that fails is only
// reported, as the other games may still need this process as their host.
func (p *participant) answerRequests(ctx, game context.Context, requests <-chan Request) error {
	for {
		select {
		case <-game.Done():
			return nil
		case request := <-requests:
			if request.Reload {
				p.stage.want(request.Design)
				continue
			}
			address, err := p.answer(ctx, game, request)
			if err != nil {
				p.Print("failure", err.Error())
				continue
			}
			p.last = &request
			p.Print("address", address)
		case <-time.After(pollInterval):
			if p.last == nil {
				continue
			}
			hasHost := p.folder.hasHost()
			p.log.follow(p.folder, p.Print)
			if !hasHost {
				return p.folder.endReason()
			}
			p.stage.poll()
		}
	}
}

// answer returns the address of a server that is up to date.
func (p *participant) answer(ctx, game context.Context, request Request) (string, error) {
	turn := p.folder.lock("request")
	defer turn.Close()
	if isFree, _ := turn.TryLock(); !isFree { // An error would come again below.
		p.Print("progress", "waiting for another game instance to start the match")
	}
	if _, err := turn.TryLockContext(game, pollInterval); err != nil {
		return "", err
	}
	running, err := p.awaitStatus(game)
	if err != nil {
		return "", err
	}
	if running != nil && p.last == nil {
		p.log.skip(p.folder)
	}
	p.stage.want(request.Design)
	if err := p.stage.write(); err != nil {
		return "", err
	}
	wanted, err := p.wanted(request, running)
	if err != nil {
		return "", err
	}
	if wanted.Scene != request.Scene {
		p.Print("warning", "the running match was baked from a different level; stop every instance of the game to bake this one")
	}
	switch {
	case running == nil:
	case running.Settings != wanted:
		p.Print("progress", "restarting the match with the new "+strings.Join(changes(running.Settings, wanted), " and "))
	case p.last == nil:
		p.Print("progress", "joining the match of another game instance")
		return running.Address, nil
	default:
		return running.Address, nil
	}
	if wanted.Scene == request.Scene {
		if err := request.Prepare(game); err != nil {
			return "", err
		}
	}
	if err := p.folder.write(wantedFile, wanted); err != nil {
		return "", err
	}
	if running == nil {
		if err := p.startHosting(ctx); err != nil {
			return "", err
		}
	}
	return p.awaitAddress(game, wanted)
}

// wanted returns the settings to ask for. A running match changes only in what this game has changed since its
// own last request, and in the server's program. Otherwise two games with different settings would
// restart the match in turn for ever.
func (p *participant) wanted(request Request, running *status) (settings, error) {
	s := settings{Scene: request.Scene, Mode: request.Mode, Bots: request.Bots, Teams: request.Teams, Skill: request.skill()}
	if running != nil {
		last := cmp.Or(p.last, &request)
		if request.Scene == last.Scene {
			s.Scene = running.Settings.Scene
		}
		if request.Mode == last.Mode {
			s.Mode = running.Settings.Mode
		}
		if request.Bots == last.Bots {
			s.Bots = running.Settings.Bots
		}
		if request.skill() == last.skill() {
			s.Skill = running.Settings.Skill
		}
		if request.Teams == last.Teams {
			s.Teams = running.Settings.Teams
		}
	}
	program, err := os.Stat(p.Server)
	if err != nil {
		return s, err
	}
	s.ServerBuilt = program.ModTime().UnixNano()
	return s, nil
}

func changes(from, to settings) (names []string) {
	add := func(name string, changed bool) {
		if changed {
			names = append(names, name)
		}
	}
	add("level", from.Scene != to.Scene)
	add("mode", from.Mode != to.Mode)
	add("number of bots", from.Bots != to.Bots)
	add("bots' skill", from.Skill != to.Skill)
	add("number of teams", from.Teams != to.Teams)
	add("server", from.ServerBuilt != to.ServerBuilt)
	return names
}

// awaitStatus returns the running server's status, or nil if there is no host. It waits for any start in
// progress, even one requested by a game that has since ended.
func (p *participant) awaitStatus(game context.Context) (*status, error) {
	for p.folder.hasHost() {
		var now status
		var wanted settings
		if p.folder.read(statusFile, &now) && now.Address != "" && (!p.folder.read(wantedFile, &wanted) || now.Settings == wanted) {
			return &now, nil
		}
		if !pause(game) {
			return nil, game.Err()
		}
	}
	return nil, nil
}

func (p *participant) awaitAddress(game context.Context, wanted settings) (string, error) {
	running, err := p.awaitStatus(game)
	if err != nil {
		return "", err
	}
	if running == nil || running.Settings != wanted {
		return "", p.folder.endReason()
	}
	return running.Address, nil
}

func (p *participant) startHosting(ctx context.Context) error {
	if p.host != nil {
		<-p.host.done
	}
	p.Print("progress", "starting the server")
	h, err := startHost(ctx, p.Config)
	if err != nil {
		return err
	}
	p.host = h
	return nil
}

// awaitLastGame releases this game's shared lock, and returns when no other game holds it or the server has ended.
func (p *participant) awaitLastGame(ctx context.Context) error {
	if err := p.games.Unlock(); err != nil {
		return err
	}
	for {
		last, err := p.games.TryLock()
		if last || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-p.host.done:
			return nil
		case <-time.After(pollInterval):
		}
	}
}

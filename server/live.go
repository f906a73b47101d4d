package server

import (
	"log/slog"

	"github.com/salient-net/salient/server/internal/ops/settings"
)

// hookSettings has reloads apply the settings that belong to no table.
func (p *process) hookSettings() {
	p.source.onReload(nil, "fill_bots", "bot_skill") // they may differ for each match, so commitReload applies them
	p.source.onReload(p.reloadPassword, "password")
	p.source.onReload(p.reloadSlots, "max_players", "admission")
	p.source.onReload(p.reloadName, "name")
	p.source.onReload(p.reloadBandwidth, "down_kbps", "download_mbps")
	p.source.onReload(p.reloadRecorder, "watch_password", "record_min_free_mb", "record_max_mb", "record_max_age")
	p.source.onReload(p.reloadLogLevel, "verbose")
}

func (p *process) reloadName(r *reloading) error {
	r.apply(func() { p.server.status.Name = r.next.Name })
	return nil
}

func (p *process) reloadBandwidth(r *reloading) error {
	r.apply(func() { p.server.session.SetBandwidth(r.next.DownKbps, r.next.DownloadMbps) })
	return nil
}

func (p *process) reloadRecorder(r *reloading) error {
	recorder := p.server.recorder
	if recorder == nil {
		return nil
	}
	r.apply(func() { recorder.SetLimits(recordLimits(r.next)) })
	if r.next.Watch == "" || !r.changed("password", "watch_password") {
		return nil
	}
	password, err := watchPassword(r.next, p.tickets)
	r.apply(func() { recorder.SetWatchPassword(password) })
	return r.next.Fault("watch", err)
}

// followPassword has spectators, if they share the players' password, give a new one that no reload has set. After an
// error nothing has changed.
func (s *Server) followPassword(password string) error {
	with := *s.source.settings()
	if with.Watch == "" {
		return nil
	}
	with.Password = password
	password, err := watchPassword(&with, s.process.tickets)
	if err == nil {
		s.recorder.SetWatchPassword(password)
	}
	return err
}

func (p *process) reloadLogLevel(r *reloading) error {
	if p.level == nil || !r.changed("verbose") {
		return nil
	}
	r.apply(func() {
		p.level.Set(logLevel(r.next))
		p.server.session.TimeScripts(p.server.now)
	})
	return nil
}

func logLevel(s *settings.Settings) slog.Level {
	if s.Verbose {
		return slog.LevelDebug
	}
	return slog.LevelInfo
}

package server

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/downloads"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/wordfilter"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/stream"
	"github.com/salient-net/salient/server/mode"
)

// The defaults for a Config's zero values.
const (
	DefaultListen = ":7777"
	DefaultMap    = "valley"
	DefaultName   = "Salient server"
)

// A Config describes a server, for Start or for Run. The zero value works, with all the defaults. A field that is
// named like a setting in docs/reference/server.md is that setting, with its limits.
type Config struct {
	// Game is the studio's own mechanics. It defaults to the built-in game.
	Game *game.Game
	// GameFolder has mechanics and modes in GDScript, which extend Game and join Modes. It may also have rules.toml,
	// server.toml and maps/NAME.smap. For Start, those give only what the Config leaves out.
	GameFolder string
	// Library names the mechanics and modes of Salient's script library to play with. They need no GameFolder.
	Library []string
	// Reload calls Server.Reload whenever a script, or a file of rules or settings, is saved.
	Reload bool
	// Modes join the built-in ones, or replace those of the same name.
	Modes []mode.Kind
	// Mode is the one that is played. It defaults to the only one in GameFolder, or else to the first of Modes or
	// of mode.Builtin(). To choose one of those, its Name is enough.
	Mode mode.Kind
	// ModeSettings defaults to mode.DefaultSettings().
	ModeSettings *mode.Settings
	// Rules defaults to rules.Default().
	Rules *rules.Rules
	// Mail, if set, runs on the tick loop after every tick, with the chat and the messages that players sent.
	// It sends through post, and must not keep its arguments nor call the server. It may keep a Data.
	Mail func(post Post, received []Message)
	// Admit, if set, may refuse a player who is not banned, with an error that they are shown. It runs on the tick
	// loop. It is asked again when a player's IP address changes.
	Admit func(addr netip.Addr, name string) error
	// AdmitPlayer is as Admit, and also sees the player's lasting identity. Both are asked again when a player who has
	// waited in the queue gets a seat.
	AdmitPlayer func(who Candidate) error
	// Blobs are files that clients may fetch by name while they play, such as the next map. There
	// may be 64, of 64 MiB each and 256 MiB together, with printable names of 1 to 64 bytes.
	Blobs map[string][]byte
	// Manifest, if set, refuses a client whose resources differ from it.
	Manifest manifest.Manifest
	// Log defaults to none for Start, and to standard error for Run. Beyond 2,048 lines of one message it gets four a
	// second.
	Log *slog.Logger

	// Name is shown to whoever asks for the server's status.
	Name string
	// Listen is a HOST:PORT for UDP. With no host it takes IPv4 and IPv6, and port 0 takes any free one.
	Listen string
	// HideFromLAN keeps scans of the local network from finding the server.
	HideFromLAN bool
	// Password, if set, is asked of every player: up to 64 bytes.
	Password string
	// MaxPlayers defaults to sim.DefaultPlayers, and may be up to sim.MaxPlayers.
	MaxPlayers int
	// Admission has the reserved slots and the length of the queue. By default there is neither.
	Admission Admission
	// Voice says where voice chat is relayed. By default the server does that itself.
	Voice VoiceSettings
	// FillBots is how many slots the server keeps filled with bots of its own, while anyone is in.
	FillBots int
	// BotSkill is how well they fight: "easy", "hard", or by default "normal".
	BotSkill string
	// Map is the name of a map in GameFolder or of a built-in one, or the path of a .smap file.
	Map string
	// Rotation is the maps to play, in a cycle. Map is played first, if set. With none, Map repeats. One that
	// cannot be played is logged and skipped, and tried again in the next cycle.
	Rotation []string
	// RotationMatches takes the place of Rotation, and can give each map its own mode, rules and settings.
	RotationMatches []RotationMatch
	// MapTeams has the number of teams for some of the maps, each by its name with no folder or extension.
	MapTeams map[string]int
	// DownKbps is the most that one client is sent: from 40 to 180, which is the default.
	DownKbps int
	// DownloadMbps is what all downloads of the map and of blobs may take together: from 1 to 256, and 32 by default.
	DownloadMbps int
	// Workers share each tick. The default leaves one core to the net gate.
	Workers int

	// Record is the file of the first match's replay. Later ones go to numbered files beside it.
	Record string
	// RecordMinFreeMB is the free space at which recording stops. It defaults to a tenth of the disk, up to 512.
	RecordMinFreeMB int
	// RecordMaxMB and RecordMaxAge, if set, limit the replays' total size and age. The oldest files are deleted to keep
	// within them.
	RecordMaxMB  int
	RecordMaxAge time.Duration
	// Watch is a HOST:PORT for spectators, over TCP. They need WatchPassword and see the match
	// WatchDelay late, and at least one of those must be set. With only the delay, they need Password, if that is set.
	Watch, WatchPassword string
	WatchDelay           time.Duration

	// Moderation defaults to DefaultModerationSettings().
	Moderation *ModerationSettings
	// Evidence defaults to DefaultEvidenceSettings(). Webhooks get its events.
	Evidence *EvidenceSettings
	Webhooks []Webhook

	// State is a folder for the server's key, its admin token, its bans and its unsent results. With none, Start keeps
	// nothing, so the key is new each time, and Run uses the user's state folder.
	State string
	// Instance, if set, keeps all of that in a folder of its own inside State, apart from servers of other instances.
	Instance string
	// Admin is a HOST:PORT for the admin API, over TCP. With none, Start has no admin API, and Run serves it on
	// loopback. AdminToken defaults to one that is kept in State.
	Admin, AdminToken string
	// RCON is a HOST:PORT for Source RCON, over TCP. With no HOST it is on loopback. It takes RCONPassword, or a token.
	RCON, RCONPassword string
	// Metrics is a HOST:PORT for /metrics, /healthz and /livez. Pprof adds /debug/pprof/, for loopback alone.
	Metrics string
	Pprof   bool

	// Lobby is the URL of a lobby to join, which then sends the players and gets the results. It needs LobbyCredential
	// or LobbyCredentialFile. LobbyCA is a file of PEM certificates to trust in place of the system's.
	Lobby, LobbyCredential, LobbyCredentialFile, LobbyCA string
	// Region and GameVersion are what the lobby lists the server under, and PublicAddress is where it sends players.
	Region, GameVersion, PublicAddress string
	// DirectJoin also lets in players who have no ticket from the lobby.
	DirectJoin bool
	// FlushWait is how long a server that stops keeps trying to send its results: 10 seconds by default.
	FlushWait time.Duration
	// AgonesSidecar is the URL of the Agones sidecar to report to. Run finds it in a pod's environment.
	AgonesSidecar string
	// AgonesFlushWait is added to FlushWait under Agones: 10 minutes by default. AgonesIdle is how long an allocated
	// server may be empty before it drains: 2 minutes by default.
	AgonesFlushWait, AgonesIdle time.Duration
}

// settings returns the Config's settings, with the default for each that it leaves out.
func (c *Config) settings() settings.Settings {
	s := settings.Settings{
		Name: cmp.Or(c.Name, DefaultName), Listen: cmp.Or(c.Listen, DefaultListen), HideFromLAN: c.HideFromLAN, Password: c.Password,
		MaxPlayers: cmp.Or(c.MaxPlayers, sim.DefaultPlayers), FillBots: c.FillBots, GameFolder: c.GameFolder, Reload: c.Reload,
		Library: slices.Clone(c.Library), BotSkill: cmp.Or(c.BotSkill, bot.Normal.String()),
		Map: cmp.Or(c.Map, DefaultMap), Rotation: slices.Clone(c.Rotation), MapTeams: maps.Clone(c.MapTeams), Workers: c.Workers,
		DownKbps: cmp.Or(c.DownKbps, budget.MaxKbps), DownloadMbps: cmp.Or(c.DownloadMbps, downloads.DefaultMbps),
		Record: c.Record, RecordMinFreeMB: c.RecordMinFreeMB, RecordMaxMB: c.RecordMaxMB, RecordMaxAge: c.RecordMaxAge,
		Watch: c.Watch, WatchPassword: c.WatchPassword, WatchDelay: c.WatchDelay,
		Instance: c.Instance, RCON: c.RCON, RCONPassword: c.RCONPassword,
		State: c.State, Admin: c.Admin, AdminToken: c.AdminToken, Metrics: c.Metrics, Pprof: c.Pprof,
		Lobby: c.Lobby, LobbyCredential: c.LobbyCredential, LobbyCredentialFile: c.LobbyCredentialFile, LobbyCA: c.LobbyCA,
		Region: c.Region, GameVersion: c.GameVersion, PublicAddress: c.PublicAddress, DirectJoin: c.DirectJoin,
		FlushWait:       cmp.Or(c.FlushWait, 10*time.Second),
		AgonesFlushWait: cmp.Or(c.AgonesFlushWait, 10*time.Minute), AgonesIdle: cmp.Or(c.AgonesIdle, 2*time.Minute),
		Admission: c.Admission, Voice: c.Voice,
		Evidence: *cmp.Or(c.Evidence, new(settings.DefaultEvidence())), Webhooks: slices.Clone(c.Webhooks),
		Moderation: *cmp.Or(c.Moderation, new(moderation.DefaultSettings())),
		LogFormat:  "text", Match: mode.DefaultSettings(),
	}
	if c.RotationMatches != nil {
		s.GiveRotation(c.RotationMatches)
	}
	if c.Map == "" && len(s.Rotation) > 0 {
		s.Map = s.Rotation[0]
	}
	if c.ModeSettings != nil {
		s.Match = *c.ModeSettings
	}
	return s
}

// modes returns every mode that may be played, with the default one first.
func (c *Config) modes() (kinds []mode.Kind, err error) {
	var names []string
	own := c.Modes
	if c.Mode.New != nil {
		own = slices.DeleteFunc(slices.Clone(own), func(kind mode.Kind) bool { return kind.Name == c.Mode.Name })
		own = append(own, c.Mode)
	}
	for i, kind := range slices.Concat(own, mode.Builtin()) {
		taken := slices.Contains(names, kind.Name)
		if kind.Name == "" || kind.New == nil || taken && i < len(own) {
			return nil, fmt.Errorf("the server's mode %d needs a New, and a Name of its own", i+1)
		}
		if !taken {
			kinds, names = append(kinds, kind), append(names, kind.Name)
		} else if replacement := &kinds[slices.Index(names, kind.Name)]; replacement.Settings == nil {
			replacement.Settings = kind.Settings // so that a host's settings for the built-in mode still open
		}
	}
	chosen := slices.Index(names, cmp.Or(c.Mode.Name, names[0]))
	if chosen < 0 {
		return nil, fmt.Errorf("the server's Mode has no New, and its Name %.64q is none of %q", c.Mode.Name, names)
	}
	return slices.Concat(kinds[chosen:chosen+1], kinds[:chosen], kinds[chosen+1:]), nil
}

// A setup is all that a server is opened from: a Config's code, and settings that have been checked, with the files
// that they name. Start and Run differ only in how they come by the settings.
type setup struct {
	settings.Settings
	files settings.Files
	// source is what a reload reads. content is what it gave at the start.
	source  *source
	content *content
	mail    func(post Post, received []Message)
	admit   func(addr netip.Addr, name string) error
	log     *slog.Logger
	// moderationHost and words are what moderation starts with. isAdmin and chatCommand, which may be nil, are its
	// IsAdmin and its Command.
	moderationHost moderation.Host
	words          *wordfilter.Filter
	isAdmin        func(identity string) bool
	chatCommand    func(from Presence, line string) (taken bool)
	// banned and reserved are as in admission.Config.
	banned   func(who Candidate) error
	reserved func(lastingID string) bool
	// stream keeps what is reported to evidence. The process sets both before the match opens.
	stream   *stream.Stream
	evidence evidence.Sink
	// sidecar is empty outside Agones.
	sidecar string
	// useDefaultState makes an empty State mean the user's state folder.
	useDefaultState bool
	// dryRun is for a server that is opened and freed, and leaves no file.
	dryRun bool

	// A server that has a lobby sets these as it opens.
	tickets  admission.TicketPolicy
	finished func(referee.Result) (saved <-chan struct{})
}

// setUp reads the files that the request names. Each takes the place of the Config's value of the same name.
func (s *source) setUp(r *settings.Request, compiled code) (*setup, error) {
	c := &s.config
	content, err := s.readContent(&r.Settings, compiled)
	if err != nil {
		return nil, err
	}
	files, err := r.ReadFiles(settings.Files{Blobs: c.Blobs, Manifest: c.Manifest})
	if err != nil {
		return nil, err
	}
	s.use(r)
	return &setup{
		Settings: r.Settings, files: files, source: s, content: content, mail: c.Mail, admit: c.Admit,
		log: cmp.Or(c.Log, slog.New(slog.DiscardHandler)), sidecar: c.AgonesSidecar,
	}, nil
}

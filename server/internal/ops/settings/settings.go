// Package settings owns what a host can set, and where each value came from: a default, the game's folder, the TOML
// file, the environment or a flag, each overriding the one before. It starts nothing.
package settings

import (
	"time"

	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/moderation"
	"github.com/salient-net/salient/server/internal/ops/webhook"
	"github.com/salient-net/salient/server/mode"
)

// Off turns off a listener that is on by default.
const Off = "off"

// Settings are the one list from which keys, variables, flags and help are made.
//
// Beside the tags of a textfile.Field, "value" names the value in the help, and "bytes" limits a text.
// The tag "is" holds any of: secret, never shown; needed, never empty; address, a HOST:PORT; off, which may be Off in
// place of one; path, relative to the file that sets it; map, a path or a map's name; named, a NAME=PATH.
// The tag "applies" says when a reload's change takes effect, as an Applies. A table's is the default of its keys.
//
// A struct is a table, and a slice of structs is an array of tables. Either struct may have a method Check() error,
// whose textfile.Errorf names one of its own keys. That of an array may have a method SetDefaults().
type Settings struct {
	Name        string         `toml:"name" value:"TEXT" bytes:"64" is:"needed" applies:"now" help:"The name that 'salient status' shows."`
	Listen      string         `toml:"listen" value:"HOST:PORT" is:"needed,address" applies:"restart" help:"The address and UDP port to listen on. With no host, it takes IPv4 and IPv6."`
	HideFromLAN bool           `toml:"hide_from_lan" applies:"restart" help:"Do not answer scans of the local network."`
	Password    string         `toml:"password" value:"TEXT" bytes:"64" is:"secret" applies:"now" help:"What a player must give to join."`
	MaxPlayers  int            `toml:"max_players" value:"N" range:"1,512" applies:"now" help:"How many may play."`
	FillBots    int            `toml:"fill_bots" value:"N" range:"0,512" applies:"now" help:"Keep this many slots filled with bots, which make way for players."`
	BotSkill    string         `toml:"bot_skill" value:"NAME" is:"needed" applies:"now" help:"How well those bots fight: easy, normal or hard."`
	GameFolder  string         `toml:"game" value:"FOLDER" is:"needed,path" applies:"restart" help:"A folder of mechanics and modes in GDScript. It may also have rules.toml, server.toml and maps/NAME.smap."`
	Library     []string       `toml:"library" value:"NAME,NAME" applies:"next_match" help:"Mechanics and modes of Salient's script library to play with."`
	Reload      bool           `toml:"reload" applies:"restart" help:"Reload whenever the game's scripts, the rules or the settings are saved."`
	Map         string         `toml:"map" value:"NAME_OR_FILE" is:"needed,path,map" applies:"next_match" help:"The first map: one of the game's, a built-in one or a baked .smap file."`
	Rotation    []string       `toml:"rotation" value:"MAP,MAP" is:"needed,path,map" applies:"next_match" help:"The maps to play in turn. In a file, an entry may be a table with its own map, mode, rules and settings."`
	MapTeams    map[string]int `toml:"map_teams" range:"2,16" applies:"next_match" help:"How many teams play on some of the maps, in place of match.teams."`
	Mode        string         `toml:"mode" value:"NAME" is:"needed" applies:"next_match" help:"The game mode."`
	Rules       string         `toml:"rules" value:"FILE" is:"path" applies:"next_match" help:"A TOML file of rules that differ from the defaults."`
	Offer       []string       `toml:"offer" value:"NAME=FILE" is:"needed,path,named" applies:"restart" help:"Offer a file for clients to fetch while they play. May be repeated."`
	Manifest    string         `toml:"manifest" value:"FILE" is:"needed,path" applies:"restart" help:"Refuse clients whose resources differ from this file, which 'salient manifest' writes."`

	DownKbps     int `toml:"down_kbps" value:"N" range:"40,180" applies:"now" help:"The most that is sent to one client."`
	DownloadMbps int `toml:"download_mbps" value:"N" range:"1,256" applies:"now" help:"What all downloads of maps and blobs may take together."`
	Workers      int `toml:"workers" value:"N" range:"0,64" applies:"restart" help:"Threads that share each tick; 0 takes all cores but one, up to 4."`

	Record          string        `toml:"record" value:"FILE" is:"path" applies:"restart" help:"Write a replay of each match: the first to this file, the rest to numbered ones beside it."`
	RecordMinFreeMB int           `toml:"record_min_free_mb" value:"N" range:"0,100000000" applies:"now" help:"Stop recording when the disk has only this much free; 0 is a tenth of the disk, up to 512."`
	RecordMaxMB     int           `toml:"record_max_mb" value:"N" range:"0,100000000" applies:"now" help:"Delete the oldest replays to keep them all within this size; 0 deletes none."`
	RecordMaxAge    time.Duration `toml:"record_max_age" value:"TIME" applies:"now" help:"Delete replays that are older than this; 0s deletes none."`
	Watch           string        `toml:"watch" value:"HOST:PORT" is:"address" applies:"restart" help:"TCP address for live spectators."`
	WatchPassword   string        `toml:"watch_password" value:"TEXT" bytes:"64" is:"secret" applies:"now" help:"What a spectator must give (default: with watch_delay, the players' password)."`
	WatchDelay      time.Duration `toml:"watch_delay" value:"TIME" applies:"restart" help:"How far behind the match spectators are."`

	Lobby               string        `toml:"lobby" value:"URL" is:"needed" applies:"restart" help:"The lobby to join, which then sends the players and gets the results."`
	LobbyCredential     string        `toml:"lobby_credential" value:"TEXT" is:"needed,secret" applies:"restart" help:"What the lobby knows its servers by."`
	LobbyCredentialFile string        `toml:"lobby_credential_file" value:"FILE" is:"needed,path" applies:"restart" help:"A file that holds that credential."`
	LobbyCA             string        `toml:"lobby_ca" value:"FILE" is:"needed,path" applies:"restart" help:"PEM certificates to trust for the lobby, in place of the system's."`
	Region              string        `toml:"region" value:"TEXT" bytes:"32" applies:"restart" help:"The region that the lobby lists this server in."`
	GameVersion         string        `toml:"game_version" value:"TEXT" bytes:"32" applies:"restart" help:"Your game's version. The lobby sends only players who have the same."`
	PublicAddress       string        `toml:"public_address" value:"HOST[:PORT]" bytes:"255" is:"needed" applies:"now" help:"Where the lobby tells players to connect; or an IPv4 and an IPv6 address, with a comma between (default: as Agones says, or else as the lobby sees this server)."`
	DirectJoin          bool          `toml:"direct_join" applies:"restart" help:"With a lobby, also let in players who have no ticket."`
	FlushWait           time.Duration `toml:"flush_wait" value:"TIME" applies:"now" help:"How long a server that stops keeps trying to send its results."`
	AgonesFlushWait     time.Duration `toml:"agones_flush_wait" value:"TIME" applies:"now" help:"How much longer it tries under Agones, where the disk goes with the pod."`
	AgonesIdle          time.Duration `toml:"agones_idle" value:"TIME" applies:"restart" help:"How long a server that Agones has allocated may be empty before it gives itself back; 0s is for ever."`

	State        string `toml:"state" value:"FOLDER" is:"needed,path" applies:"restart" help:"Where the key, the admin token, the bans and unsent results are kept (default: the user's state folder)."`
	Instance     string `toml:"instance" value:"NAME" applies:"restart" help:"Keep this server apart from the others of its state folder, with its own key, tokens, admins and bans."`
	Admin        string `toml:"admin" value:"HOST:PORT" is:"needed,address,off" applies:"restart" help:"TCP address of the admin API, or 'off' (default: 127.0.0.1 and the game's port number)."`
	AdminToken   string `toml:"admin_token" value:"TEXT" is:"needed,secret" applies:"now" help:"The admin API's token (default: admin.token in the state folder)."`
	RCON         string `toml:"rcon" value:"HOST:PORT" is:"address,off" applies:"restart" help:"TCP address for Source RCON, which has no encryption. With no HOST it is on loopback."`
	RCONPassword string `toml:"rcon_password" value:"TEXT" bytes:"256" is:"secret" applies:"now" help:"The RCON password of an owner. Admins' tokens work there too."`
	Metrics      string `toml:"metrics" value:"HOST:PORT" is:"address" applies:"restart" help:"TCP address for /metrics, /healthz and /livez."`
	Pprof        bool   `toml:"pprof" applies:"restart" help:"Also serve /debug/pprof/ there, to loopback alone."`
	LogFormat    string `toml:"log_format" value:"text|json" applies:"restart" help:"The form of the log."`
	Verbose      bool   `toml:"verbose" applies:"now" help:"Also log refused and abandoned joins, and the time that scripts take."`

	Admission admission.Settings `toml:"admission" applies:"now"`
	Voice     Voice              `toml:"voice" applies:"restart"`

	Moderation moderation.Settings `toml:"moderation" applies:"now"`

	Evidence Evidence         `toml:"evidence" applies:"now"`
	Webhooks []webhook.Config `toml:"webhooks" count:"0,16" applies:"now" help:"Where to post the evidence, in Discord's format: each with a url, and optionally events and addresses."`

	Match mode.Settings `toml:"match" applies:"next_match"`

	// modes has one for each mode that may be played.
	modes []modeTable
	// origins has the keys that something set.
	origins map[string]origin
	// folderMaps names the maps of the game's folder, and fixed has the keys that the folder may not set.
	folderMaps, fixed []string
	// configFile is the path that --config or its variable gave.
	configFile string
	// overridden has the values of files that a variable or a flag has replaced, by key.
	overridden map[string]string
	// ownSettings has what each entry of Rotation sets beside its map. It is empty, or as long as Rotation.
	ownSettings []ownSettings
	entries     []Entry
}

// What the C files share: the limits, and the state kept beside ENet's own.
#ifndef SALIENT_INTERNAL_H
#define SALIENT_INTERNAL_H

#include <stdbool.h>
#include <string.h>

#include "bridge.h"

#if !__has_include(<salient_enet.h>)
#error "libenet has not been built: run ./build.sh build (or tools/scripts/install-enet)"
// A missing file stops the compiler, so the line above is not buried under other errors.
#include "libenet is missing"
#endif
#ifndef _WIN32
#include <arpa/inet.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>
// Only ENet's declarations may be hidden, so the system headers that it uses come first.
#pragma GCC visibility push(hidden)
#endif
#include <salient_enet.h>

#if ENET_VERSION != ENET_VERSION_CREATE(1, 3, 18)
#error "this binding depends on the structs and the behaviour of ENet 1.3.18"
#endif

enum {
	// A connection that acknowledges nothing for this long has timed out.
	SILENCE_MS = 10000,
	// The time limit for a dial, and for a half-open connection on a server.
	CONNECT_MS = 5000,
	// How long Disconnect waits for the peer to acknowledge. It exceeds the longest outage that a connection
	// survives plus one resend, so the peer either gets the last messages or times out.
	LINGER_MS = SILENCE_MS + 2000,
	// A disconnect that needs no acknowledgement is sent this many times, in case some are lost.
	DISCONNECT_COPIES = 8,
	// An idle connection pings this often. Shorter costs bandwidth; longer leaves fewer tries within SILENCE_MS.
	PING_MS = 1000,
	// A ping that is due within this time is sent early, in a message's datagram, to save one of its own.
	EARLY_PING_MS = 100,
	// The wait between resends grows to twice the first wait, within these bounds. The upper bound matters
	// after the process was paused, which ENet measures as a round trip of seconds.
	MIN_BACKOFF_MS = 500,
	MAX_BACKOFF_MS = 1000,
	// How often the limits above are checked.
	SWEEP_MS = 50,

	// An unvalidated address is sent at most this many bytes for each byte that came from it. Less would
	// leave no room to resend a lost answer. Both counts include the IP and UDP headers.
	AMPLIFICATION_FACTOR = 2,

	// The most reliable data that may wait for one peer's acknowledgement.
	MAX_UNACKED_BYTES = 1 << 20,
	// Each message counts as this much more than its payload, so that tiny messages are limited too.
	MESSAGE_COST_BYTES = 128,
	// ENet has one window for all channels. Bulk may fill half, so Reliable never waits for it.
	WINDOW_BYTES = 128 << 10,
	BULK_WINDOW_BYTES = 64 << 10,
	// Limits on one peer's reliable data that arrived out of order: its size, and how far ahead it may be.
	MAX_WAITING_BYTES = 256 << 10,
	MAX_AHEAD_COMMANDS = 1024,
	// An unreliable message may be overtaken by fewer than this many. A power of two.
	UNRELIABLE_WINDOW = 1024,

	// How much of a datagram ENet may fill once connected. The rest is for the trailer.
	ENET_BYTES = MAX_DATAGRAM_BYTES - TRAILER_BYTES,
};

typedef struct message message;

// One connection's state. Zeroed when the next one begins.
typedef struct {
	uint64_t peer;     // its id, or zero if no Disconnected event is due to Go
	bool connected;    // Go has had the Connected event
	bool leaving;      // Go has called Disconnect
	uint32_t since_ms; // when it began, connected, or started to leave
	uint32_t bulk_ms;  // when a client last got Bulk data, or when the connection began
	bool validated;     // Go has validated its address
	uint64_t credit_bytes; // what it may still be sent before validation
	bridge_path path;      // by which it first came; Go follows it to later ones
	bool keyed;            // Go can check its trailers
	bool authenticated;    // a trailer has come, so all but unreliable messages now need one
	// The cause (or zero) and the header of the disconnect that ended it. They are kept while the slot is
	// free, to resend the disconnect to a peer that missed it.
	uint8_t disconnect_cause;
	uint16_t disconnect_header;
	size_t unacked_bytes, bulk_in_flight_bytes;
	message *backlog_first, *backlog_last; // Bulk messages not yet given to ENet
	uint16_t newest_sent[CHANNEL_COUNT];   // the highest reliable sequence number that has gone out
	size_t resent_bytes;                   // since the peer's last message
	uint16_t newest_group, renumbered_group;
	uint16_t seen_groups[UNRELIABLE_WINDOW];
} connection;

typedef struct {
	uint64_t generation;
	connection connection;
} slot;

// A position in a batch that Go owns. It is valid during one call.
typedef struct {
	const uint8_t *next;
	size_t remaining;
} batch_reader;

struct bridge {
	bridge_output output;
	ENetHost *host;
	slot *slots; // parallel to host->peers
	bool listening;
	bool validation_required; // the anti-amplification limit is on
	uint32_t now_ms, swept_ms;
	size_t peer_count;
	// No slot from used_count on is in use.
	size_t used_count;
	batch_reader inbox;
	uint32_t waited_us; // of the last datagram
	ENetPeer *touched; // the peer that the last datagram was for
};

static inline connection *connection_of(bridge *b, const ENetPeer *peer) {
	return &b->slots[peer->incomingPeerID].connection;
}

// address_of returns the address by which ENet knows the connection in a slot. The filter checks the real one.
static inline ENetAddress address_of(size_t slot_index) { return (ENetAddress){.host = (enet_uint32)slot_index + 1, .port = 1}; }

static inline bool is_at(const connection *c, const bridge_path *path) {
	return memcmp(c->path.remote, path->remote, sizeof path->remote) == 0;
}

// batch.c
uint8_t *batch_append(bridge_batch *batch, bridge_record record);
const uint8_t *batch_next(batch_reader *reader, bridge_record *record);

// platform.c
void platform_enter(bridge *b);
void platform_send(bridge *b, const ENetPeer *peer, const ENetBuffer *parts, size_t count, bool only_messages);

// bridge.c
size_t bridge_next_datagram(bridge *b, ENetAddress *from, uint8_t *out);

// filter.c
size_t filter_datagram(bridge *b, const bridge_path *from, bool authentic, const uint8_t *data, size_t length, uint8_t *out,
	ENetAddress *known_as);

// peers.c
void peer_begin(bridge *b, ENetPeer *peer, const bridge_path *path);
void peer_assign_id(bridge *b, ENetPeer *peer);
ENetPeer *peer_find(bridge *b, uint64_t id);
ENetPeer *peer_make_room(bridge *b, const bridge_path *from, uint32_t connect_id, size_t datagram_bytes);
void peer_credit(connection *c, size_t datagram_bytes);
bool peer_spend(bridge *b, const ENetPeer *peer, size_t datagram_bytes);
void peer_handle_event(bridge *b, const ENetEvent *event);
void peer_deliver(bridge *b, const ENetPeer *peer, uint8_t kind, uint8_t channel, const uint8_t *data, size_t length);
void peer_tune(ENetPeer *peer);
void peer_leave(bridge *b, ENetPeer *peer);
void peer_drop(bridge *b, ENetPeer *peer, uint8_t cause);
void peer_send_disconnect(bridge *b, const ENetPeer *peer);
void peer_check_timers(bridge *b, ENetPeer *peer, uint32_t unpolled_ms);

// send.c
void send_message(bridge *b, ENetPeer *peer, uint8_t channel, const uint8_t *data, size_t length);
void send_count_resend(connection *c, const ENetProtocol *command);
void send_backlog(connection *c, ENetPeer *peer);
void send_discard_backlog(connection *c);

#ifndef _WIN32
#pragma GCC visibility pop
#endif

#endif

// What Go sees of the C side. Everything crosses as a batch: records laid end to end, each a
// bridge_record followed by its payload, in this machine's byte order and with no alignment.
#ifndef SALIENT_BRIDGE_H
#define SALIENT_BRIDGE_H

#include <stddef.h>
#include <stdint.h>

// Keeps our symbols from clashing with those of the ENet inside Godot. A Windows DLL hides them by default.
#ifdef _WIN32
#define BRIDGE_HIDDEN
#else
#define BRIDGE_HIDDEN __attribute__((visibility("hidden")))
#endif

typedef struct __attribute__((packed)) {
	uint64_t peer;      // of a command or an event
	uint32_t waited_us; // since a datagram arrived, or the one that completed a message
	uint16_t slot;      // the connection of an outgoing datagram
	uint16_t round_trip_ms;
	uint16_t resent_bytes; // to the peer, since its last message
	uint16_t length; // of the payload
	uint8_t kind;
	uint8_t detail; // a channel or a cause
} bridge_record;

// Where a datagram comes from or goes to. ENet's own address has no room for IPv6, so it never sees a real one.
// A path starts the payload of every incoming datagram and of an outgoing DATAGRAM_PLAIN, and is the payload of
// an EVENT_CONNECTED.
typedef struct {
	uint8_t remote[20];    // the peer's address, which C only compares
	uint8_t local[16];     // the address of this machine that the peer talks to, which C only keeps
	uint16_t network;      // of a request to connect: a hash of the address's transport.Network
	uint16_t header_bytes; // what IP and UDP add to each datagram
} bridge_path;

// These have the values of their namesakes in package transport; host.go checks that.
enum { CHANNEL_UNRELIABLE, CHANNEL_RELIABLE, CHANNEL_BULK, CHANNEL_COUNT };
enum { EVENT_CONNECTED = 1, EVENT_RECEIVED, EVENT_DISCONNECTED };
enum { CAUSE_CLOSED = 1, CAUSE_NO_ANSWER, CAUSE_TIMED_OUT, CAUSE_OVERFLOWED, CAUSE_BAD_HANDSHAKE, CAUSE_WRONG_KEY, CAUSE_TAMPERED,
	CAUSE_STOPPED, CAUSE_FLOODED };
enum { TRAILER_BYTES = 18, MAX_DATAGRAM_BYTES = 1200, MAX_UNRELIABLE_BYTES = 1150 + 18, MAX_RELIABLE_BYTES = 16384 + 18 };

// The byte that stands for ENet's command in a short datagram; see short.go.
enum { SHORT_COMMAND = 15 };

// An EVENT_RECEIVED of a message that may be a duplicate.
enum { EVENT_DUPLICATE = 255 };

enum { COMMAND_SEND = 1, COMMAND_DISCONNECT, COMMAND_ABORT, COMMAND_REQUIRE_VALIDATION, COMMAND_VALIDATED, COMMAND_KEYED };

// The kinds of a datagram. Go adds and checks the trailers; C never sees one.
enum {
	DATAGRAM_PLAIN, // on its way in, it had no trailer; on its way out, its connection has no keys
	DATAGRAM_AUTHENTIC, // it had a good trailer, or is to get one
	DATAGRAM_MESSAGES,  // on its way out: only unreliable messages, which have tags of their own
};

// A peer id has the slot's index + 1 in its low bits, and the slot's generation above them.
enum { SLOT_BITS = 12 };

// What bridge_run does after applying the commands.
enum {
	STEP_QUEUE, // nothing more
	STEP_POLL,  // take in the datagrams, and end connections that have timed out
	STEP_FLUSH, // send what is queued, and resend what is due
	STEP_CLOSE, // send what is queued, then a disconnect to every peer
};

typedef struct {
	uint8_t *data;
	size_t length, capacity;
} bridge_batch;

// The C side appends; Go reads, and sets a batch's length back to zero.
typedef struct {
	bridge_batch datagrams, events;
	uint64_t rejected;
} bridge_output;

typedef struct bridge bridge;

// bridge_new listens if server is NULL, and dials it otherwise. It returns NULL if out of memory.
BRIDGE_HIDDEN bridge *bridge_new(size_t peers, const bridge_path *server, uint32_t seed);
BRIDGE_HIDDEN bridge_output *bridge_output_of(bridge *b);
// bridge_run keeps neither batch. now_ms starts at 1, since ENet takes 0 to mean "never".
BRIDGE_HIDDEN void bridge_run(bridge *b, int step, uint32_t now_ms, const uint8_t *commands, size_t commands_length,
	const uint8_t *datagrams, size_t datagrams_length);
BRIDGE_HIDDEN void bridge_free(bridge *b);

#endif

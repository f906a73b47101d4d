//go:build cgo

// The filter for incoming datagrams, in front of ENet. It rejects those that none of our peers would send,
// and strips from the others any command that would take too much memory to keep.
#include "internal.h"

// Where ENet's header ends when it carries no time.
enum { SHORT_HEADER_BYTES = offsetof(ENetProtocolHeader, sentTime) };

typedef struct {
	ENetProtocol fields; // as on the wire, in network byte order
	int type;
	size_t length;        // of the fields and the payload
	size_t message_bytes; // what ENet would allocate for it
} command;

// A smaller MTU would turn the largest unreliable messages into reliable fragments.
static bool terms_acceptable(enet_uint32 mtu, enet_uint32 channels) {
	return ENET_NET_TO_HOST_32(mtu) >= MAX_DATAGRAM_BYTES && ENET_NET_TO_HOST_32(channels) >= CHANNEL_COUNT &&
		ENET_NET_TO_HOST_32(channels) <= ENET_PROTOCOL_MAXIMUM_CHANNEL_COUNT;
}

// parse reads the command at data, and returns whether it is whole and allowed.
static bool parse(const uint8_t *data, size_t available, command *c) {
	c->type = data[0] & ENET_PROTOCOL_COMMAND_MASK;
	if (c->type == ENET_PROTOCOL_COMMAND_NONE || c->type >= ENET_PROTOCOL_COMMAND_COUNT) return false;
	c->length = enet_protocol_command_size(data[0]);
	if (c->length > available) return false;
	memcpy(&c->fields, data, c->length);
	c->message_bytes = 0;

	const ENetProtocol *f = &c->fields;
	bool reliable_channel = f->header.channelID == CHANNEL_RELIABLE || f->header.channelID == CHANNEL_BULK;
	switch (c->type) {
	case ENET_PROTOCOL_COMMAND_CONNECT:
		return terms_acceptable(f->connect.mtu, f->connect.channelCount);
	case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
		return terms_acceptable(f->verifyConnect.mtu, f->verifyConnect.channelCount);
	case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
		c->message_bytes = ENET_NET_TO_HOST_16(f->sendUnsequenced.dataLength);
		c->length += c->message_bytes;
		return c->length <= available && f->header.channelID == CHANNEL_UNRELIABLE && c->message_bytes <= MAX_UNRELIABLE_BYTES;
	case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
		c->message_bytes = ENET_NET_TO_HOST_16(f->sendReliable.dataLength);
		c->length += c->message_bytes;
		return c->length <= available && reliable_channel;
	case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT: {
		c->message_bytes = ENET_NET_TO_HOST_32(f->sendFragment.totalLength);
		c->length += ENET_NET_TO_HOST_16(f->sendFragment.dataLength);
		// Every fragment but the last fills a datagram. ENet does not check that they cover the
		// message, and would deliver the heap's old contents in the holes.
		const uint64_t full = ENET_BYTES - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment);
		uint64_t offset = ENET_NET_TO_HOST_32(f->sendFragment.fragmentOffset), rest = c->message_bytes - offset;
		return c->length <= available && reliable_channel && c->message_bytes <= MAX_RELIABLE_BYTES &&
			offset < c->message_bytes && offset == full * ENET_NET_TO_HOST_32(f->sendFragment.fragmentNumber) &&
			ENET_NET_TO_HOST_32(f->sendFragment.fragmentCount) == (c->message_bytes + full - 1) / full &&
			ENET_NET_TO_HOST_16(f->sendFragment.dataLength) == (rest < full ? rest : full);
	}
	case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
	case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
		return false;
	default:
		return true;
	}
}

// admit_unreliable returns false for an unreliable message that is a duplicate or too old.
static bool admit_unreliable(connection *c, const ENetProtocolSendUnsequenced *fields) {
	uint16_t group = ENET_NET_TO_HOST_16(fields->unsequencedGroup);
	int16_t ahead = (int16_t)(group - c->newest_group);
	uint16_t *seen = &c->seen_groups[group % UNRELIABLE_WINDOW];
	if (ahead <= -UNRELIABLE_WINDOW || (ahead <= 0 && *seen == group)) return false;
	if (ahead > 0) c->newest_group = group;
	*seen = group;
	return true;
}

// renumber gives ENet consecutive sequence numbers. ENet's own duplicate window jumps by 1,024 at a time, and
// would drop every message that a jump passes.
static void renumber(connection *c, ENetProtocolSendUnsequenced *fields) {
	c->renumbered_group++;
	fields->unsequencedGroup = ENET_HOST_TO_NET_16(c->renumbered_group);
}

// admit_reliable limits the reliable data that waits behind a missing message. A refused command is not
// acknowledged, so an honest peer resends it.
static bool admit_reliable(const ENetPeer *peer, const command *c, size_t *waiting_bytes) {
	const ENetProtocol *f = &c->fields;
	if (f->header.channelID >= peer->channelCount) return false;
	uint16_t first = c->type == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT ? f->sendFragment.startSequenceNumber : f->header.reliableSequenceNumber;
	int16_t ahead = (int16_t)(ENET_NET_TO_HOST_16(first) - peer->channels[f->header.channelID].incomingReliableSequenceNumber);
	// The next message in order never waits, and a repeat of an old one only needs its acknowledgement.
	if (ahead <= 1) return true;
	if (ahead > MAX_AHEAD_COMMANDS || *waiting_bytes + c->message_bytes > MAX_WAITING_BYTES) return false;
	*waiting_bytes += c->message_bytes;
	return true;
}

// is_for_session repeats ENet's own test of whether a datagram belongs to this peer's connection.
static bool is_for_session(const ENetPeer *peer, uint16_t header) {
	unsigned session = (header & ENET_PROTOCOL_HEADER_SESSION_MASK) >> ENET_PROTOCOL_HEADER_SESSION_SHIFT;
	return peer->state != ENET_PEER_STATE_DISCONNECTED && peer->state != ENET_PEER_STATE_ZOMBIE &&
		(peer->outgoingPeerID >= ENET_PROTOCOL_MAXIMUM_PEER_ID || session == peer->incomingSessionID);
}

// answers_dial tells the server's answer apart from datagrams that it still sends to an earlier connection at
// this address. Before the answer arrives, ENet would accept those too.
static bool answers_dial(const ENetPeer *peer, const command *commands, size_t count) {
	for (const command *c = commands; c < commands + count; c++) {
		if (c->type == ENET_PROTOCOL_COMMAND_VERIFY_CONNECT) return c->fields.verifyConnect.connectID == peer->connectID;
	}
	return false;
}

static bool only_messages(const command *commands, size_t count) {
	for (const command *c = commands; c < commands + count; c++) {
		if (c->type != ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) return false;
	}
	return true;
}

static size_t reject(bridge *b) {
	b->output.rejected++;
	return 0;
}

// filter_datagram copies to out the part of a datagram that ENet may see, and returns its length: at most
// MAX_DATAGRAM_BYTES, or zero to drop it. It sets known_as to the address by which ENet knows the sender.
size_t filter_datagram(bridge *b, const bridge_path *from, bool authentic, const uint8_t *data, size_t length, uint8_t *out,
	ENetAddress *known_as) {
	if (length < SHORT_HEADER_BYTES || length > MAX_DATAGRAM_BYTES) return reject(b);
	uint16_t header = (uint16_t)(data[0] << 8 | data[1]);
	size_t header_bytes = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? sizeof(ENetProtocolHeader) : SHORT_HEADER_BYTES;
	if (length <= header_bytes || header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) return reject(b);

	command commands[ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS];
	size_t count = 0;
	bool is_short = header_bytes == SHORT_HEADER_BYTES && data[header_bytes] == SHORT_COMMAND;
	if (is_short) {
		commands[count++] = (command){.type = ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED, .message_bytes = length - header_bytes - 1};
		if (commands[0].message_bytes > MAX_UNRELIABLE_BYTES) return reject(b);
	}
	for (size_t at = header_bytes; !is_short && at < length; at += commands[count++].length) {
		if (count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS || !parse(data + at, length - at, &commands[count])) return reject(b);
	}

	size_t index = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
	if (index == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
		if (!b->listening || count != 1 || commands[0].type != ENET_PROTOCOL_COMMAND_CONNECT) return reject(b);
		b->used_count = b->peer_count; // the next flush finds the slot that this takes
		const ENetPeer *vacant = peer_make_room(b, from, commands[0].fields.connect.connectID, length);
		if (vacant == NULL) return 0;
		*known_as = address_of(vacant->incomingPeerID);
		memcpy(out, data, length);
		return length;
	}
	if (index >= b->host->peerCount) return reject(b);
	ENetPeer *peer = &b->host->peers[index];
	connection *state = connection_of(b, peer);
	if (authentic) {
		if (!state->keyed) return 0; // the slot has gone to a newcomer
		state->authenticated = true;
		// A client that keeps sending after its connection ended has missed the disconnect.
		bool is_disconnect = commands[0].type == ENET_PROTOCOL_COMMAND_DISCONNECT;
		if (b->listening && state->disconnect_cause != 0 && !is_disconnect) peer_send_disconnect(b, peer);
	}
	// Late datagrams follow the end of every connection, so these are not counted as rejected.
	// An authenticated datagram may come from any address.
	if (!is_for_session(peer, header) || !(authentic || is_at(state, from))) return 0;
	*known_as = address_of(index);
	if (state->authenticated && !authentic) {
		// The handshake's last datagrams have no trailer and may arrive late, so they are not counted either.
		if (!only_messages(commands, count)) return b->now_ms - state->since_ms < CONNECT_MS ? 0 : reject(b);
		if (peer->state != ENET_PEER_STATE_CONNECTED) return 0;
	}
	if (peer->state == ENET_PEER_STATE_CONNECTING && !answers_dial(peer, commands, count)) return 0;

	memcpy(out, data, header_bytes);
	size_t kept = header_bytes, waiting_bytes = peer->totalWaitingData;
	data += header_bytes;
	peer_credit(state, length);
	// An unreliable message bypasses ENet, which would allocate three times for it, unless it would then
	// overtake an event that ENet has yet to report.
	bool direct = state->connected && peer->state == ENET_PEER_STATE_CONNECTED;
	if (is_short) {
		// It has no sequence number, so only the encryption can tell whether it is a duplicate.
		if (!state->keyed) return reject(b);
		if (direct) peer_deliver(b, peer, EVENT_DUPLICATE, CHANNEL_UNRELIABLE, data + 1, commands[0].message_bytes);
		return 0;
	}
	for (const command *c = commands; c < commands + count; data += c->length, c++) {
		if (c->type == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
			// A forged sequence number could move this window past the genuine messages. So once there are
			// keys, a duplicate is only flagged, and the encryption's own window decides.
			bool fresh = admit_unreliable(state, &c->fields.sendUnsequenced);
			if (!fresh && !state->authenticated) continue;
			if (direct) {
				peer_deliver(b, peer, fresh ? EVENT_RECEIVED : EVENT_DUPLICATE, CHANNEL_UNRELIABLE, data + c->length - c->message_bytes, c->message_bytes);
				continue;
			}
		} else if (c->type == ENET_PROTOCOL_COMMAND_SEND_RELIABLE || c->type == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT) {
			if (!admit_reliable(peer, c, &waiting_bytes)) continue;
			if (!b->listening && c->fields.header.channelID == CHANNEL_BULK) state->bulk_ms = b->now_ms;
		}
		direct = direct && (c->type == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE || c->type == ENET_PROTOCOL_COMMAND_PING);
		memcpy(out + kept, data, c->length);
		if (c->type == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) renumber(state, (ENetProtocolSendUnsequenced *)(out + kept));
		kept += c->length;
	}
	if (kept > header_bytes) b->touched = peer;
	return kept > header_bytes ? kept : 0;
}

//go:build cgo

// The life cycle of a connection: its slot, its id, its timers and its end.
#include "internal.h"

// emit adds an event about a connection. data is the record's payload.
static void emit(bridge *b, const connection *c, bridge_record record, const void *data) {
	record.peer = c->peer;
	uint8_t *payload = batch_append(&b->output.events, record);
	if (data != NULL) memcpy(payload, data, record.length);
}

// finish frees our state for a peer that ENet has reset, and emits its Disconnected event.
static void finish(bridge *b, ENetPeer *peer, uint8_t cause) {
	connection *c = connection_of(b, peer);
	send_discard_backlog(c);
	if (c->peer != 0) emit(b, c, (bridge_record){.kind = EVENT_DISCONNECTED, .detail = cause}, NULL);
	c->peer = 0;
	c->connected = false;
}

void peer_begin(bridge *b, ENetPeer *peer, const bridge_path *path) {
	*connection_of(b, peer) = (connection){.since_ms = b->now_ms, .bulk_ms = b->now_ms, .path = *path};
	// ENet notices silence only when a resend is due, so its timeout can fire up to twice as late as asked.
	// It is set to an hour, and peer_check_timers applies ours instead.
	const enet_uint32 hour_ms = 3600 * 1000;
	enet_peer_timeout(peer, 0, hour_ms, hour_ms);
	enet_peer_ping_interval(peer, PING_MS);
}

// peer_assign_id gives the connection an id that this host has never used.
void peer_assign_id(bridge *b, ENetPeer *peer) {
	slot *s = &b->slots[peer->incomingPeerID];
	s->connection.peer = s->generation++ << SLOT_BITS | (peer->incomingPeerID + 1u);
}

// peer_find returns NULL for a peer that has gone or is leaving.
ENetPeer *peer_find(bridge *b, uint64_t id) {
	size_t index = (size_t)(id & ((1u << SLOT_BITS) - 1)) - 1;
	if (index >= b->host->peerCount) return NULL;
	const connection *c = &b->slots[index].connection;
	return c->peer == id && !c->leaving ? &b->host->peers[index] : NULL;
}

static bool evictable(bridge *b, const ENetPeer *peer) {
	return peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT || connection_of(b, peer)->leaving;
}

enum { NETWORK_BUCKETS = 1024 };

static size_t network_bucket(bridge *b, const ENetPeer *peer) { return connection_of(b, peer)->path.network % NETWORK_BUCKETS; }

// choose_eviction picks the oldest evictable connection of the network that has the most, as
// transport.ChooseEvictions does.
static ENetPeer *choose_eviction(bridge *b) {
	ENetPeer *first = b->host->peers, *end = first + b->host->peerCount, *chosen = NULL;
	uint16_t counts[NETWORK_BUCKETS] = {0};
	for (ENetPeer *peer = first; peer < end; peer++) counts[network_bucket(b, peer)] += evictable(b, peer);
	uint64_t highest = 0;
	for (ENetPeer *peer = first; peer < end; peer++) {
		uint64_t rank = (uint64_t)counts[network_bucket(b, peer)] << 32 | (b->now_ms - connection_of(b, peer)->since_ms);
		if (evictable(b, peer) && rank > highest) chosen = peer, highest = rank;
	}
	return chosen;
}

enum { SESSIONS = (ENET_PROTOCOL_HEADER_SESSION_MASK >> ENET_PROTOCOL_HEADER_SESSION_SHIFT) + 1 };

// choose_session returns a session number that no other connection at the address uses, if there is one: a
// client has nothing else to tell their datagrams apart by. Failing that, it prefers the number of an ended
// connection, of which only late datagrams remain.
static unsigned choose_session(bridge *b, const bridge_path *at) {
	size_t uses[SESSIONS] = {0};
	for (const ENetPeer *peer = b->host->peers; peer < b->host->peers + b->host->peerCount; peer++) {
		if (!is_at(connection_of(b, peer), at)) continue;
		uses[peer->outgoingSessionID % SESSIONS] += peer->state == ENET_PEER_STATE_DISCONNECTED ? 1 : b->host->peerCount;
	}
	unsigned least = 0;
	for (unsigned session = 1; session < SESSIONS; session++) {
		if (uses[session] < uses[least]) least = session;
	}
	return least;
}

// peer_make_room prepares the slot that ENet will give to a new connection: the first free one. If none is
// free, it evicts a half-open or leaving connection. It returns NULL if the request must be ignored.
ENetPeer *peer_make_room(bridge *b, const bridge_path *from, uint32_t connect_id, size_t datagram_bytes) {
	ENetPeer *vacant = NULL;
	for (ENetPeer *peer = b->host->peers; peer < b->host->peers + b->host->peerCount; peer++) {
		if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
			if (vacant == NULL) vacant = peer;
			continue;
		}
		bool repeated = peer->connectID == connect_id && is_at(connection_of(b, peer), from);
		if (repeated) {
			peer_credit(connection_of(b, peer), datagram_bytes);
			return NULL;
		}
	}
	if (vacant == NULL) {
		if ((vacant = choose_eviction(b)) == NULL) return NULL;
		enet_peer_reset(vacant);
		finish(b, vacant, CAUSE_CLOSED);
	}
	// ENet adds one to the slot's previous session number.
	vacant->outgoingSessionID = (choose_session(b, from) + SESSIONS - 1) % SESSIONS;
	peer_begin(b, vacant, from);
	peer_credit(connection_of(b, vacant), datagram_bytes);
	return vacant;
}

void peer_credit(connection *c, size_t datagram_bytes) { c->credit_bytes += AMPLIFICATION_FACTOR * (datagram_bytes + c->path.header_bytes); }

// peer_spend applies the anti-amplification limit, and returns whether the datagram may be sent. ENet's own
// handshake does not validate an address, because an attacker can guess every answer that it needs.
bool peer_spend(bridge *b, const ENetPeer *peer, size_t datagram_bytes) {
	connection *c = connection_of(b, peer);
	if (!b->validation_required || c->validated) return true;
	if (c->credit_bytes < datagram_bytes + c->path.header_bytes) return false;
	c->credit_bytes -= datagram_bytes + c->path.header_bytes;
	return true;
}

// peer_tune resets the settings that the other side can change by message. ENet's throttle is kept off: it
// would drop unreliable messages whenever the round trip varies.
void peer_tune(ENetPeer *peer) {
	peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
	peer->packetThrottleDeceleration = 0;
	peer->windowSize = WINDOW_BYTES;
}

void peer_deliver(bridge *b, const ENetPeer *peer, uint8_t kind, uint8_t channel, const uint8_t *data, size_t length) {
	connection *c = connection_of(b, peer);
	if (c->leaving) return;
	bridge_record record = {.kind = kind, .detail = channel, .length = (uint16_t)length, .waited_us = b->waited_us};
	// Until the first acknowledgement, ENet's round trip is a guess.
	if (peer->lastReceiveTime != 0) record.round_trip_ms = peer->roundTripTime < UINT16_MAX ? (uint16_t)peer->roundTripTime : UINT16_MAX;
	record.resent_bytes = c->resent_bytes < UINT16_MAX ? (uint16_t)c->resent_bytes : UINT16_MAX;
	c->resent_bytes = 0;
	emit(b, c, record, data);
}

// remote_cause reads the cause from the peer's disconnect. A cause that this kind of peer may not give is
// read as CAUSE_CLOSED.
static uint8_t remote_cause(const bridge *b, enet_uint32 data) {
	bool either_side = data == CAUSE_TIMED_OUT || data == CAUSE_OVERFLOWED || data == CAUSE_BAD_HANDSHAKE || data == CAUSE_TAMPERED;
	bool server_only = data == CAUSE_STOPPED || data == CAUSE_FLOODED;
	return either_side || (server_only && !b->listening) ? (uint8_t)data : CAUSE_CLOSED;
}

void peer_handle_event(bridge *b, const ENetEvent *event) {
	connection *c = connection_of(b, event->peer);
	switch (event->type) {
	case ENET_EVENT_TYPE_CONNECT:
		if (b->listening) peer_assign_id(b, event->peer);
		event->peer->mtu = ENET_BYTES;
		c->connected = true;
		c->since_ms = b->now_ms;
		emit(b, c, (bridge_record){.kind = EVENT_CONNECTED, .length = sizeof c->path}, &c->path);
		break;
	case ENET_EVENT_TYPE_RECEIVE:
		peer_deliver(b, event->peer, EVENT_RECEIVED, event->channelID, event->packet->data, event->packet->dataLength);
		enet_packet_destroy(event->packet);
		break;
	case ENET_EVENT_TYPE_DISCONNECT:
		finish(b, event->peer, c->leaving ? CAUSE_CLOSED : remote_cause(b, event->data));
		break;
	case ENET_EVENT_TYPE_NONE:
		break;
	}
}

// peer_leave starts a graceful disconnect. send_backlog completes it once the queued data is sent.
void peer_leave(bridge *b, ENetPeer *peer) {
	connection *c = connection_of(b, peer);
	if (!c->connected) {
		peer_drop(b, peer, CAUSE_CLOSED);
		return;
	}
	c->leaving = true;
	c->since_ms = b->now_ms;
	send_backlog(c, peer);
}

// peer_send_disconnect sends ENet's unacknowledged disconnect, with the cause as its data. ENet's own
// function can send it only once, and not at all to a peer that is already disconnecting.
void peer_send_disconnect(bridge *b, const ENetPeer *peer) {
	const connection *c = connection_of(b, peer);
	uint16_t header = ENET_HOST_TO_NET_16(c->disconnect_header);
	ENetProtocolDisconnect command = {
		.header = {.command = ENET_PROTOCOL_COMMAND_DISCONNECT | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED, .channelID = 0xFF},
		.data = ENET_HOST_TO_NET_32(c->disconnect_cause),
	};
	ENetBuffer parts[] = {{.data = &header, .dataLength = sizeof header}, {.data = &command, .dataLength = sizeof command}};
	platform_send(b, peer, parts, 2, false);
}

// peer_drop ends a connection now, and tells the other side why.
void peer_drop(bridge *b, ENetPeer *peer, uint8_t cause) {
	connection *c = connection_of(b, peer);
	if (c->connected) {
		c->disconnect_cause = cause;
		c->disconnect_header = (uint16_t)(peer->outgoingPeerID | peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
		for (int i = 0; i < DISCONNECT_COPIES; i++) peer_send_disconnect(b, peer);
	}
	enet_peer_reset(peer);
	finish(b, peer, c->leaving ? CAUSE_CLOSED : cause);
}

// limit_backoff caps the wait between resends. ENet doubles it without limit, which on a lossy link leaves a
// live connection only a few tries before it times out.
static void limit_backoff(ENetPeer *peer) {
	enet_uint32 limit_ms = peer->lastReceiveTime == 0 ? 0 : 2 * (peer->roundTripTime + 4 * peer->roundTripTimeVariance);
	if (limit_ms < MIN_BACKOFF_MS) limit_ms = MIN_BACKOFF_MS;
	if (limit_ms > MAX_BACKOFF_MS) limit_ms = MAX_BACKOFF_MS;
	ENetList *sent = &peer->sentReliableCommands;
	for (ENetListIterator i = enet_list_begin(sent); i != enet_list_end(sent); i = enet_list_next(i)) {
		ENetOutgoingCommand *command = (ENetOutgoingCommand *)i;
		if (command->roundTripTimeout <= limit_ms) continue;
		command->roundTripTimeout = limit_ms;
		if (i == enet_list_begin(sent)) peer->nextTimeout = command->sentTime + limit_ms;
	}
}

// peer_check_timers ends a connection that has timed out. unpolled_ms is the time since the last check.
void peer_check_timers(bridge *b, ENetPeer *peer, uint32_t unpolled_ms) {
	if (peer->state == ENET_PEER_STATE_DISCONNECTED) return;
	const connection *c = connection_of(b, peer);
	uint32_t age_ms = b->now_ms - c->since_ms;
	// lastReceiveTime is that of the last acknowledgement, and zero before the first.
	uint32_t silence_ms = peer->lastReceiveTime == 0 ? age_ms : b->now_ms - peer->lastReceiveTime;
	// A download that fills a slow link delays the acknowledgements, so its data also counts as a sign of life.
	if (b->now_ms - c->bulk_ms < silence_ms) silence_ms = b->now_ms - c->bulk_ms;
	// If this process was paused, the datagrams that waited in the socket are stale, and the peer has heard
	// nothing from us for the whole pause.
	if (unpolled_ms > silence_ms && unpolled_ms <= age_ms) silence_ms = unpolled_ms;
	if (!c->connected && age_ms >= CONNECT_MS) {
		peer_drop(b, peer, CAUSE_NO_ANSWER);
	} else if (c->leaving && age_ms >= LINGER_MS) {
		// The peer has missed its last messages, unless only the disconnect itself is unacknowledged.
		peer_drop(b, peer, peer->state == ENET_PEER_STATE_DISCONNECTING ? CAUSE_CLOSED : CAUSE_TIMED_OUT);
	} else if (!c->leaving && silence_ms >= SILENCE_MS) {
		peer_drop(b, peer, CAUSE_TIMED_OUT);
	} else {
		// This covers half-open connections too. Their address may be spoofed, but the anti-amplification
		// limit bounds the resends.
		limit_backoff(peer);
	}
}

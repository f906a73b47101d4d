//go:build cgo

// Outgoing messages: the cap on what a peer may leave unacknowledged, and the pacing of Bulk.
#include "internal.h"

// A reliable message, from Send until it is acknowledged or discarded.
struct message {
	message *next; // in the backlog
	connection *connection;
	ENetPacket *packet;
	bool bulk_in_flight;
};

static size_t cost_bytes(const ENetPacket *packet) { return packet->dataLength + MESSAGE_COST_BYTES; }

static void ENET_CALLBACK release(ENetPacket *packet) {
	message *m = packet->userData;
	m->connection->unacked_bytes -= cost_bytes(packet);
	if (m->bulk_in_flight) m->connection->bulk_in_flight_bytes -= cost_bytes(packet);
	free(m);
}

// queue wraps enet_peer_send. ENet fragments any message that leaves no room for a fragment's header, yet one
// of up to MAX_UNRELIABLE_BYTES fits whole behind its own shorter header. For those, the MTU is raised during the call.
static int queue(ENetPeer *peer, uint8_t channel, ENetPacket *packet) {
	if (packet->dataLength <= MAX_UNRELIABLE_BYTES) peer->mtu = MAX_DATAGRAM_BYTES;
	int result = enet_peer_send(peer, channel, packet);
	peer->mtu = ENET_BYTES;
	return result;
}

static void send_unreliable(ENetPeer *peer, const uint8_t *data, size_t length) {
	// It is unsequenced because ENet drops a sequenced packet that was overtaken, and sends every 65,535th one reliably.
	ENetPacket *packet = enet_packet_create(data, length, ENET_PACKET_FLAG_UNSEQUENCED);
	if (packet != NULL && queue(peer, CHANNEL_UNRELIABLE, packet) < 0) enet_packet_destroy(packet);
}

static void ping_early(const bridge *b, ENetPeer *peer) {
	bool nothing_else = enet_list_empty(&peer->sentReliableCommands) && enet_list_empty(&peer->outgoingCommands) &&
		enet_list_empty(&peer->outgoingSendReliableCommands);
	if (b->now_ms - peer->lastReceiveTime >= PING_MS - EARLY_PING_MS && nothing_else) enet_peer_ping(peer);
}

// queue_reliable can fail only by lack of memory. That is fatal, since a reliable channel may not skip a message.
static void queue_reliable(ENetPeer *peer, uint8_t channel, ENetPacket *packet) {
	if (queue(peer, channel, packet) < 0) abort();
}

void send_message(bridge *b, ENetPeer *peer, uint8_t channel, const uint8_t *data, size_t length) {
	if (peer->state != ENET_PEER_STATE_CONNECTED) return;
	if (channel == CHANNEL_UNRELIABLE) {
		ping_early(b, peer);
		send_unreliable(peer, data, length);
		return;
	}

	connection *c = connection_of(b, peer);
	message *m = NULL;
	ENetPacket *packet = NULL;
	if (c->unacked_bytes + length + MESSAGE_COST_BYTES > MAX_UNACKED_BYTES || (m = malloc(sizeof *m)) == NULL ||
		(packet = enet_packet_create(data, length, ENET_PACKET_FLAG_RELIABLE)) == NULL) {
		free(m);
		peer_drop(b, peer, CAUSE_OVERFLOWED);
		return;
	}
	*m = (message){.connection = c, .packet = packet};
	packet->userData = m;
	packet->freeCallback = release;
	c->unacked_bytes += cost_bytes(packet);

	if (channel != CHANNEL_BULK) {
		queue_reliable(peer, channel, packet);
		return;
	}
	if (c->backlog_first == NULL) {
		c->backlog_first = m;
	} else {
		c->backlog_last->next = m;
	}
	c->backlog_last = m;
	send_backlog(c, peer);
}

// send_count_resend takes each command that goes out. It counts a repeated message as if it had a datagram to itself.
void send_count_resend(connection *c, const ENetProtocol *command) {
	int type = command->header.command & ENET_PROTOCOL_COMMAND_MASK;
	if (type != ENET_PROTOCOL_COMMAND_SEND_RELIABLE && type != ENET_PROTOCOL_COMMAND_SEND_FRAGMENT) return;
	uint16_t sequence = ENET_NET_TO_HOST_16(command->header.reliableSequenceNumber);
	uint16_t *newest = &c->newest_sent[command->header.channelID];
	if ((int16_t)(sequence - *newest) > 0) {
		*newest = sequence;
		return;
	}
	uint16_t length = type == ENET_PROTOCOL_COMMAND_SEND_RELIABLE ? command->sendReliable.dataLength : command->sendFragment.dataLength;
	c->resent_bytes += ENET_NET_TO_HOST_16(length) + enet_protocol_command_size(command->header.command);
	c->resent_bytes += c->path.header_bytes + sizeof(ENetProtocolHeader) + TRAILER_BYTES;
}

// send_backlog passes queued Bulk messages to ENet while its window has room. For a leaving peer, the
// disconnect follows the last of them.
void send_backlog(connection *c, ENetPeer *peer) {
	if (peer->state != ENET_PEER_STATE_CONNECTED) return;
	for (message *m; (m = c->backlog_first) != NULL;) {
		if (c->bulk_in_flight_bytes + cost_bytes(m->packet) > BULK_WINDOW_BYTES) return;
		c->backlog_first = m->next;
		c->bulk_in_flight_bytes += cost_bytes(m->packet);
		m->bulk_in_flight = true;
		queue_reliable(peer, CHANNEL_BULK, m->packet);
	}
	if (c->leaving) enet_peer_disconnect_later(peer, 0);
}

void send_discard_backlog(connection *c) {
	for (message *m; (m = c->backlog_first) != NULL;) {
		c->backlog_first = m->next;
		enet_packet_destroy(m->packet);
	}
}

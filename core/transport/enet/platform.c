//go:build cgo

// ENet's platform layer: what it would otherwise ask of the operating system. These are all the
// functions that its portable files call.
#include "internal.h"

// ENet's clock function takes no argument, so the current host is a thread-local. A goroutine stays on one
// thread for the length of a cgo call.
static _Thread_local bridge *current;

void platform_enter(bridge *b) { current = b; }

enet_uint32 enet_time_get(void) { return current->now_ms; }

// platform_send passes Go a datagram for a peer, unless it would exceed the anti-amplification limit.
void platform_send(bridge *b, const ENetPeer *peer, const ENetBuffer *parts, size_t count, bool only_messages) {
	const connection *c = connection_of(b, peer);
	bridge_record record = {.slot = peer->incomingPeerID};
	if (c->keyed) record.kind = only_messages ? DATAGRAM_MESSAGES : DATAGRAM_AUTHENTIC;
	for (size_t i = 0; i < count; i++) record.length += (uint16_t)parts[i].dataLength;
	if (!peer_spend(b, peer, record.length)) return;
	size_t path_bytes = c->keyed ? 0 : sizeof c->path;
	record.length += (uint16_t)path_bytes;
	uint8_t *out = batch_append(&b->output.datagrams, record);
	memcpy(out, &c->path, path_bytes);
	out += path_bytes;
	for (size_t i = 0; i < count; i++) {
		if (parts[i].dataLength > 0) memcpy(out, parts[i].data, parts[i].dataLength);
		out += parts[i].dataLength;
	}
}

int enet_socket_send(ENetSocket socket, const ENetAddress *to, const ENetBuffer *parts, size_t count) {
	// ENet always passes a pointer to a peer's address field, and keeps the datagram's commands in its host.
	const ENetPeer *peer = (const ENetPeer *)((const char *)to - offsetof(ENetPeer, address));
	bool only_messages = true;
	for (size_t i = 0; i < peer->host->commandCount; i++) {
		int type = peer->host->commands[i].header.command & ENET_PROTOCOL_COMMAND_MASK;
		if (type != ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) only_messages = false;
		send_count_resend(connection_of(current, peer), &peer->host->commands[i]);
	}
	platform_send(current, peer, parts, count, only_messages);
	// ENet only adds the result to a total that nothing reads. To ENet, a withheld datagram is a lost one.
	return 0;
}

// ENet passes one buffer, of ENET_PROTOCOL_MAXIMUM_MTU bytes.
int enet_socket_receive(ENetSocket socket, ENetAddress *from, ENetBuffer *buffers, size_t count) {
	size_t length = bridge_next_datagram(current, from, buffers[0].data);
	// Returning an error makes enet_host_service stop before it sends acknowledgements in datagrams of their
	// own. They then share the datagram of the reply, at the next Flush.
	return length > 0 ? (int)length : -1;
}

// bridge_new sets the seed itself, because ENet mixes a heap address into this one.
enet_uint32 enet_host_random_seed(void) { return 0; }

// The real socket is Go's, so there is nothing to open, set up, wait for or close.
int enet_initialize(void) { return 0; }
ENetSocket enet_socket_create(ENetSocketType type) { return 0; }
int enet_socket_bind(ENetSocket socket, const ENetAddress *address) { return 0; }
int enet_socket_get_address(ENetSocket socket, ENetAddress *address) { return -1; }
int enet_socket_set_option(ENetSocket socket, ENetSocketOption option, int value) { return 0; }
int enet_socket_wait(ENetSocket socket, enet_uint32 *condition, enet_uint32 timeout_ms) { return -1; }
void enet_socket_destroy(ENetSocket socket) {}

//go:build cgo

// The functions that Go calls. Each call runs ENet over one batch.
#include "internal.h"

// ENet turns an unreliable packet that is any larger into reliable fragments.
_Static_assert(MAX_UNRELIABLE_BYTES <= MAX_DATAGRAM_BYTES - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment),
	"an unreliable message must fit one datagram");
_Static_assert(MAX_UNRELIABLE_BYTES <= ENET_BYTES - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendUnsequenced),
	"an unreliable message must leave room for a trailer");

bridge *bridge_new(size_t peers, const bridge_path *server, uint32_t seed) {
	bridge *b = calloc(1, sizeof *b);
	if (b == NULL) return NULL;
	platform_enter(b);
	b->now_ms = 1;
	b->listening = server == NULL;
	b->peer_count = peers;
	b->slots = calloc(peers, sizeof *b->slots);
	b->host = enet_host_create(NULL, peers, CHANNEL_COUNT, 0, 0);
	if (b->slots == NULL || b->host == NULL) {
		bridge_free(b);
		return NULL;
	}
	b->host->randomSeed = seed;
	b->host->mtu = MAX_DATAGRAM_BYTES;
	b->host->maximumPacketSize = MAX_RELIABLE_BYTES;
	// At this limit ENet refuses even the message that would fill a gap, and stalls for good. So filter.c
	// enforces a lower limit, which leaves room for the next message of each channel.
	b->host->maximumWaitingData = MAX_WAITING_BYTES + CHANNEL_COUNT * MAX_RELIABLE_BYTES;
	b->used_count = peers;
	if (b->listening) return b;

	ENetAddress address = address_of(0);
	ENetPeer *peer = enet_host_connect(b->host, &address, CHANNEL_COUNT, 0);
	if (peer == NULL) {
		bridge_free(b);
		return NULL;
	}
	peer_begin(b, peer, server);
	peer_assign_id(b, peer);
	return b;
}

bridge_output *bridge_output_of(bridge *b) { return &b->output; }

void bridge_free(bridge *b) {
	platform_enter(b);
	if (b->host != NULL && b->slots != NULL) {
		for (size_t i = 0; i < b->host->peerCount; i++) send_discard_backlog(&b->slots[i].connection);
	}
	enet_host_destroy(b->host);
	free(b->slots);
	free(b->output.datagrams.data);
	free(b->output.events.data);
	free(b);
}

// drain_events handles the events that the last datagram caused. It runs after every datagram, because a
// disconnect makes ENet discard the earlier messages that have not been collected.
static void drain_events(bridge *b) {
	ENetEvent event;
	while (enet_host_check_events(b->host, &event) > 0) peer_handle_event(b, &event);
	if (b->touched != NULL && b->touched->state == ENET_PEER_STATE_CONNECTED) {
		peer_tune(b->touched);
		send_backlog(connection_of(b, b->touched), b->touched);
	}
	b->touched = NULL;
}

// bridge_next_datagram copies the next datagram that passes the filter, and returns its length, or zero at
// the end of the batch.
size_t bridge_next_datagram(bridge *b, ENetAddress *from, uint8_t *out) {
	if (b->inbox.next != NULL) b->host->peerCount = b->peer_count; // see run_poll and run_flush
	drain_events(b);
	bridge_record record;
	for (const uint8_t *data; (data = batch_next(&b->inbox, &record)) != NULL;) {
		bridge_path path;
		memcpy(&path, data, sizeof path);
		b->waited_us = record.waited_us;
		bool authentic = record.kind == DATAGRAM_AUTHENTIC;
		size_t length = filter_datagram(b, &path, authentic, data + sizeof path, record.length - sizeof path, out, from);
		if (length > 0) return length;
	}
	return 0;
}

// service runs ENet once, and returns whether it stopped at an event.
static bool service(bridge *b) {
	// This keeps ENet's bandwidth throttle from ever running. It would slow down to whatever rate a peer
	// claims, and send a message to every peer whenever one connects or leaves.
	b->host->bandwidthThrottleEpoch = b->now_ms;
	ENetEvent event;
	bool has_event = enet_host_service(b->host, &event, 0) > 0;
	b->host->peerCount = b->peer_count;
	if (has_event) peer_handle_event(b, &event);
	return has_event;
}

static void run_poll(bridge *b) {
	// One call to service stops at a new connection, or after 256 datagrams.
	while (b->inbox.remaining > 0) {
		// ENet sends before it receives, so it would resend what this batch acknowledges. Hiding its peers
		// until it asks for the first datagram prevents that, and saves a loop over them.
		b->host->peerCount = 0;
		service(b);
	}
	drain_events(b);
	b->waited_us = 0;

	uint32_t unpolled_ms = b->now_ms - b->swept_ms;
	if (unpolled_ms >= SWEEP_MS) {
		b->swept_ms = b->now_ms;
		for (size_t i = 0; i < b->used_count; i++) peer_check_timers(b, &b->host->peers[i], unpolled_ms);
	}
}

// run_flush hides the slots above the last one in use. ENet takes the lowest free slot, and visits every one twice in
// each call, which would be most of the work of a large host with few peers.
static void run_flush(bridge *b) {
	while (b->used_count > 0 && b->host->peers[b->used_count - 1].state == ENET_PEER_STATE_DISCONNECTED) b->used_count--;
	// Unlike enet_host_flush, service also resends. It returns early at each event, hence the loop.
	do {
		b->host->peerCount = b->used_count;
	} while (service(b));
}

static void apply_commands(bridge *b, batch_reader commands) {
	bridge_record record;
	for (const uint8_t *data; (data = batch_next(&commands, &record)) != NULL;) {
		if (record.kind == COMMAND_REQUIRE_VALIDATION) b->validation_required = true;
		ENetPeer *peer = peer_find(b, record.peer);
		if (peer == NULL) continue;
		if (record.kind == COMMAND_SEND) {
			send_message(b, peer, (uint8_t)record.detail, data, record.length);
		} else if (record.kind == COMMAND_VALIDATED) {
			connection_of(b, peer)->validated = true;
		} else if (record.kind == COMMAND_KEYED) {
			connection_of(b, peer)->keyed = true;
		} else if (record.kind == COMMAND_ABORT) {
			peer_drop(b, peer, record.detail);
		} else {
			peer_leave(b, peer);
		}
	}
}

void bridge_run(bridge *b, int step, uint32_t now_ms, const uint8_t *commands, size_t commands_length,
	const uint8_t *datagrams, size_t datagrams_length) {
	platform_enter(b);
	b->now_ms = now_ms;
	apply_commands(b, (batch_reader){commands, commands_length});
	switch (step) {
	case STEP_POLL:
		b->inbox = (batch_reader){datagrams, datagrams_length};
		run_poll(b);
		b->inbox = (batch_reader){0};
		break;
	case STEP_FLUSH:
		run_flush(b);
		break;
	case STEP_CLOSE:
		enet_host_flush(b->host);
		for (size_t i = 0; i < b->host->peerCount; i++) peer_drop(b, &b->host->peers[i], b->listening ? CAUSE_STOPPED : CAUSE_CLOSED);
		break;
	}
}

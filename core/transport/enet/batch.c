//go:build cgo

// Writes and reads batches: the buffers of records that pass between Go and C.
#include "internal.h"

// batch_append adds a record, and returns where its payload goes.
uint8_t *batch_append(bridge_batch *batch, bridge_record record) {
	size_t end = batch->length + sizeof record + record.length;
	if (end > batch->capacity) {
		batch->capacity = 2 * end;
		batch->data = realloc(batch->data, batch->capacity);
		// Dropping an event would break the host's guarantees, so running out of memory is fatal, as it is in Go.
		if (batch->data == NULL) abort();
	}
	uint8_t *start = batch->data + batch->length;
	memcpy(start, &record, sizeof record);
	batch->length = end;
	return start + sizeof record;
}

// batch_next reads a record and returns its payload, or NULL at the end.
const uint8_t *batch_next(batch_reader *reader, bridge_record *record) {
	if (reader->remaining == 0) return NULL;
	memcpy(record, reader->next, sizeof *record);
	const uint8_t *payload = reader->next + sizeof *record;
	reader->next = payload + record->length;
	reader->remaining -= sizeof *record + record->length;
	return payload;
}

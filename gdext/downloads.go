package main

import (
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/gdext/internal/godot"
)

func (c *salientLink) blobs() (blobs []client.Blob) {
	c.send(func(s *client.Session) error {
		blobs = s.Blobs()
		return nil
	})
	return blobs
}

func (c *salientLink) blobNames() (names []string) {
	for _, blob := range c.blobs() {
		names = append(names, blob.Name)
	}
	return names
}

func (c *salientLink) fetchBlob(name string) godot.Array {
	refusal := c.send(func(s *client.Session) error { return s.Fetch(name) })
	if _, waiting := c.fetching[name]; refusal == nil && !waiting {
		c.fetching[name] = 0
	}
	return refusal
}

// appendBlobEvents tells of the blobs that a script has asked for, and of each one's end once.
func (c *salientLink) appendBlobEvents(events godot.Array) godot.Array {
	if len(c.fetching) == 0 {
		return events
	}
	for _, blob := range c.blobs() {
		shownBytes, waiting := c.fetching[blob.Name]
		if !waiting {
			continue
		}
		if c.fetching[blob.Name] = blob.ReceivedBytes; blob.ReceivedBytes != shownBytes {
			events = append(events, godot.Array{"blob_progressed", blob.Name, blob.ReceivedBytes, blob.TotalBytes})
		}
		switch blob.State {
		case client.BlobFetched:
			events = append(events, godot.Array{"blob_fetched", blob.Name, blob.Data})
		case client.BlobFailed:
			events = append(events, godot.Array{"blob_failed", blob.Name, blob.Err.Error()})
		default:
			continue
		}
		delete(c.fetching, blob.Name)
	}
	return events
}

func (c *salientLink) nextResource(patienceUsec int) string {
	return c.resources.Question(time.Duration(patienceUsec) * time.Microsecond)
}

package main

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// A progress is what a script has been told of a download.
type progress struct {
	receivedBytes, place int
}

// appendMapEvents tells how the map's download is getting on.
func (c *salientLink) appendMapEvents(events godot.Array) godot.Array {
	f := c.frame
	if f.ReceivedBytes != c.shownMap.receivedBytes && f.TotalBytes > 0 {
		events = append(events, godot.Array{"download_progressed", f.ReceivedBytes, f.TotalBytes})
	}
	if f.DownloadPlace != 0 && f.DownloadPlace != c.shownMap.place {
		events = append(events, godot.Array{"download_queued", f.DownloadPlace})
	}
	c.shownMap = progress{f.ReceivedBytes, f.DownloadPlace}
	return events
}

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
		c.fetching[name] = progress{}
	}
	return refusal
}

// appendBlobEvents tells of the blobs that a script has asked for, and of each one's end once.
func (c *salientLink) appendBlobEvents(events godot.Array) godot.Array {
	if len(c.fetching) == 0 {
		return events
	}
	for _, blob := range c.blobs() {
		shown, waiting := c.fetching[blob.Name]
		if !waiting {
			continue
		}
		c.fetching[blob.Name] = progress{blob.ReceivedBytes, blob.Place}
		if blob.ReceivedBytes != shown.receivedBytes {
			events = append(events, godot.Array{"blob_progressed", blob.Name, blob.ReceivedBytes, blob.TotalBytes})
		}
		if blob.Place != 0 && blob.Place != shown.place {
			events = append(events, godot.Array{"blob_queued", blob.Name, blob.Place})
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

// awaitFileRequest returns the kind, the path and the handle, or nothing once requests have stopped. It and
// answerFileRequest are the only methods for another thread than the main one, and touch nothing but files.
func (c *salientLink) awaitFileRequest() godot.Array {
	request, ok := c.files.Next()
	if !ok {
		return nil
	}
	return godot.Array{request.Op, request.Path, request.Handle}
}

func (c *salientLink) answerFileRequest(size int64, data []byte) { c.files.Answer(size, data) }

package gdext

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// A progress is the download progress that was last signalled to scripts.
type progress struct {
	receivedBytes, place int
}

// appendMapSignals adds the signals for the progress of the map's download.
func (c *salientLink) appendMapSignals(signals godot.Array) godot.Array {
	f := c.frame
	if f.ReceivedBytes != c.shownMap.receivedBytes && f.TotalBytes > 0 {
		signals = append(signals, godot.Array{"download_progressed", f.ReceivedBytes, f.TotalBytes})
	}
	if f.DownloadPlace != 0 && f.DownloadPlace != c.shownMap.place {
		signals = append(signals, godot.Array{"download_queued", f.DownloadPlace})
	}
	c.shownMap = progress{f.ReceivedBytes, f.DownloadPlace}
	return signals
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

// appendBlobSignals adds the signals for the blobs that scripts have asked for. Each blob gets exactly one final
// signal.
func (c *salientLink) appendBlobSignals(signals godot.Array) godot.Array {
	if len(c.fetching) == 0 {
		return signals
	}
	for _, blob := range c.blobs() {
		shown, waiting := c.fetching[blob.Name]
		if !waiting {
			continue
		}
		c.fetching[blob.Name] = progress{blob.ReceivedBytes, blob.Place}
		if blob.ReceivedBytes != shown.receivedBytes {
			signals = append(signals, godot.Array{"blob_progressed", blob.Name, blob.ReceivedBytes, blob.TotalBytes})
		}
		if blob.Place != 0 && blob.Place != shown.place {
			signals = append(signals, godot.Array{"blob_queued", blob.Name, blob.Place})
		}
		switch blob.State {
		case client.BlobFetched:
			signals = append(signals, godot.Array{"blob_fetched", blob.Name, blob.Data})
		case client.BlobFailed:
			signals = append(signals, godot.Array{"blob_failed", blob.Name, blob.Err.Error()})
		default:
			continue
		}
		delete(c.fetching, blob.Name)
	}
	return signals
}

// awaitFileRequest returns the kind, the path and the handle, or nothing once requests have stopped. Only it and
// answerFileRequest may be called off the main thread, and they touch nothing but files.
func (c *salientLink) awaitFileRequest() godot.Array {
	request, ok := c.files.Next()
	if !ok {
		return nil
	}
	return godot.Array{request.Op, request.Path, request.Handle}
}

func (c *salientLink) answerFileRequest(size int64, data []byte) { c.files.Answer(size, data) }

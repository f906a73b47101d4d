package record

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/salient-net/salient/core/recording/replay"
)

func TestAFullDiskStopsTheRecordingWithOneWarningAndTheNextMatchTriesAgain(t *testing.T) {
	// The limit on a file's size makes a write stop partway and fail, as a full disk does.
	var unlimited syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &unlimited); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 80_000, Max: unlimited.Max}); err != nil {
		t.Fatal(err)
	}
	defer syscall.Setrlimit(syscall.RLIMIT_FSIZE, &unlimited) //nolint:errcheck // it only goes back to what it was
	dir := t.TempDir()
	r, log := open(t, Config{Path: filepath.Join(dir, "m.srep")})
	m := begin(t, r, "long")
	play(r, m, 1800)
	await(t, "the disk is full", func() bool { return log.count("file too large") > 0 })
	play(r, m, 400)
	play(r, begin(t, r, "short"), 60)
	r.Close()
	if cut := verified(t, filepath.Join(dir, "m.srep")); cut.Whole() || log.count("WARN") != 1 {
		t.Errorf("the log has %s", log.text.String())
	}
	if next := verified(t, filepath.Join(dir, "m-0002.srep")); !next.Whole() {
		t.Error("the next match is cut short")
	}
}

func TestADiskThatHangsStopsTheRecordingButNeverATick(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	r, log := open(t, Config{Path: pipe})
	m := begin(t, r, "long")
	r.End()
	for log.count("the disk is too slow") == 0 { // each match queues a few chunks
		r.Begin(m.World, m.Frame, replay.Match{Mode: "short", Seed: 1})
		play(r, m, 1)
		await(t, "the encoder has it", func() bool { return len(r.wake) == 0 })
	}
	reading, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	signature := make([]byte, len(replay.Signature()))
	if _, err := io.ReadFull(reading, signature); err != nil || string(signature) != string(replay.Signature()) {
		t.Errorf("the pipe gives %q: %v", signature, err)
	}
	go io.Copy(io.Discard, reading) //nolint:errcheck // it ends when the pipe is closed
	r.Close()
	reading.Close()
}

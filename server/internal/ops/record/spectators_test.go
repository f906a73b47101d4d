package record

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
)

func listen(t *testing.T) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func watch(t *testing.T, l net.Listener, password string) *http.Response {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+l.Addr().String(), nil)
	send := http.DefaultClient.Do
	if password != "" {
		send = func(r *http.Request) (*http.Response, error) {
			return securehttp.Do(r, securehttp.Spectators, password)
		}
	}
	response, err := send(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func (b *delayBuffer) added() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.dropped + len(b.entries)
}

func TestSpectatorsNeedAPasswordOrADelay(t *testing.T) {
	for delay, cause := range map[time.Duration]string{0: "a password or a delay", -time.Second: "from 0 to", time.Hour: "from 0 to"} {
		l := listen(t)
		if _, err := Open(Config{Watch: l, WatchDelay: delay}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("a delay of %v: %v", delay, err)
		}
		if err := l.Close(); !errors.Is(err, net.ErrClosed) {
			t.Errorf("the listener was left open")
		}
	}
}

func TestASpectatorWithThePasswordJoinsAtTheNewestSegmentAndGetsNoInputs(t *testing.T) {
	l := listen(t)
	r, _ := open(t, Config{Watch: l, WatchPassword: "sesame"})
	m := begin(t, r, "live")
	play(r, m, 540)
	await(t, "three segments are out", func() bool { return r.encoder.spectators.added() == 3 })
	for _, wrong := range []string{"", "sesam"} {
		response := watch(t, l, wrong)
		if body, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusUnauthorized || bytes.Contains(body, replay.Signature()) {
			t.Errorf("the password %q gets %s", wrong, response.Status)
		}
	}
	response := watch(t, l, "sesame")
	play(r, m, 100)
	r.End()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	seen, err := read(body)
	if err != nil {
		t.Fatal(err)
	}
	if sizes := seen.Sizes(); seen.First() != 360 || seen.Last() != 640 || !seen.Whole() || sizes.Inputs+sizes.KeyFrames > 0 {
		t.Errorf("the spectator has the ticks %d to %d, in %+v", seen.First(), seen.Last(), sizes)
	}
	if c, err := seen.Seek(0); err != nil || c.State().Members[3].Name != "Bot 4" || string(c.State().Messages[0].Data) != "6" {
		t.Errorf("the state on joining is %+v: %v", c, err)
	}
}

func TestASpectatorGetsNoneOfWhatTheGameKeepsFromAnEnemy(t *testing.T) {
	l, path := listen(t), filepath.Join(t.TempDir(), "m.srep")
	r, _ := open(t, Config{Path: path, Watch: l, WatchPassword: "sesame"})
	m := replaytest.NewOf(t, examples.Game, "courtyard", 4)
	r.Begin(m.World, m.Frame, m.Info)
	response := watch(t, l, "sesame")
	play(r, m, 150)
	r.End()
	stream, streamErr := io.ReadAll(response.Body)
	closeErr := r.Close()
	file, err := os.ReadFile(path)
	if err := errors.Join(streamErr, closeErr, err); err != nil {
		t.Fatal(err)
	}
	for wantSecret, data := range map[bool][]byte{true: file, false: stream} {
		seen, err := read(data)
		if err != nil {
			t.Fatal(err)
		}
		end, err := seen.Seek(seen.Last())
		if err != nil {
			t.Fatal(err)
		}
		snapshot, _ := end.Snapshots()
		cooldown := seen.Declaration.Player.Field("dash.cooldown_ticks")
		if slices.ContainsFunc(snapshot.Players, func(p replay.Player) bool { return cooldown.Int(p.State.Words[:], 0) != 0 }) != wantSecret {
			t.Errorf("the owner's cooldown should be there: %v", wantSecret)
		}
	}
}

func TestADelayHoldsEverythingBackEvenFromOneWhoHasThePassword(t *testing.T) {
	l := listen(t)
	r, _ := open(t, Config{Watch: l, WatchPassword: "sesame", WatchDelay: MaxWatchDelay})
	play(r, begin(t, r, "secret"), 360)
	await(t, "two segments wait", func() bool { return r.encoder.spectators.added() == 2 })
	response := watch(t, l, "sesame")
	want := append(replay.Signature(), replay.KeepAlive()...)
	got := make([]byte, len(want))
	if _, err := io.ReadFull(response.Body, got); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the stream starts with %q: %v", got, err)
	}
	r.Close()
	if rest, _ := io.ReadAll(response.Body); len(bytes.ReplaceAll(rest, replay.KeepAlive(), nil)) > 0 {
		t.Errorf("closing let out %d bytes", len(rest))
	}
}

func TestTheDelayBufferReleasesOnTimeAndIsBounded(t *testing.T) {
	b, start := &delayBuffer{delay: time.Minute}, time.Unix(0, 0)
	at := func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
	for i := range 3 {
		b.add(chunk{record: make([]byte, 10), last: i == 2}, at(3*i))
	}
	for seconds, want := range map[int]int{0: 0, 60: 0, 62: 0, 63: 1, 66: 3} {
		if got := b.start(at(seconds)); got != want {
			t.Errorf("at %d s a spectator starts at chunk %d, not %d", seconds, got, want)
		}
	}
	if _, early, _ := b.get(1, at(63).Add(-1)); early {
		t.Error("a chunk is due early")
	}
	if _, due, _ := b.get(1, at(63)); !due {
		t.Error("a chunk is late")
	}
	b.add(chunk{}, at(61).Add(maxLag))
	if _, _, lost := b.get(0, at(200)); !lost || len(b.entries) != 3 {
		t.Errorf("%d chunks are kept for a spectator who lags", len(b.entries))
	}
	large := make([]byte, maxBufferBytes/4)
	for range 9 {
		b.add(chunk{record: large}, at(200))
		if b.bytes > maxBufferBytes {
			t.Fatalf("the delay buffer has %d bytes", b.bytes)
		}
	}
}

func TestSpectatorsAreLimitedAndOneWhoLeavesMakesRoom(t *testing.T) {
	l := listen(t)
	r, _ := open(t, Config{Watch: l, WatchDelay: time.Minute})
	var last *http.Response
	for range maxSpectators {
		last = watch(t, l, "")
		if last.StatusCode != http.StatusOK {
			t.Fatal(last.Status)
		}
	}
	if extra := watch(t, l, ""); extra.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("one too many gets %s", extra.Status)
	}
	last.Body.Close()
	await(t, "there is room", func() bool { return r.encoder.spectators.spectators.Load() < maxSpectators })
	if next := watch(t, l, ""); next.StatusCode != http.StatusOK {
		t.Errorf("the next gets %s", next.Status)
	}
}

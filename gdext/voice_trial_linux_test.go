package gdext

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/gdext/internal/audio/speechtest"
	"github.com/salient-net/salient/gdext/internal/godottest"
	"github.com/salient-net/salient/server"
)

// trialRate is Godot's default mix rate.
const trialRate = 44100

// pulseScript makes one device of four channels, so that a single recording has the mouth and the ear on one clock. The
// first channel is the air at the speaker's microphone, and the last two are the listener's headphones.
const pulseScript = `load-module module-native-protocol-unix socket=%s auth-anonymous=1
load-module module-null-sink sink_name=air rate=44100 channels=4 channel_map=aux0,aux1,aux2,aux3 norewinds=1
load-module module-remap-sink sink_name=mouth master=air channels=1 master_channel_map=aux0 channel_map=mono remix=no
load-module module-remap-sink sink_name=ear master=air channels=2 master_channel_map=aux2,aux3 channel_map=left,right remix=no
load-module module-remap-source source_name=microphone master=air.monitor channels=1 master_channel_map=aux0 channel_map=mono remix=no
set-default-sink ear
set-default-source microphone
`

// BenchmarkVoiceFromMouthToEar speaks into the microphone of one Godot and records the loudspeakers of another, each at
// 80 ms, 10 ms of jitter and 2% loss from the server. The devices are those of a PulseAudio of its own.
func BenchmarkVoiceFromMouthToEar(b *testing.B) {
	said := slices.Concat(speechtest.Orders(b, trialRate), speechtest.Reply(b, trialRate), speechtest.Orders(b, trialRate))
	for _, c := range []struct {
		name, settings string
		// longest is the target for the delay, or zero if the speech only has to be recognizable.
		longest     time.Duration
		speakerArgs []string
	}{
		{"demo_settings", demoAudioSettings(b), 200 * time.Millisecond, nil},
		{"godot_defaults", "driver/enable_input=true\n", 0, nil},
		{"microphone_of_godot_4.4", demoAudioSettings(b), 0, []string{"--through-bus"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			call := startCall(b, c.settings, c.speakerArgs...)
			mouth, ear := record(b, said)
			played, concealed := call.hangUp()
			heard := speechtest.Compare(mouth, ear, trialRate)
			b.Logf("%v; %d of %d frames concealed", heard, concealed, played)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(heard.MedianDelay().Milliseconds()), "delay-ms")
			b.ReportMetric(heard.Likeness, "likeness")
			b.ReportMetric(100*heard.Dropouts, "dropouts-%")
			b.ReportMetric(100*float64(concealed)/float64(played), "concealed-%")
			if heard.Likeness < speechtest.Recognizable || heard.Dropouts >= 0.01 {
				b.Error("the speech is damaged")
			}
			if c.longest > 0 && (heard.MedianDelay() >= c.longest || 100*concealed >= played) {
				b.Errorf("the delay is not under %v, or not under 1%% of the frames are concealed", c.longest)
			}
		})
	}
}

// BenchmarkVoiceEcho has the speaker's game play speech through loudspeakers, straight into their microphone.
func BenchmarkVoiceEcho(b *testing.B) {
	played := writeTemp(b, speechtest.ToPCM(speechtest.Reply(b, trialRate)))
	echoDB := func(args ...string) float64 {
		call := startCall(b, demoAudioSettings(b), append(args, "--loudspeakers", played)...)
		_, ear := record(b, make([]float32, 12*trialRate))
		call.hangUp()
		return speechtest.Level(ear[6*trialRate:])
	}
	cancelledDB := echoDB("--no-echo-cancelling") - echoDB()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cancelledDB, "cancelled-dB")
	if cancelledDB < 20 {
		b.Errorf("echo cancelling takes only %.0f dB from the echo", cancelledDB)
	}
}

func demoAudioSettings(t testing.TB) string {
	_, section, _ := strings.Cut(readText(t, demoDir+"/project.godot"), "[audio]\n")
	section, _, _ = strings.Cut(section, "\n[")
	return section
}

func writeTemp(t testing.TB, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// startPulseAudio runs a sound server on a private socket, and points every later process at it.
func startPulseAudio(t testing.TB) {
	t.Helper()
	home := t.TempDir()
	socket := filepath.Join(home, "socket")
	t.Setenv("PULSE_SERVER", "unix:"+socket)
	t.Setenv("PULSE_COOKIE", filepath.Join(home, "cookie"))
	daemon := exec.CommandContext(t.Context(), "pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1",
		"--disable-shm", "--file", writeTemp(t, fmt.Appendf(nil, pulseScript, socket)))
	daemon.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	if err := daemon.Start(); err != nil {
		t.Fatal("install pulseaudio and pulseaudio-utils: ", err)
	}
	t.Cleanup(func() { _ = daemon.Wait() }) // It is killed.
	for range 100 {
		if source, _ := exec.CommandContext(t.Context(), "pactl", "get-default-source").Output(); string(source) == "microphone\n" {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("PulseAudio did not start")
}

// A call is two Godots in one match, one of which is talking.
type call struct {
	t                 testing.TB
	project           *godottest.Project
	speaker, listener *godottest.Run
}

func startCall(t testing.TB, audioSettings string, speakerArgs ...string) *call {
	t.Helper()
	c := &call{t: t, project: emptyProject(t)}
	c.project.Copy("testdata", "test")
	c.project.Write("project.godot", "config_version=5\n[audio]\n"+audioSettings)
	startPulseAudio(t)
	t.Setenv("SALIENT_TEST_PORT", strconv.Itoa(int(serve(t, server.Config{Map: duelMap(t)}).Addr().Port())))
	args := []string{"--audio-driver", "PulseAudio", "--max-fps", "60", "--script", "test/voice_call.gd", "--"}
	c.listener = c.project.Start(90*60, args...)
	c.listener.Await("ready")
	c.speaker = c.project.Start(90*60, slices.Concat(args, []string{"--talk"}, speakerArgs)...)
	c.speaker.Await("ready")
	c.listener.Await("hearing")
	return c
}

func (c *call) hangUp() (played, concealed int) {
	c.t.Helper()
	c.project.Write("hang_up", "")
	if _, err := fmt.Sscan(c.listener.Await("frames:"), &played, &concealed); err != nil {
		c.t.Fatal(err)
	}
	c.speaker.Finish()
	c.listener.Finish()
	return played, concealed
}

// record says something, and returns what the microphone and the listener's ears got meanwhile.
func record(t testing.TB, said []float32) (mouth, ear []float32) {
	t.Helper()
	format := []string{"--raw", "--format=s16le", "--rate=" + strconv.Itoa(trialRate)}
	var recording bytes.Buffer
	recorder := exec.CommandContext(t.Context(), "parec", append(format, "--device=air.monitor", "--latency-msec=8",
		"--channels=4", "--channel-map=aux0,aux1,aux2,aux3")...)
	recorder.Stdout = &recording
	if err := recorder.Start(); err != nil {
		t.Fatal(err)
	}
	speech := writeTemp(t, speechtest.ToPCM(said))
	output, err := exec.CommandContext(t.Context(), "paplay", append(format, "--device=mouth", "--channels=1", speech)...).CombinedOutput()
	if err != nil {
		t.Fatalf("paplay: %v: %s", err, output)
	}
	time.Sleep(300 * time.Millisecond)
	_ = recorder.Process.Signal(os.Interrupt)
	if err := recorder.Wait(); err != nil {
		t.Fatal("parec: ", err)
	}
	for samples := speechtest.FromPCM(recording.Bytes()); len(samples) >= 4; samples = samples[4:] {
		mouth = append(mouth, samples[0])
		ear = append(ear, (samples[2]+samples[3])/2)
	}
	return mouth, ear
}

//go:build cgo

package cli

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// hostInTerminal starts a server whose controlling terminal goes when the file that it returns is closed.
func hostInTerminal(t *testing.T, command ...string) (h *hosted, terminal *os.File) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	check(err)
	t.Cleanup(func() { terminal.Close() })
	number, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPTN)
	check(cmp.Or(err, unix.IoctlSetPointerInt(int(terminal.Fd()), unix.TIOCSPTLCK, 0)))
	inner, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	check(err)
	defer inner.Close()
	h = &hosted{t: t, logPath: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(h.logPath)
	check(err)
	defer log.Close()
	h.Cmd = exec.CommandContext(t.Context(), command[0], append(command[1:], "--listen=127.0.0.1:0", "--map=courtyard", "--config=s.toml")...)
	h.Stdin = inner
	h.Stdout = log
	h.Stderr = log
	h.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(h.Start())
	t.Cleanup(func() { _ = h.Wait() })
	h.admin = h.logged(`admin API" at=(\S+)`)
	return h, terminal
}

func (h *hosted) hangUpWith(file string) {
	h.t.Helper()
	if err := cmp.Or(os.WriteFile("s.toml", []byte(file), 0o600), h.Process.Signal(syscall.SIGHUP)); err != nil {
		h.t.Fatal(err)
	}
}

func TestSIGHUPReloadsAndTellsSystemdButATerminalThatClosesStopsTheServer(t *testing.T) {
	binary := buildServer(t)
	inFolderWith(t, map[string]string{"s.toml": "name = 'day'"})
	folder, _ := os.Getwd()
	manager, err := net.ListenPacket("unixgram", "notify")
	if err != nil {
		t.Fatal(err)
	}
	defer manager.Close()
	t.Setenv("NOTIFY_SOCKET", filepath.Join(folder, "notify"))
	wantNotice := func(want string) {
		t.Helper()
		got := "WATCHDOG=1"
		for buffer := make([]byte, 4096); got == "WATCHDOG=1"; {
			_ = manager.SetDeadline(time.Now().Add(time.Minute))
			size, _, _ := manager.ReadFrom(buffer)
			got = string(buffer[:size])
		}
		if !strings.HasPrefix(got, want) {
			t.Fatalf("the service manager got %q, want %q", got, want)
		}
	}
	h, terminal := hostInTerminal(t, binary)
	wantNotice("READY=1")
	h.hangUpWith("name = 'night'")
	wantNotice("RELOADING=1")
	wantNotice("READY=1\nSTATUS=reloaded: name changed from \"day\" to \"night\": in effect now")
	h.hangUpWith("name = 'dawn'\nfill_bots = -1")
	wantNotice("RELOADING=1")
	wantNotice("READY=1\nSTATUS=the reload failed, and changed nothing: s.toml:2: fill_bots is -1")
	wantAll(t, h.do("status"), `^name +night$`)
	terminal.Close()
	wantNotice("STOPPING=1")
	if err := h.Wait(); err != nil || !strings.Contains(h.log(), "the terminal has closed") {
		t.Errorf("%v:\n%s", err, h.log())
	}
}

func TestUnderNohupAServerOutlivesItsTerminalAndStillReloads(t *testing.T) {
	binary := buildServer(t)
	inFolderWith(t, map[string]string{"s.toml": "name = 'day'"})
	h, terminal := hostInTerminal(t, "nohup", binary)
	terminal.Close()
	eventually(t, "a SIGHUP is taken for a host's", func() bool {
		h.hangUpWith("name = 'night'")
		time.Sleep(300 * time.Millisecond)
		return strings.Contains(h.log(), "SIGHUP: the settings were read again")
	})
	wantAll(t, h.do("status"), `^name +night$`)
}

//go:build cgo

package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// openTerminal returns the two ends of a new pseudo-terminal.
func openTerminal(t *testing.T) (keyboard, terminal *os.File) {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	t.Cleanup(func() { keyboard.Close() })
	must(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	t.Cleanup(func() { terminal.Close() })
	return keyboard, terminal
}

func TestABackgroundJobKeepsRunningAndReadsOnceItIsInTheForeground(t *testing.T) {
	keyboard, terminal := openTerminal(t)
	shell, err := exec.LookPath("bash")
	must(t, err)
	h := hostWith(t, buildServer(t), func(c *exec.Cmd) {
		// The shell finds its terminal on standard error.
		c.Args = append([]string{shell, "-c", `exec 2>&0; set -m; "$@" 2>&1 & echo "job $!"; read -r; fg`, "bash"}, c.Args...)
		c.Path = shell
		c.Stdin = terminal
		c.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	})
	job, err := strconv.Atoi(h.logged(`job (\d+)`))
	must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			_ = syscall.Kill(job, syscall.SIGKILL)
		}
	})
	h.logged(`(server started)`)
	h.do("map", "courtyard") // by the end of this, it has tried to read
	wantAll(t, h.do("status"), "courtyard")
	_, err = io.WriteString(keyboard, "\nstop\n")
	must(t, err)
	h.logged(`(admin=console)`)
	must(t, h.Wait())
}

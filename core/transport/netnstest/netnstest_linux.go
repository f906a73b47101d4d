package netnstest

import (
	"net"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// Enter reports whether the test is in a network namespace of its own. If not, it runs the test again
// in one, which needs no root.
func Enter(t *testing.T) bool {
	const marker = "NETNSTEST_INSIDE"
	if os.Getenv(marker) != "" {
		changeInterface(t, "lo", unix.SIOCSIFFLAGS, func(r *unix.Ifreq) { r.SetUint16(unix.IFF_UP) })
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), marker+"=1")
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
	}
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("in a user and network namespace, which the system must allow: %v\n%s", err, output)
	}
	return false
}

func changeInterface(t *testing.T, name string, request uint, fill func(*unix.Ifreq)) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	require(t, err)
	defer unix.Close(fd)
	r, err := unix.NewIfreq(name)
	require(t, err)
	fill(r)
	require(t, unix.IoctlIfreq(fd, request, r))
}

// SetAddress replaces the machine's address. The whole prefix is routed to the machine, with that address as the source.
func SetAddress(t *testing.T, text string) {
	prefix := netip.MustParsePrefix(text)
	changeInterface(t, "lo:1", unix.SIOCSIFADDR, func(r *unix.Ifreq) { require(t, r.SetInet4Addr(prefix.Addr().AsSlice())) })
	changeInterface(t, "lo:1", unix.SIOCSIFNETMASK, func(r *unix.Ifreq) { require(t, r.SetInet4Addr(net.CIDRMask(prefix.Bits(), 32))) })
}

func require(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

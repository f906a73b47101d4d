package netnstest

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// IP runs iproute2's ip on each line of commands, in the namespace of the calling thread.
func IP(t *testing.T, commands ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "ip", "-batch", "-")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n"))
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("ip %q: %v\n%s", commands, err, output)
	}
}

// A LAN is one link between the test's namespace, in which its interface is lan0, and other machines.
type LAN struct {
	t        *testing.T
	machines int
}

// NewLAN gives the test's own machine these addresses, such as 192.0.2.1/24 or fe80::1/64. No interface on a LAN gets
// a link-local address unless it is given one. Call it only after Enter.
func NewLAN(t *testing.T, addresses ...string) *LAN {
	IP(t, "link add name lan0 address 02:00:00:00:00:01 type bridge mcast_snooping 0")
	bringUp(t, "lan0", addresses)
	return &LAN{t: t}
}

func bringUp(t *testing.T, device string, addresses []string) {
	commands := []string{"link set dev " + device + " addrgenmode none", "link set dev " + device + " up"}
	for _, address := range addresses {
		option := "broadcast +"
		if strings.Contains(address, ":") {
			option = "nodad"
		}
		commands = append(commands, fmt.Sprintf("address add %s dev %s %s", address, device, option))
	}
	IP(t, commands...)
}

// A Machine is a network namespace on a LAN, with the interface eth0.
type Machine struct {
	work chan func()
}

// Machine adds a machine that has these addresses, and lasts as long as the test.
func (l *LAN) Machine(addresses ...string) *Machine {
	t := l.t
	m := &Machine{work: make(chan func())}
	go func() {
		runtime.LockOSThread() // never unlocked, so that the thread ends with its namespace
		for work := range m.work {
			work()
		}
	}()
	t.Cleanup(func() { close(m.work) })
	var err error
	var thread int
	m.Do(func() { thread, err = unix.Gettid(), unix.Unshare(unix.CLONE_NEWNET) })
	require(t, err)

	l.machines++
	port := fmt.Sprint("port", l.machines)
	IP(t, fmt.Sprintf("link add name %s type veth peer name eth0 netns %d", port, thread),
		"link set dev "+port+" addrgenmode none", "link set dev "+port+" master lan0 up")
	m.Do(func() {
		IP(t, "link set dev lo up")
		bringUp(t, "eth0", addresses)
		awaitCarrier(t, "eth0")
	})
	awaitCarrier(t, port)
	awaitCarrier(t, "lan0")
	return m
}

// awaitCarrier waits until the kernel has noticed that a link is up. Until then it drops datagrams.
func awaitCarrier(t *testing.T, device string) {
	for began := time.Now(); time.Since(began) < 10*time.Second; time.Sleep(10 * time.Millisecond) {
		state, _ := exec.CommandContext(t.Context(), "ip", "link", "show", "dev", device).Output()
		if strings.Contains(string(state), "state UP") {
			return
		}
	}
	t.Errorf("%s has no carrier", device)
}

// Do runs work on the machine, and waits for it. The sockets that it opens and the programs that it starts stay
// there, but the goroutines that it starts do not. It must not call t.Fatal.
func (m *Machine) Do(work func()) {
	done := make(chan struct{})
	m.work <- func() {
		defer close(done)
		work()
	}
	<-done
}

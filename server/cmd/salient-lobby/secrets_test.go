package main

import (
	"bytes"
	"crypto/tls"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

var oldSecret, newSecret = strings.Repeat("old1", 8), strings.Repeat("new2", 8)

const serverCredential = "SALIENT_LOBBY_SERVER_CREDENTIAL="

func TestPlainHTTPForOtherMachinesIsRefusedWithTheFix(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, address := range []string{"0.0.0.0:0", ":0", "[::]:0", "192.0.2.1:0", "10.0.0.1:0"} {
		for _, line := range []string{"--listen ", "--check --listen "} {
			fails(t, line+address, "give --tls-cert and --tls-key")
		}
	}
	wantNoFiles(t)
}

// pretendPostgres takes one connection after another, and sends on what follows the request for TLS. With no
// certificate it says that it has no TLS.
func pretendPostgres(t *testing.T, certificates []tls.Certificate) (port string, heard <-chan []byte) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	messages := make(chan []byte, 100)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			message := make([]byte, 1024)
			size, _ := conn.Read(message)
			if isTLSRequest := size == 8; isTLSRequest && certificates == nil {
				_, _ = io.WriteString(conn, "N")
				_, _ = conn.Read(message)
			} else if isTLSRequest {
				_, _ = io.WriteString(conn, "S")
				_, _ = tls.Server(conn, &tls.Config{Certificates: certificates}).Read(message)
			}
			messages <- message
			conn.Close()
		}
	}()
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return port, messages
}

// readPEM drops the byte order mark that certify writes.
func readPEM(t *testing.T, path string) []byte {
	text, err := os.ReadFile(path)
	check(t, err)
	return bytes.TrimPrefix(text, []byte("\ufeff"))
}

func TestADatabaseThatDoesNotProveItsNameIsToldNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	certify(t, time.Unix(1000, 0))
	stranger, err := tls.X509KeyPair(readPEM(t, "cert.pem"), readPEM(t, "key.pem"))
	check(t, err)
	for _, certificates := range [][]tls.Certificate{nil, {stranger}} {
		port, heard := pretendPostgres(t, certificates)
		// This address reaches loopback, but the lobby does not recognize it as loopback.
		line := "credential list --database postgres://the-user:hunter2@0.0.0.0:" + port + "/salient"
		fails(t, line, "sslrootcert=FILE")
		if message := <-heard; bytes.Contains(message, []byte("the-user")) || len(heard) > 0 {
			t.Errorf("it was told %q, and called %d times more", bytes.TrimRight(message, "\x00"), len(heard))
		}
		if certificates == nil {
			fails(t, line+"?sslmode=disable", "--database")
			if !bytes.Contains(<-heard, []byte("the-user")) {
				t.Error("sslmode=disable was not followed")
			}
		}
	}
}

func TestAChangedCredentialIsRevokedWhenTheLastLobbyThatHasItStops(t *testing.T) {
	t.Chdir(t.TempDir())
	wantAccepted := func(by *process, wantOld, wantNew bool) {
		t.Helper()
		oldErr := by.report(t, oldSecret, 0)
		newErr := by.report(t, newSecret, 0)
		if (oldErr == nil) != wantOld || (newErr == nil) != wantNew {
			t.Errorf("the old credential got %v, and the new one %v", oldErr, newErr)
		}
	}
	first := start(t, serverCredential+oldSecret)
	second := start(t, serverCredential+oldSecret)
	wantAccepted(first, true, false)
	updated := start(t, serverCredential+newSecret)
	wantAccepted(first, true, true)
	check(t, first.end(syscall.SIGTERM))
	wantAccepted(updated, true, true)
	check(t, second.end(syscall.SIGTERM))
	wantAccepted(updated, false, true)

	both := start(t, serverCredential+newSecret+" "+oldSecret)
	check(t, updated.end(syscall.SIGTERM))
	wantAccepted(both, true, true)
	check(t, both.end(syscall.SIGTERM))
	wantAccepted(start(t), false, false)
}

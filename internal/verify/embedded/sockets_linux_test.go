package embedded

import (
	"net"
	"os"
	"strconv"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// listening returns the address of every socket, of any family, on which this process listens.
func listening(t *testing.T) []string {
	t.Helper()
	descriptors, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Fatal(err)
	}
	var addresses []string
	for _, entry := range descriptors {
		fd, _ := strconv.Atoi(entry.Name())
		if accepts, _ := syscall.GetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_ACCEPTCONN); accepts != 1 {
			continue
		}
		address := "not IPv4"
		if name, _ := syscall.Getsockname(fd); name != nil {
			if inet, ok := name.(*syscall.SockaddrInet4); ok {
				address = "http://" + (&net.TCPAddr{IP: inet.Addr[:], Port: inet.Port}).String()
			}
		}
		addresses = append(addresses, address)
	}
	return addresses
}

func TestListensOnOneLoopbackPort(t *testing.T) {
	server := startServer(t)
	if diff := cmp.Diff([]string{server.Config().Host}, listening(t)); diff != "" {
		t.Error(diff)
	}
	if err := server.Stop(); err != nil || len(listening(t)) > 0 {
		t.Errorf("after Stop: %v, listening on %v", err, listening(t))
	}
}

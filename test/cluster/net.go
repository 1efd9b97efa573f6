package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	loopback = "127.0.0.1"

	// Ports come from below the kernel's ephemeral range, so that no outgoing
	// connection takes one while its server starts or restarts.
	firstPort, portCount = 20000, 12000
)

// reserved holds the UDP port of each TCP port that was handed out. That keeps it from being handed
// out again, also by another test process, while its server is not yet or no longer listening.
var reserved struct {
	sync.Mutex
	ports []net.PacketConn
}

// FreeAddress returns an unused loopback host:port, which stays reserved until this process ends.
func FreeAddress() (string, error) {
	reserved.Lock()
	defer reserved.Unlock()
	start := rand.IntN(portCount)
	for i := range portCount {
		address := net.JoinHostPort(loopback, strconv.Itoa(firstPort+(start+i)%portCount))
		port, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		reserved.ports = append(reserved.ports, port)
		if l, err := net.Listen("tcp", address); err == nil {
			return address, l.Close()
		}
	}
	return "", errors.New("no free port on the loopback interface")
}

// FreeAddresses sets each of its arguments to a FreeAddress.
func FreeAddresses(addresses ...*string) error {
	for _, a := range addresses {
		var err error
		if *a, err = FreeAddress(); err != nil {
			return err
		}
	}
	return nil
}

// Get returns the body served at a plain HTTP address. Any status but 200 is an error.
func Get(ctx context.Context, address, path string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, nil)
	if err != nil {
		return "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", req.URL, resp.Status, body)
	}
	return string(body), err
}

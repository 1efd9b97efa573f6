package githubsim

import (
	"context"
	"crypto/tls"
	"net"
	"sync/atomic"
)

// A listener hands out connections that can be silenced.
type listener struct {
	net.Listener
	// Connections accepted in an earlier epoch are silent.
	epoch atomic.Int64
}

func (l *listener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &conn{Conn: c, listener: l, epoch: l.epoch.Load()}, nil
}

type conn struct {
	net.Conn
	listener *listener
	epoch    int64
	exempt   atomic.Bool
}

func (c *conn) silent() bool { return c.epoch != c.listener.epoch.Load() && !c.exempt.Load() }

func (c *conn) Read(p []byte) (int, error) {
	for {
		n, err := c.Conn.Read(p)
		if !c.silent() {
			return n, err
		}
		if err != nil {
			return 0, err
		}
	}
}

func (c *conn) Write(p []byte) (int, error) {
	if c.silent() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

type connKey struct{}

func withConn(ctx context.Context, c net.Conn) context.Context {
	if t, ok := c.(*tls.Conn); ok {
		c = t.NetConn()
	}
	return context.WithValue(ctx, connKey{}, c)
}

// neverSilence exempts the connection that carries a request.
func neverSilence(ctx context.Context) {
	if c, ok := ctx.Value(connKey{}).(*conn); ok {
		c.exempt.Store(true)
	}
}

// SilenceConnections makes every open connection swallow all traffic without
// closing, like a firewall that lost its state. New connections work.
func (s *Server) SilenceConnections() { s.listener.epoch.Add(1) }

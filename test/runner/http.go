package runner

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

const (
	connectAttempts = 240
	connectPause    = 250 * time.Millisecond
)

// HTTP returns a Transport that holds one request open to the address in the
// JIT config, bypassing any proxy. The simulator sees the connection close
// however the process dies.
func HTTP() Transport { return overHTTP{} }

type overHTTP struct{}

func (overHTTP) Connect(ctx context.Context, config githubsim.JITConfig) (Conn, error) {
	resp, err := open(ctx, config)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return streamConn{resp.Body, json.NewDecoder(resp.Body)}, nil
	}
	_ = resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusUnauthorized:
		return nil, githubsim.ErrJITConfigRefused
	case http.StatusUpgradeRequired:
		return nil, githubsim.ErrRunnerOutdated
	default:
		return nil, fmt.Errorf("unexpected status %s", resp.Status)
	}
}

// open keeps trying while the simulator is out of reach, as it may be from a
// container whose network has just come up.
func open(ctx context.Context, config githubsim.JITConfig) (*http.Response, error) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(config.CA))
	client := &http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
	}}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, config.URL+githubsim.RunnerPath, http.NoBody)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+config.Secret)
	for attempt := 1; ; attempt++ {
		resp, err := client.Do(req)
		if err == nil || attempt == connectAttempts {
			return resp, err
		}
		select {
		case <-time.After(connectPause):
		case <-ctx.Done():
			return nil, errors.Join(err, ctx.Err())
		}
	}
}

type streamConn struct {
	body   io.Closer
	events *json.Decoder
}

func (c streamConn) Next() (githubsim.RunnerEvent, error) {
	var e githubsim.RunnerEvent
	err := c.events.Decode(&e)
	return e, err
}

func (c streamConn) Close() { _ = c.body.Close() }

package runner

import (
	"context"

	"github.com/provider-gha/provider-gha/test/githubsim"
)

// InProcess returns a Transport that calls the simulator directly. It needs no
// socket, and a killed job is in the ledger before Run returns.
func InProcess(s *githubsim.Server) Transport { return inProcess{s} }

type inProcess struct{ server *githubsim.Server }

func (t inProcess) Connect(ctx context.Context, config githubsim.JITConfig) (Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c, err := t.server.ConnectRunner(config.Secret)
	if err != nil {
		return nil, err
	}
	return directConn{c, ctx.Done()}, nil
}

type directConn struct {
	*githubsim.RunnerConn
	done <-chan struct{}
}

func (c directConn) Next() (githubsim.RunnerEvent, error) {
	select {
	case e := <-c.Events:
		return e, nil
	case <-c.done:
		return githubsim.RunnerEvent{}, context.Canceled
	}
}

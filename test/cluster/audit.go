package cluster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"time"
)

const (
	auditFile       = "audit.jsonl"
	auditPolicyFile = "audit-policy.yaml"
	auditPolicy     = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: Metadata
  verbs: [create, update, patch, delete, deletecollection]
`
)

// A Write is a request to change something, whether or not it had any effect.
type Write struct {
	Time time.Time
	User string
	Verb string

	// Resource includes any subresource, as in "pods/status".
	Resource  string
	Namespace string
	Name      string

	// Code is the HTTP status of the answer.
	Code int
}

// Writes are in the order in which they finished.
type Writes []Write

// Where returns the writes for which keep is true.
func (ws Writes) Where(keep func(Write) bool) Writes {
	var kept Writes
	for _, w := range ws {
		if keep(w) {
			kept = append(kept, w)
		}
	}
	return kept
}

// By returns one user's writes.
func (ws Writes) By(user string) Writes {
	return ws.Where(func(w Write) bool { return w.User == user })
}

// A WriteKind is what Count groups writes by.
type WriteKind struct{ User, Verb, Resource string }

// Count returns the number of writes of each kind.
func (ws Writes) Count() map[WriteKind]int {
	counts := map[WriteKind]int{}
	for _, w := range ws {
		counts[WriteKind{User: w.User, Verb: w.Verb, Resource: w.Resource}]++
	}
	return counts
}

// An Audit reads the API server's audit log from a fixed point on.
type Audit struct {
	file   string
	offset int64
}

// Audit starts counting writes now. The cluster needs Options.Audit.
func (c *Cluster) Audit() (*Audit, error) {
	info, err := os.Stat(c.file(auditFile))
	if err != nil {
		return nil, fmt.Errorf("no audit log; start the cluster with Options.Audit: %w", err)
	}
	return &Audit{file: c.file(auditFile), offset: info.Size()}, nil
}

// auditEvent is the part of an audit.k8s.io/v1 Event that a Write needs.
type auditEvent struct {
	Verb             string
	StageTimestamp   time.Time
	User             struct{ Username string }
	ImpersonatedUser *struct{ Username string }
	ObjectRef        struct{ Resource, Subresource, Namespace, Name string }
	ResponseStatus   struct{ Code int }
}

// Writes returns all writes since the Audit began. The server logs a write
// just after it has answered.
func (a *Audit) Writes() (Writes, error) {
	f, err := os.Open(a.file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if _, err := f.Seek(max(a.offset-1, 0), io.SeekStart); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(f)
	if err != nil {
		return nil, err
	}
	if a.offset > 0 {
		// The Audit may have begun while the server was in the middle of a line.
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var writes Writes
	// The last line may still be on its way.
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
		var e auditEvent
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("cannot parse the audit log: %w", err)
		}
		if e.ImpersonatedUser != nil {
			e.User = *e.ImpersonatedUser
		}
		writes = append(writes, Write{
			Time: e.StageTimestamp, User: e.User.Username, Verb: e.Verb, Code: e.ResponseStatus.Code,
			Resource:  path.Join(e.ObjectRef.Resource, e.ObjectRef.Subresource),
			Namespace: e.ObjectRef.Namespace, Name: e.ObjectRef.Name,
		})
	}
	return writes, nil
}

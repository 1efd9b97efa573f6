package cluster

import (
	"context"
	"net"
	"os"
	"strings"
)

// controllers leaves out those that watch over nodes: the stand-in node sends no heartbeat.
var controllers = []string{
	"clusterrole-aggregation-controller",
	"deployment-controller",
	"disruption-controller",
	"ephemeral-volume-controller",
	"garbage-collector-controller",
	"namespace-controller",
	"persistentvolumeclaim-protection-controller",
	"replicaset-controller",
	"resourcequota-controller",
	"serviceaccount-controller",
}

// VolumeControllers is the argument with which the controller manager also binds and releases volumes.
const VolumeControllers = "--controllers=persistentvolume-binder-controller,persistentvolume-protection-controller"

func (c *Cluster) runTool(ctx context.Context, tool string, env []string, args ...string) (*Process, error) {
	path, err := Tool(ctx, tool)
	if err != nil {
		return nil, err
	}
	return c.Run(Command{Name: tool, Path: path, Args: args, Env: env})
}

func (c *Cluster) startEtcd(ctx context.Context) error {
	var peer string
	if err := FreeAddresses(&c.etcdAddress, &peer); err != nil {
		return err
	}
	// Before 3.5 etcd runs on arm64 only when told to.
	p, err := c.runTool(ctx, "etcd", []string{"ETCD_UNSUPPORTED_ARCH=arm64"},
		"--data-dir="+c.file("etcd"),
		"--listen-client-urls=http://"+c.etcdAddress,
		"--advertise-client-urls=http://"+c.etcdAddress,
		"--listen-peer-urls=http://"+peer,
		"--initial-advertise-peer-urls=http://"+peer,
		"--initial-cluster=default=http://"+peer,
		"--unsafe-no-fsync",
		"--heartbeat-interval=20",
		"--election-timeout=100",
		"--quota-backend-bytes=8589934592",
		"--max-txn-ops=10000",
	)
	if err != nil {
		return err
	}
	return p.Await(ctx, func(ctx context.Context) error {
		_, err := Get(ctx, c.etcdAddress, "/health")
		return err
	})
}

func (c *Cluster) startAPIServer(ctx context.Context) error {
	path, err := Tool(ctx, "kube-apiserver")
	if err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(c.apiAddress)
	if err != nil {
		return err
	}
	c.apiCommand = Command{Name: "kube-apiserver", Path: path, Args: []string{
		"--etcd-servers=http://" + c.etcdAddress,
		"--bind-address=" + host,
		"--advertise-address=" + host,
		"--endpoint-reconciler-type=none",
		"--secure-port=" + port,
		"--tls-cert-file=" + c.file(certDir, certFile),
		"--tls-private-key-file=" + c.file(certDir, keyFile),
		"--token-auth-file=" + c.file(certDir, tokenFile),
		"--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + c.file(certDir, keyFile),
		"--service-account-signing-key-file=" + c.file(certDir, keyFile),
		"--service-cluster-ip-range=10.96.0.0/24",
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
		"--allow-privileged",
	}}
	c.apiCommand.Args = append(c.apiCommand.Args, c.options.APIServerArgs...)
	if c.options.Audit {
		if err := os.WriteFile(c.file(auditPolicyFile), []byte(auditPolicy), 0o600); err != nil {
			return err
		}
		c.apiCommand.Args = append(c.apiCommand.Args,
			"--audit-policy-file="+c.file(auditPolicyFile),
			"--audit-log-path="+c.file(auditFile),
			"--audit-log-maxsize=100000", // Megabytes: never rotate.
		)
	}
	return c.StartAPIServer(ctx)
}

// StopAPIServer kills the API server. Its data stays in etcd.
func (c *Cluster) StopAPIServer() {
	c.apiMu.Lock()
	defer c.apiMu.Unlock()
	c.apiServer.Kill()
}

// StartAPIServer brings the API server back at the same address and waits until it is ready.
func (c *Cluster) StartAPIServer(ctx context.Context) error {
	c.apiMu.Lock()
	defer c.apiMu.Unlock()
	if c.apiServer == nil || !c.apiServer.Running() {
		p, err := c.Run(c.apiCommand)
		if err != nil {
			return err
		}
		c.apiServer = p
	}
	return c.apiServer.Await(ctx, func(ctx context.Context) error {
		return c.Clientset.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
	})
}

func (c *Cluster) startControllerManager(ctx context.Context) error {
	kubeconfig, err := c.WriteKubeconfig(c.ConfigFor(UserControllerManager), "default")
	if err != nil {
		return err
	}
	p, err := c.runTool(ctx, "kube-controller-manager", nil, append([]string{
		"--kubeconfig=" + kubeconfig,
		"--controllers=" + strings.Join(controllers, ","),
		"--secure-port=0",
		"--leader-elect=false",
		"--kube-api-qps=2000",
		"--kube-api-burst=4000",
	}, c.options.ControllerManagerArgs...)...)
	if err != nil {
		return err
	}
	c.controllerManager = p
	return p.Await(ctx, c.acceptsPods(SystemNamespace))
}

// RestartControllerManager does what a real one does when an outage of the API server costs it its lease.
// Ours holds no lease. It would work on from stale caches, and could miss a pod's whole life.
func (c *Cluster) RestartControllerManager(ctx context.Context) error {
	c.controllerManager.Kill()
	return c.startControllerManager(ctx)
}

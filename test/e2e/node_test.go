//go:build e2e

package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis"
	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

const controllerManagerURL = "https://127.0.0.1:10257"

// boot starts GitHub, a registry, a one-node cluster and Crossplane.
func (w *world) boot() {
	for _, name := range []string{"kubectl", "helm", "crossplane", "redis-cli"} {
		w.must(os.MkdirAll(work("bin"), 0o755))
		w.must(os.Symlink(w.tool(name), work("bin", name)))
	}
	for name, value := range map[string]string{
		"PATH": work("bin") + ":" + os.Getenv("PATH"), "KUBECACHEDIR": work("kube"), "DOCKER_CONFIG": work("docker"),
		"GIT_CONFIG_GLOBAL": os.DevNull, "NO_PROXY": "*", "no_proxy": "*",
	} {
		w.must(os.Setenv(name, value))
	}

	var err error
	w.github, err = githubsim.Start(githubsim.Options{Addr: nodeIP + ":8443", TLS: true, Hosts: []string{nodeIP}}.Brisk())
	w.must(err)
	w.github.AddToken(token)
	w.startRegistry()
	if w.namespace != cluster.SystemNamespace {
		w.renameNamespace()
	}
	w.publishInBackground()
	w.startControlPlane()
	w.startNode()
	w.pushImages()
	w.seen = w.record()
	w.startGate()

	w.write(work("values.yaml"), w.testdata("crossplane-values.yaml"))
	w.sh(`helm install crossplane "$CHART" --namespace $NAMESPACE --create-namespace --values "$VALUES" --set image.tag=$TAG --wait --timeout 4m`,
		"CHART="+filepath.Join(w.tool("crossplane-source"), "cluster", "charts", "crossplane"),
		"VALUES="+work("values.yaml"), "TAG="+crossplaneTag, "NAMESPACE="+w.namespace,
		"HELM_CACHE_HOME="+work("helm"), "HELM_CONFIG_HOME="+work("helm"), "HELM_DATA_HOME="+work("helm"))
	w.apply(w.testdata("mirror.yaml"))
}

// publishInBackground follows the manual for one version after the other.
func (w *world) publishInBackground() {
	script := w.manual("docs/install.md", "Publish the packages")
	publish := func(source, version string) error {
		_, err := w.shell("set -e; cd \"$SOURCE\"\n"+script, "SOURCE="+source,
			"REGISTRY="+packageRegistry, "VERSION="+version, "ARCHES="+arch, "MAKEFLAGS=")
		return err
	}
	oldSource := w.oldSource()
	first := sync.OnceValue(func() error { return publish(oldSource, oldVersion) })
	installPlugin := w.manual("docs/install.md", "Install the plugin")
	w.pluginInstalled = sync.OnceValue(func() error {
		_, err := w.shell(installPlugin, "GOBIN="+work("bin"), "CGO_ENABLED=0")
		return err
	})
	second := sync.OnceValue(func() error { return errors.Join(first(), w.pluginInstalled(), publish(w.root, newVersion)) })
	w.published = map[string]func() error{oldVersion: first, newVersion: second}
	go second() //nolint:errcheck // The step that needs it gets the error.
}

// oldSource returns the tree that oldVersion is built from.
func (w *world) oldSource() string {
	if w.released {
		return w.tool("release-source")
	}
	return w.root
}

func (w *world) startControlPlane() {
	args := []string{
		"--enable-aggregator-routing", // Webhooks are reached at their pods.
		"--kubelet-preferred-address-types=InternalIP",
		"--disable-admission-plugins=TaintNodesByCondition",
	}
	if w.private {
		// The only node has the provider's image already, and would run it for a pod without a login.
		args = append(args, "--enable-admission-plugins=AlwaysPullImages")
	}
	managerArgs := []string{
		"--controllers=endpoints-controller,endpointslice-controller,root-ca-certificate-publisher-controller",
		"--bind-address=127.0.0.1", "--secure-port=10257", "--authorization-always-allow-paths=/debug/*",
	}
	if w.volumes {
		managerArgs = append(managerArgs, cluster.VolumeControllers)
	}
	var err error
	w.Cluster, err = cluster.Start(w.Context(), cluster.Options{
		AddToScheme:           apis.AddToScheme,
		APIAddress:            apiAddress,
		APIServerArgs:         args,
		ControllerManagerArgs: managerArgs,
	})
	w.must(err)
	w.must(os.Setenv("KUBECONFIG", w.Kubeconfig))
	w.start("kube-scheduler", w.tool("kube-scheduler"), nil, "--kubeconfig="+w.Kubeconfig, "--leader-elect=false", "--secure-port=0")
}

func (w *world) startNode() {
	w.write(work("containerd.toml"), w.testdata("containerd.toml"))
	w.write(work("cni", "pods.conflist"), w.testdata("cni.conflist"))
	w.write(work("kubelet.yaml"), w.testdata("kubelet.yaml"))
	for _, host := range []string{registryHost, "ghcr.io", "xpkg.crossplane.io"} {
		w.write(work("registries", host, "hosts.toml"), fmt.Sprintf("server = %[1]q\n[host.%[1]q]\n", "http://"+registryHost))
	}
	containerd := w.start("containerd", "containerd", nil, "--config="+work("containerd.toml"))
	w.must(containerd.Await(w.Context(), func(context.Context) error {
		_, err := os.Stat("/run/containerd/containerd.sock")
		return err
	}))
	kubelet := w.start("kubelet", w.tool("kubelet"), nil,
		"--config="+work("kubelet.yaml"), "--kubeconfig="+w.Kubeconfig, "--node-ip="+nodeIP,
		"--root-dir="+work("kubelet"), "--cert-dir="+work("kubelet", "pki"))
	w.must(kubelet.Await(w.Context(), func(ctx context.Context) error {
		return w.Client.Get(ctx, client.ObjectKey{Name: "node"}, &corev1.Node{})
	}))

	conn, err := new(net.ListenConfig).ListenPacket(w.life, "udp", nodeIP+":53")
	w.must(err)
	go resolve(w.life, conn, w.Client)
}

// resolve is the cluster's DNS. It answers a Service's name with its ready pods, as for a headless one.
func resolve(ctx context.Context, conn net.PacketConn, kube client.Reader) {
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	for buffer := make([]byte, 4096); ; {
		n, from, err := conn.ReadFrom(buffer)
		if err != nil {
			return
		}
		var m dnsmessage.Message
		if m.Unpack(buffer[:n]) != nil || len(m.Questions) != 1 {
			continue
		}
		q := m.Questions[0]
		m.Response, m.Authoritative, m.RecursionAvailable, m.Additionals = true, true, true, nil
		addresses := podsBehind(ctx, kube, q.Name.String())
		if len(addresses) == 0 {
			m.RCode = dnsmessage.RCodeNameError
		}
		for _, a := range addresses {
			if q.Type == dnsmessage.TypeA {
				m.Answers = append(m.Answers, dnsmessage.Resource{
					Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class},
					Body:   &dnsmessage.AResource{A: a.As4()},
				})
			}
		}
		if reply, err := m.Pack(); err == nil {
			_, _ = conn.WriteTo(reply, from) // The client asks again.
		}
	}
}

func podsBehind(ctx context.Context, kube client.Reader, name string) []netip.Addr {
	name, inCluster := strings.CutSuffix(name, ".svc.cluster.local.")
	service, namespace, _ := strings.Cut(name, ".")
	var slices discoveryv1.EndpointSliceList
	if !inCluster || kube.List(ctx, &slices, client.InNamespace(namespace), client.MatchingLabels{discoveryv1.LabelServiceName: service}) != nil {
		return nil
	}
	var addresses []netip.Addr
	for _, slice := range slices.Items {
		for _, e := range slice.Endpoints {
			if ptr.Deref(e.Conditions.Ready, true) {
				addresses = append(addresses, netip.MustParseAddr(e.Addresses[0]))
			}
		}
	}
	return addresses
}

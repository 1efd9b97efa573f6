package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/actions/scaleset"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"github.com/provider-gha/provider-gha/test/cluster"
	"github.com/provider-gha/provider-gha/test/runner"
)

const (
	floorName = "floor"
	// floorWorkers is as many runners as the provider starts at once.
	floorWorkers = 64
)

// A floor does the least that runs a job: it registers a runner and creates a Secret and a pod, and undoes
// the three when the pod has ended. It is told of jobs directly, keeps no record and survives no fault.
type floor struct {
	rig *rig
	// sets has the id of each scale set, by its label.
	sets map[string]int
	kube kubernetes.Interface
	// clients holds a library client for each worker, because one makes only one call at a time.
	clients chan *scaleset.Client

	serial atomic.Int64
	// runners has the id of each pod's runner.
	runners sync.Map
}

// floorSubject starts a floor with a scale set for each label. It calls the API server as the provider does: over
// protobuf, under its service account.
func (r *rig) floorSubject(ctx context.Context, labels ...string) (*subject, error) {
	site, err := r.site(ctx, floorName)
	if err != nil {
		return nil, err
	}
	f := &floor{rig: r, sets: map[string]int{}, clients: make(chan *scaleset.Client, floorWorkers)}
	for _, label := range labels {
		if f.sets[label], err = site.GitHub.AddScaleSet(site.Scope, "", label); err != nil {
			return nil, err
		}
	}
	s := &subject{Site: site, name: floorName, namespace: floorName, queued: f.queue}
	addClient := func(ctx context.Context, _ int) error { return f.addClient(ctx, s, f.sets[labels[0]]) }
	listen := func(ctx context.Context, i int) error { return f.listen(ctx, s, f.sets[labels[i]]) }
	return s, steps(
		func() error { return each(ctx, floorWorkers, addClient) },
		func() error { return each(ctx, len(labels), listen) },
		func() error { return f.watch(ctx) },
	)
}

// queue starts a runner for each of n new jobs.
func (f *floor) queue(label string, n int) {
	for range n {
		f.work(func(ctx context.Context, c *scaleset.Client) error { return f.start(ctx, c, f.sets[label]) })
	}
}

func newClient(s *subject) (*scaleset.Client, error) {
	return scaleset.NewClientWithPersonalAccessToken(
		scaleset.NewClientWithPersonalAccessTokenConfig{GitHubConfigURL: s.URL(), PersonalAccessToken: s.Token})
}

// addClient makes a first call, which leaves the token exchange out of the measurement.
func (f *floor) addClient(ctx context.Context, s *subject, set int) error {
	c, err := newClient(s)
	if err != nil {
		return err
	}
	_, err = c.GetRunnerScaleSetByID(ctx, set)
	f.clients <- c
	return err
}

// listen polls and drops the messages: GitHub assigns jobs only to a set that polls.
func (f *floor) listen(ctx context.Context, s *subject, set int) error {
	c, err := newClient(s)
	if err != nil {
		return err
	}
	session, err := c.MessageSessionClient(ctx, set, floorName)
	if err != nil {
		return err
	}
	f.background(func(ctx context.Context) error {
		for after := 0; ; {
			m, err := session.GetMessage(ctx, after, math.MaxInt32)
			if m != nil {
				after, err = m.MessageID, session.DeleteMessage(ctx, m.MessageID)
			}
			if err != nil {
				return err
			}
		}
	})
	return nil
}

func (f *floor) watch(ctx context.Context) error {
	cfg, err := f.rig.ServiceAccountConfig(ctx, cluster.SystemNamespace, cluster.ProviderServiceAccount)
	if err != nil {
		return err
	}
	cfg.ContentType = runtime.ContentTypeProtobuf
	if f.kube, err = kubernetes.NewForConfig(cfg); err != nil {
		return err
	}
	informer := coreinformers.NewPodInformer(f.kube, floorName, 0, nil)
	_, err = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{UpdateFunc: func(_, o any) {
		if pod := o.(*corev1.Pod); pod.Status.Phase == corev1.PodSucceeded {
			if id, first := f.runners.LoadAndDelete(pod.Name); first {
				f.work(func(ctx context.Context, c *scaleset.Client) error { return f.remove(ctx, c, pod.Name, id.(int)) })
			}
		}
	}})
	if err != nil {
		return err
	}
	f.rig.background.Go(func() { informer.RunWithContext(f.rig.life) })
	return until(ctx, "the floor's watch", informer.HasSynced)
}

// background ends the run if task fails.
func (f *floor) background(task func(context.Context) error) {
	f.rig.background.Go(func() {
		if err := task(f.rig.life); err != nil {
			f.rig.cancel(fmt.Errorf("the floor failed: %w", err))
		}
	})
}

func (f *floor) work(task func(context.Context, *scaleset.Client) error) {
	f.background(func(ctx context.Context) error {
		c := <-f.clients
		defer func() { f.clients <- c }()
		return task(ctx, c)
	})
}

func (f *floor) start(ctx context.Context, c *scaleset.Client, set int) error {
	const key = "jit"
	meta := metav1.ObjectMeta{Name: "runner-" + strconv.FormatInt(f.serial.Add(1), 10)}
	jit, err := c.GenerateJitRunnerConfig(ctx, &scaleset.RunnerScaleSetJitRunnerSetting{Name: meta.Name}, set)
	if err != nil {
		return err
	}
	f.runners.Store(meta.Name, jit.Runner.ID)
	secret := &corev1.Secret{ObjectMeta: meta, Data: map[string][]byte{key: []byte(jit.EncodedJITConfig)}}
	if _, err := f.kube.CoreV1().Secrets(floorName).Create(ctx, secret, metav1.CreateOptions{}); err != nil {
		return err
	}
	from := &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: meta.Name}, Key: key}
	pod := &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers: []corev1.Container{{
			Name: "runner", Image: "ghcr.io/actions/actions-runner:latest", Command: []string{"/home/runner/run.sh"},
			Env: []corev1.EnvVar{{Name: runner.EnvJITConfig, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: from}}},
		}},
	}}
	_, err = f.kube.CoreV1().Pods(floorName).Create(ctx, pod, metav1.CreateOptions{})
	return err
}

func (f *floor) remove(ctx context.Context, c *scaleset.Client, name string, id int) error {
	return errors.Join(
		c.RemoveRunner(ctx, int64(id)),
		f.kube.CoreV1().Pods(floorName).Delete(ctx, name, metav1.DeleteOptions{}),
		f.kube.CoreV1().Secrets(floorName).Delete(ctx, name, metav1.DeleteOptions{}),
	)
}

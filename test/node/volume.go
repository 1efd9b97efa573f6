package node

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/tools/cache"
)

// dataLink points at the current version of a volume's files.
const dataLink = "..data"

// mountSecrets gives each Secret volume of the main container a directory that
// follows the Secret until ctx ends. It returns pairs of mount path and directory.
func (w *worker) mountSecrets(ctx context.Context) ([]string, error) {
	var pairs []string
	for _, mount := range w.main().VolumeMounts {
		for _, v := range w.pod.Spec.Volumes {
			if v.Name != mount.Name || v.Secret == nil {
				continue
			}
			dir, err := os.MkdirTemp(w.node.cluster.Dir, "volume-")
			if err != nil {
				return nil, err
			}
			if err := w.follow(ctx, v.Secret, dir); err != nil {
				return nil, err
			}
			pairs = append(pairs, mount.MountPath, filepath.Join(dir, mount.SubPath))
		}
	}
	return pairs, nil
}

// follow returns once dir has been written. As on a real node, the files stay if the Secret is deleted.
func (w *worker) follow(ctx context.Context, volume *corev1.SecretVolumeSource, dir string) error {
	written := make(chan struct{})
	announce := sync.OnceFunc(func() { close(written) })
	write := func(obj any) {
		if secret, ok := obj.(*corev1.Secret); ok {
			if err := writeVolume(dir, project(secret, volume.Items)); err != nil {
				w.fail(err)
			}
			announce()
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(w.api.RESTClient(), "secrets", w.pod.Namespace, fields.OneTermEqualSelector("metadata.name", volume.SecretName)),
		ObjectType:    &corev1.Secret{},
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: write, UpdateFunc: func(_, obj any) { write(obj) }},
	})
	w.node.running.Go(func() { informer.RunWithContext(ctx) })
	if volume.Optional != nil && *volume.Optional {
		return nil
	}
	select {
	case <-written:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func project(secret *corev1.Secret, items []corev1.KeyToPath) map[string][]byte {
	if len(items) == 0 {
		return secret.Data
	}
	files := map[string][]byte{}
	for _, item := range items {
		if data, ok := secret.Data[item.Key]; ok {
			files[item.Path] = data
		}
	}
	return files
}

// writeVolume lays files out as the kubelet does: each is a link through
// dataLink, so that all of them change in one step.
func writeVolume(dir string, files map[string][]byte) error {
	version, err := os.MkdirTemp(dir, "..")
	if err != nil {
		return err
	}
	keep := map[string]bool{dataLink: true, filepath.Base(version): true}
	var errs []error
	for name, data := range files {
		file := filepath.Join(version, name)
		errs = append(errs, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600))
	}
	next := filepath.Join(dir, dataLink+"_tmp")
	errs = append(errs, os.Symlink(filepath.Base(version), next), os.Rename(next, filepath.Join(dir, dataLink)))
	for name := range files {
		top, _, _ := strings.Cut(name, "/")
		keep[top] = true
		if err := os.Symlink(filepath.Join(dataLink, top), filepath.Join(dir, top)); !errors.Is(err, fs.ErrExist) {
			errs = append(errs, err)
		}
	}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if !keep[e.Name()] {
			errs = append(errs, os.RemoveAll(filepath.Join(dir, e.Name())))
		}
	}
	return errors.Join(append(errs, err)...)
}

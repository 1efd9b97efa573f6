//go:build e2e

package e2e_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
	"github.com/provider-gha/provider-gha/test/githubsim"
)

// waitCollector waits until the garbage collector has seen the objects. Before that it deletes
// none of their dependents, and no deletion could kill a job.
func (w *world) waitCollector(ids map[string]identity) {
	w.Helper()
	// The controller manager makes up its own certificate.
	local := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	w.eventually("The garbage collector knows the new kinds", func(ctx context.Context) error {
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, controllerManagerURL+"/debug/controllers/garbage-collector-controller/graph", nil)
		if err != nil {
			return err
		}
		resp, err := local.Do(req)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		graph, err := io.ReadAll(resp.Body)
		vertices := strings.Split(string(graph), "];")
		for _, id := range ids {
			for _, uid := range []types.UID{id.Subject, id.Composite, id.ScaleSet, id.Listener, id.RunnerSet} {
				// A virtual vertex is known only from an owner reference.
				if !slices.ContainsFunc(vertices, func(v string) bool {
					return strings.Contains(v, fmt.Sprintf("uid=%q", uid)) && strings.Contains(v, `virtual="false"`)
				}) {
					return errors.Join(err, fmt.Errorf("%s: the graph lacks %s", resp.Status, uid))
				}
			}
		}
		return err
	})
}

// drain deletes subjects while each runs a job. The jobs go on until the garbage collector has done
// all that a foreground deletion asks of it, and the provider has removed the idle runners.
func (w *world) drain(deletion func(), list ...subject) {
	w.Helper()
	jobs := w.hold(1, list...)
	ids := w.identifyAll(list...)
	w.waitCollector(ids)
	u, err := w.get(w.Context(), list[0])
	w.must(err)
	image := field(u, "spec", "image")

	deletion()
	for _, s := range list {
		id := ids[s.name]
		w.eventually("The collector is done with "+s.name, func(ctx context.Context) error {
			w.must(w.jobsAre(githubsim.JobRunning, jobs))
			set, err := w.scaleSet(ctx, s)
			if err != nil {
				return err
			}
			if set.GetDeletionTimestamp() == nil || slices.Contains(set.GetFinalizers(), metav1.FinalizerDeleteDependents) {
				return fmt.Errorf("its ScaleSet has finalizers %q and was deleted at %v", set.GetFinalizers(), set.GetDeletionTimestamp())
			}
			runners := &v1alpha1.RunnerSet{}
			err = w.Client.Get(ctx, client.ObjectKey{Namespace: team, Name: id.RunnerSetName}, runners)
			if slices.ContainsFunc(runners.OwnerReferences, func(o metav1.OwnerReference) bool { return o.UID == id.ScaleSet }) {
				return errors.New("the RunnerSet has kept its owner, so the deletion was not in the foreground")
			}
			return err
		})
		w.waitRunners(id, image)
	}
	w.release(jobs)
	w.waitNothingLeft(ids)
}

func (w *world) pruneClaim() {
	others := w.identifyAll(composite, own)
	manifest := w.read(work("fleet.git", "team-a", "claim.yaml"))
	w.drain(func() {
		w.sh(`rm "$FILE"`, "FILE="+work("fleet.git", "team-a", "claim.yaml"))
		w.commit("Remove the claim")
	}, claim)
	w.waitApp(teamApp, healthy)
	same(w, "the other sets", others, w.identifyAll(composite, own))
	w.seen.locked(func() {
		same(w, "resources that Argo CD pruned", []string{claim.kind + "/" + claim.name}, w.seen.pruned.UnsortedList())
		w.seen.pruned.Clear()
	})

	w.put("team-a/claim.yaml", manifest)
	w.commit("Bring the claim back")
	w.waitApp(teamApp, healthy)
}

func (w *world) deleteApplication() {
	w.drain(func() { w.must(w.Client.Delete(w.Context(), appObject(teamApp))) }, subjects...)
	w.waitAppGone()
}

func (w *world) waitAppGone() {
	w.Helper()
	w.eventually("The Application is gone", func(ctx context.Context) error {
		app, err := w.application(ctx, teamApp)
		if err == nil {
			return fmt.Errorf("%+v", app.Status)
		}
		return client.IgnoreNotFound(err)
	})
}

package volumes

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-gha/provider-gha/apis/namespaced/v1alpha1"
)

// A claim's metadata is all that is stored of a cache.

const claimSuffix = "-cache"

const (
	// annotationEpoch is the epoch in which the claim was made. One of another epoch is never used again.
	annotationEpoch = v1alpha1.KeyPrefix + "cache-epoch"
	// annotationWork is how long the jobs ran that have filled the volume and its ancestors.
	annotationWork = v1alpha1.KeyPrefix + "cache-work"
	// annotationFirstPublished is when the volume's oldest ancestor was published, and annotationPublished when it was.
	annotationFirstPublished = v1alpha1.KeyPrefix + "cache-first-published"
	annotationPublished      = v1alpha1.KeyPrefix + "cache-published"

	// spoilt is the epoch of a claim that a job of another set could have mounted.
	spoilt = "spoilt"
)

// A claim is a runner's volume or a generation.
type claim struct{ *corev1.PersistentVolumeClaim }

func (c claim) runner() string  { return strings.TrimSuffix(c.Name, claimSuffix) }
func (c claim) epoch() string   { return c.Annotations[annotationEpoch] }
func (c claim) published() bool { return c.Labels[v1alpha1.LabelCache] == v1alpha1.CachePublished }
func (c claim) bound() bool     { return c.Status.Phase == corev1.ClaimBound }

func (c claim) work() time.Duration { return v1alpha1.Duration(c.Annotations[annotationWork]).Or(0) }

// time returns the zero time for an annotation that is missing.
func (c claim) time(annotation string) time.Time {
	t, _ := time.Parse(time.RFC3339, c.Annotations[annotation])
	return t
}

func (c claim) describe() *v1alpha1.CacheGeneration {
	run, _ := strconv.ParseInt(c.Annotations[v1alpha1.AnnotationRunID], 10, 64) // Without it the run is unknown.
	return &v1alpha1.CacheGeneration{
		ClaimName: c.Name, PublishedAt: metav1.NewTime(cmp.Or(c.time(annotationPublished), c.CreationTimestamp.Time)),
		Repository: c.Annotations[v1alpha1.AnnotationRepository], RunID: run,
	}
}

// newClaim returns a runner's claim, which is a clone of source unless that is nil. The metadata is the runner's.
func newClaim(meta metav1.ObjectMeta, spec *v1alpha1.RunnerSetCache, epoch string, source *generation) claim {
	c := claim{&corev1.PersistentVolumeClaim{ObjectMeta: *meta.DeepCopy()}}
	c.Name += claimSuffix
	for key, value := range spec.Labels {
		metav1.SetMetaDataLabel(&c.ObjectMeta, key, value)
	}
	metav1.SetMetaDataLabel(&c.ObjectMeta, v1alpha1.LabelCache, v1alpha1.CacheOfRunner)
	// A restored ScaleSet has a new UID, and would only delete the copy.
	metav1.SetMetaDataLabel(&c.ObjectMeta, "velero.io/exclude-from-backup", "true")
	metav1.SetMetaDataAnnotation(&c.ObjectMeta, annotationEpoch, epoch)
	c.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	size := spec.Size
	if spec.StorageClassName != "" {
		c.Spec.StorageClassName = &spec.StorageClassName
	}
	if source != nil {
		c.Annotations[annotationWork] = source.Annotations[annotationWork]
		c.Annotations[annotationFirstPublished] = source.Annotations[annotationFirstPublished]
		c.Spec.DataSource = &corev1.TypedLocalObjectReference{Kind: "PersistentVolumeClaim", Name: source.Name}
		// The cluster's default class may have changed since, and a driver may have rounded the size up.
		c.Spec.StorageClassName = source.Spec.StorageClassName
		if source.Status.Capacity.Storage().Cmp(size) > 0 {
			size = *source.Status.Capacity.Storage()
		}
	}
	c.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: size}
	return c
}

// asGeneration returns a copy of a runner's claim with the marks of a generation.
func (c claim) asGeneration(job v1alpha1.JobEvent, took time.Duration, now time.Time) claim {
	g, at := claim{c.DeepCopy()}, now.UTC().Format(time.RFC3339)
	g.Labels[v1alpha1.LabelCache] = v1alpha1.CachePublished
	g.Annotations[annotationWork] = (c.work() + took).String()
	g.Annotations[annotationFirstPublished] = cmp.Or(c.Annotations[annotationFirstPublished], at)
	g.Annotations[annotationPublished] = at
	g.Annotations[v1alpha1.AnnotationRepository] = job.Repository
	g.Annotations[v1alpha1.AnnotationRunID] = strconv.FormatInt(job.RunID, 10)
	return g
}

func (c claim) asSpoilt() claim {
	s := claim{c.DeepCopy()}
	metav1.SetMetaDataAnnotation(&s.ObjectMeta, annotationEpoch, spoilt)
	return s
}

package config

import (
	"path"
	"slices"
	"strings"

	"github.com/distribution/reference"
)

// allowsImage reports whether an image matches any of the patterns of limits.images.
// It reads the image as the kubelet does, so that "alpine" and "docker.io/library/alpine:latest" are the same.
func allowsImage(patterns []string, image string) bool {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return false
	}
	named = reference.TagNameOnly(named)
	return slices.ContainsFunc(patterns, func(pattern string) bool { return pattern == "*" || matchesImage(pattern, named) })
}

// matchesImage compares the registry apart from the rest. Otherwise "*.acme.com/*" would match "evil.io/x.acme.com/y".
func matchesImage(pattern string, image reference.Named) bool {
	registry, repository := splitPattern(pattern)
	if !matchesText(strings.ToLower(registry), strings.ToLower(reference.Domain(image))) {
		return false
	}
	withVersion := strings.TrimPrefix(image.String(), reference.Domain(image)+"/")
	return matchesText(repository, reference.Path(image)) || matchesText(repository, withVersion)
}

// splitPattern fills in Docker Hub by the rule for images: a first part without a dot or a port is no registry.
func splitPattern(pattern string) (registry, repository string) {
	registry, repository, hasSlash := strings.Cut(pattern, "/")
	if !hasSlash || !strings.ContainsAny(registry, ".:") && registry != "localhost" && registry != "*" {
		registry, repository = "docker.io", pattern
	}
	if registry == "docker.io" && !strings.Contains(repository, "/") && repository != "*" {
		repository = "library/" + repository
	}
	return registry, repository
}

// matchesText lets a "*" stand for any text. For path.Match it ends at a slash, so slashes are replaced on both sides.
func matchesText(pattern, text string) bool {
	flatten := strings.NewReplacer("/", " ").Replace
	ok, _ := path.Match(flatten(pattern), flatten(text)) // A malformed pattern matches nothing.
	return ok
}

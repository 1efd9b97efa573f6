package config

import "testing"

func TestWhichImagesAPatternAllows(t *testing.T) {
	const digest = "@sha256:0000000000000000000000000000000000000000000000000000000000000000"
	for pattern, tc := range map[string]struct{ allowed, refused []string }{
		"ghcr.io/acme/*": {
			[]string{"ghcr.io/acme/runner", "ghcr.io/acme/ci/runner:1", "GHCR.io/acme/runner" + digest},
			[]string{
				"ghcr.io/acme", "ghcr.io/acme-evil/x", "ghcr.io/acme/../evil/x", "ghcr.io.evil.io/acme/x", "evil.io/ghcr.io/acme/x",
				"ghcr.io:1/acme/x", " ghcr.io/acme/x", "ghcr.io/acme/x evil", "acme/x", "ghcr.io/acme/x@evil.io/y",
			},
		},
		"ghcr.io/acme/runner":     {[]string{"ghcr.io/acme/runner:2", "ghcr.io/acme/runner" + digest}, []string{"ghcr.io/acme/runner2"}},
		"ghcr.io/acme/runner:2.*": {[]string{"ghcr.io/acme/runner:2.337.0"}, []string{"ghcr.io/acme/runner", "ghcr.io/acme/runner:3.2.1"}},
		"ghcr.io/acme/runner:2":   {[]string{"ghcr.io/acme/runner:2"}, []string{"ghcr.io/acme/runner:2" + digest}},
		"*.acme.com/*":            {[]string{"eu.acme.com/a/b"}, []string{"evil.io/x.acme.com/y", "acme.com/a"}},
		"localhost:5000/*":        {[]string{"localhost:5000/a"}, []string{"localhost/a"}},
		"docker:*-dind":           {[]string{"docker:28-dind", "docker.io/library/docker:28-dind"}, []string{"docker", "evil/docker:28-dind"}},
		"alpine:latest":           {[]string{"alpine"}, []string{"alpine:3"}},
		"moby/*":                  {[]string{"moby/buildkit:rootless"}, []string{"quay.io/moby/buildkit"}},
		"docker.io/*":             {[]string{"alpine", "moby/buildkit"}, []string{"quay.io/a"}},
		"*":                       {[]string{"alpine", "quay.io/a/b"}, []string{"not an image"}},
	} {
		for want, images := range map[bool][]string{true: tc.allowed, false: tc.refused} {
			for _, image := range images {
				if got := allowsImage([]string{"other.io/x", pattern}, image); got != want {
					t.Errorf("pattern %q, image %q: got %t, want %t", pattern, image, got, want)
				}
			}
		}
	}
}

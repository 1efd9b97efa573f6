# The kubectl plugin's archives, their SBOMs and its krew manifest. `make release` runs this, and sets the variables.
# It always runs as a snapshot, which publishes nothing, so a release on a laptop takes the same steps as a tag's.
version: 2
project_name: kubectl-gha
dist: dist/goreleaser

snapshot:
  version_template: '{{ trimprefix .Env.VERSION "v" }}'

builds:
  - main: ./cmd/kubectl-gha
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    # These are the settings of `make build`, whose build cache is then of use.
    env: [CGO_ENABLED=0]
    flags: [-buildvcs=false]
    ldflags: ["{{ .Env.LDFLAGS_OF_BUILD }}"]

archives:
  - name_template: "kubectl-gha_{{ .Env.VERSION }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
    format_overrides:
      - {goos: windows, formats: [zip]}

sboms:
  - documents: ["{{ .ArtifactName }}.spdx.json"]
    args: [scan, --quiet, $artifact, --output, spdx-json=$document]
    env: [SYFT_CHECK_FOR_APP_UPDATE=false]

# `make release` writes the checksums, so that they also cover the files that it adds.
checksum:
  disable: true

krews:
  - name: gha
    homepage: "https://github.com/{{ .Env.REPOSITORY }}"
    url_template: "https://github.com/{{ .Env.REPOSITORY }}/releases/download/{{ .Env.VERSION }}/{{ .ArtifactName }}"
    short_description: Inspect provider-gha's GitHub Actions runners
    description: |
      Shows the runner scale sets of provider-gha, explains why a job waits or
      was lost, checks an install or a credential, and converts ARC's values.
    # GoReleaser writes no manifest without a repository.
    repository: {owner: kubernetes-sigs, name: krew-index}
    skip_upload: true

# `make release-upload` makes the release on GitHub.
release:
  disable: true

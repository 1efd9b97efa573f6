.PHONY: release release-files release-signatures release-upload release-test lint-workflows move-module require-tag

# In a workflow, a fork releases to its own repository and registry.
REPOSITORY := $(or $(GITHUB_REPOSITORY),$(MODULE:github.com/%=%))
RELEASE_REGISTRY := ghcr.io/$(shell echo '$(REPOSITORY)' | cut -d/ -f1 | tr A-Z a-z)

# What goes on the release's page.
RELEASE_FILES := $(PACKAGES)/release

# Without a key, cosign signs as the workflow and writes to Sigstore's public log. With one, it calls only the registry.
COSIGN_FLAGS := --yes $(if $(COSIGN_KEY),--key '$(COSIGN_KEY)' --use-signing-config=false --tlog-upload=false)
GORELEASER_CONFIG ?= .goreleaser.yaml

# Nothing is pushed until everything has been built.
release: require-tag ## Build and sign a release, and push its packages (VERSION, REGISTRY, COSIGN_KEY)
	@set -e; for target in require-registry xpkg release-files push release-signatures; do \
		$(MAKE) --no-print-directory $$target REGISTRY='$(or $(REGISTRY),$(RELEASE_REGISTRY))'; \
	done

release-files: export SYFT_CHECK_FOR_APP_UPDATE := false
release-files:
	@rm -rf $(RELEASE_FILES) && mkdir -p $(RELEASE_FILES)
	cp $(PACKAGES)/install.yaml $(PACKAGES)/application.yaml cluster/cache.yaml cluster/kubernetes-mode.yaml cluster/tenants.yaml $(RELEASE_FILES)
	@set -e; for package in $(foreach arch,$(ARCHES),provider-gha-$(arch) function-gha-$(arch)); do \
		echo "Writing $(RELEASE_FILES)/$$package.spdx.json"; \
		"$$(tools/get syft)" scan --quiet docker-archive:$(PACKAGES)/$$package.xpkg \
			--source-name $$package --source-version $(VERSION) --output spdx-json=$(RELEASE_FILES)/$$package.spdx.json; \
	done
	syft=$$(tools/get syft) && PATH="$${syft%/*}:$$PATH" VERSION='$(VERSION)' LDFLAGS_OF_BUILD='$(LDFLAGS)' \
		REPOSITORY='$(REPOSITORY)' "$$(tools/get goreleaser)" release --snapshot --clean --timeout 2h --config $(GORELEASER_CONFIG)
	cp dist/goreleaser/kubectl-gha_$(VERSION)_* dist/goreleaser/krew/gha.yaml $(RELEASE_FILES)
	cd $(RELEASE_FILES) && sums=$$(sha256sum *) && echo "$$sums" >checksums.txt
	"$$(tools/get cosign)" sign-blob $(COSIGN_FLAGS) --bundle $(RELEASE_FILES)/checksums.txt.sigstore.json $(RELEASE_FILES)/checksums.txt

release-signatures:
	@set -e; cosign=$$(tools/get cosign); for package in provider-gha function-gha configuration-gha install-gha; do \
		digest=$$("$$cosign" triangulate --type digest $(PACKAGE_REGISTRY)/$$package:$(VERSION)); \
		"$$cosign" sign $(COSIGN_FLAGS) "$$digest"; \
		echo "Signed $$digest"; \
	done

# A version with a suffix, such as v1.0.0-rc.1, is marked as a pre-release.
release-upload: require-tag ## Put the files of make release on the tag's page, with the gh command (VERSION)
	gh release create $(VERSION) $(RELEASE_FILES)/* --repo $(REPOSITORY) --verify-tag --generate-notes \
		$(if $(findstring -,$(VERSION)),--prerelease)

release-test: ## Make a release in a registry on loopback, and check it as a user would (Linux)
	@tools/get crossplane goreleaser syft cosign >/dev/null
	go mod download
	CGO_ENABLED=0 go test -tags release -count 1 -v -timeout 2h ./test/release

lint-workflows: ## Check the GitHub Actions workflows (Linux)
	"$$(tools/get actionlint)"

require-tag:
	@echo '$(VERSION)' | grep -Eqx 'v(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}(-[0-9A-Za-z.-]+)?' || \
		{ echo 'VERSION is "$(VERSION)". A release needs a version such as v0.1.0 or v0.1.0-rc.1.' >&2; exit 2; }

move-module: ## Give the Go module another path, in every file that names it (TO)
	@echo '$(TO)' | grep -Eqx 'github\.com/[A-Za-z0-9-]+/[A-Za-z0-9._-]+' || \
		{ echo 'TO is "$(TO)". Set it to a repository, as in: make move-module TO=github.com/acme/provider-gha' >&2; exit 2; }
	git grep -lzF '$(MODULE)' | xargs -0 perl -pi -e 's|\Q$(MODULE)\E|$(TO)|g'
	git ls-files -z '*.go' | xargs -0 gofmt -w

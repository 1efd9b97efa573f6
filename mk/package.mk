.PHONY: generate-xrds

generate: generate-xrds
generate-xrds:
	CGO_ENABLED=0 go tool controller-gen crd paths=./tools/xrd/api output:stdout | CGO_ENABLED=0 go run ./tools/xrd package/configuration

.PHONY: xpkg publish require-registry

ARCHES ?= amd64 arm64

# Crossplane resolves dependencies by semantic version, which an untagged checkout lacks.
PACKAGE_VERSION := $(shell echo '$(VERSION)' | sed -E '/^v?[0-9]+\.[0-9]+\.[0-9]+(-|$$)/!s/^/v0.0.0-g/')
PACKAGE_REGISTRY := $(or $(patsubst %/,%,$(REGISTRY)),registry.example.com)
PACKAGES := dist/$(PACKAGE_VERSION)
CROSSPLANE ?= "$$(tools/get crossplane)"

xpkg: ## Build the Provider and Configuration packages in dist/ (REGISTRY, VERSION, ARCHES)
	@rm -rf $(PACKAGES) && mkdir -p $(PACKAGES)/work
	@set -e; for arch in $(ARCHES); do \
		echo "Building $(PACKAGES)/provider-gha-$$arch.xpkg"; \
		CGO_ENABLED=0 GOOS=linux GOARCH=$$arch go build -buildvcs=false -ldflags '$(LDFLAGS)' -o $(PACKAGES)/work/provider ./cmd/provider; \
		CGO_ENABLED=0 go run ./tools/image $(PACKAGES)/work/provider $(PACKAGE_VERSION) $(PACKAGES)/work/image.tar; \
		$(CROSSPLANE) xpkg build --package-root package/provider --examples-root examples/scaleset \
			--embed-runtime-image-tarball $(PACKAGES)/work/image.tar --package-file $(PACKAGES)/provider-gha-$$arch.xpkg; \
	done
	@echo "Building $(PACKAGES)/configuration-gha.xpkg, which depends on $(PACKAGE_REGISTRY)/provider-gha"
	@cp -R package/configuration $(PACKAGES)/work && mkdir $(PACKAGES)/work/examples
	@cp examples/claim.yaml examples/composite.yaml $(PACKAGES)/work/examples
	@sed 's|registry\.example\.com|$(PACKAGE_REGISTRY)|' package/configuration/crossplane.yaml >$(PACKAGES)/work/configuration/crossplane.yaml
	@$(CROSSPLANE) xpkg build --package-root $(PACKAGES)/work/configuration --examples-root $(PACKAGES)/work/examples \
		--package-file $(PACKAGES)/configuration-gha.xpkg
	@rm -rf $(PACKAGES)/work

publish: require-registry xpkg ## Build both packages and push them to REGISTRY
	@$(CROSSPLANE) xpkg push $(ARCHES:%=--package-files $(PACKAGES)/provider-gha-%.xpkg) $(PACKAGE_REGISTRY)/provider-gha:$(PACKAGE_VERSION)
	@echo "Pushed $(PACKAGE_REGISTRY)/provider-gha:$(PACKAGE_VERSION)"
	@$(CROSSPLANE) xpkg push --package-files $(PACKAGES)/configuration-gha.xpkg $(PACKAGE_REGISTRY)/configuration-gha:$(PACKAGE_VERSION)
	@echo "Pushed $(PACKAGE_REGISTRY)/configuration-gha:$(PACKAGE_VERSION)"

require-registry:
	@echo '$(REGISTRY)' | grep -Eqx '(localhost|[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+|[A-Za-z0-9-]+:[0-9]+)(:[0-9]+)?(/[a-z0-9._-]+)*/?' || \
		{ echo 'REGISTRY is "$(REGISTRY)". Set it to a host and an optional lower-case path, as in: make publish REGISTRY=ghcr.io/acme' >&2; exit 2; }

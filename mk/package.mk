.PHONY: generate-xrds

generate: generate-xrds
generate-xrds: generate-apis
	CGO_ENABLED=0 go tool controller-gen crd paths=./internal/function/api output:stdout | CGO_ENABLED=0 go run ./tools/xrd package

.PHONY: xpkg publish push require-registry

ARCHES ?= amd64 arm64

# Crossplane resolves dependencies by semantic version, which an untagged checkout lacks.
PACKAGE_VERSION := $(shell echo '$(VERSION)' | sed -E '/^v?[0-9]+\.[0-9]+\.[0-9]+(-|$$)/!s/^/v0.0.0-g/')
PACKAGE_REGISTRY := $(or $(patsubst %/,%,$(REGISTRY)),registry.example.com)
PACKAGES := dist/$(PACKAGE_VERSION)
CROSSPLANE ?= "$$(tools/get crossplane)"

# The name that Crossplane gives a package when it installs it as a dependency: its path in the registry,
# cut to 63 characters and made a DNS label.
default-name = $(shell echo '$(PACKAGE_REGISTRY)/$(1)' | cut -d/ -f2- | cut -c1-63 | sed -E 's|[./]|-|g; s|_||g; s/^-+|-+$$//g')

# Prints a file of cluster/argocd for this registry and version, without the opening comment that asks for them.
FOR_THIS_BUILD = sed -e '/^apiVersion/,$$!d' -e 's|v0\.1\.0$$|$(PACKAGE_VERSION)|' \
	$(foreach kind,provider function configuration,-e 's|name: acme-$(kind)-gha$$|name: "$(call default-name,$(kind)-gha)"|') \
	-e 's|registry\.example\.com/acme|$(PACKAGE_REGISTRY)|'

xpkg: ## Build the three packages and install.yaml in dist/VERSION (REGISTRY, VERSION, ARCHES)
	@rm -rf $(PACKAGES) && mkdir -p $(PACKAGES)/work/examples
	@cp examples/claim.yaml examples/composite.yaml $(PACKAGES)/work/examples
	@set -e; for arch in $(ARCHES); do \
		echo "Building $(PACKAGES)/provider-gha-$$arch.xpkg"; \
		CGO_ENABLED=0 GOOS=linux GOARCH=$$arch go build -buildvcs=false -ldflags '$(LDFLAGS)' -o $(PACKAGES)/work/provider ./cmd/provider; \
		CGO_ENABLED=0 go run ./tools/image $(PACKAGES)/work/provider $(PACKAGE_VERSION) $(PACKAGES)/work/image.tar; \
		$(CROSSPLANE) xpkg build --package-root package/provider --examples-root examples/scaleset \
			--embed-runtime-image-tarball $(PACKAGES)/work/image.tar --package-file $(PACKAGES)/provider-gha-$$arch.xpkg; \
		echo "Building $(PACKAGES)/function-gha-$$arch.xpkg"; \
		CGO_ENABLED=0 go run ./tools/image $(PACKAGES)/work/provider $(PACKAGE_VERSION) $(PACKAGES)/work/image.tar function; \
		$(CROSSPLANE) xpkg build --package-root package/function --examples-root $(PACKAGES)/work/examples \
			--embed-runtime-image-tarball $(PACKAGES)/work/image.tar --package-file $(PACKAGES)/function-gha-$$arch.xpkg; \
	done
	@echo "Building $(PACKAGES)/configuration-gha.xpkg, which depends on provider-gha and function-gha in $(PACKAGE_REGISTRY)"
	@cp -R package/configuration $(PACKAGES)/work
	@sed -e 's|registry\.example\.com|$(PACKAGE_REGISTRY)|' -e 's|version: "v0\.0\.0"|version: "$(PACKAGE_VERSION)"|' \
		package/configuration/crossplane.yaml >$(PACKAGES)/work/configuration/crossplane.yaml
	@set -e; for file in claim/composition.yaml composite/composition.yaml; do \
		sed 's|name: function-gha$$|name: "$(call default-name,function-gha)"|' package/configuration/$$file >$(PACKAGES)/work/configuration/$$file; \
	done
	@$(CROSSPLANE) xpkg build --package-root $(PACKAGES)/work/configuration --examples-root $(PACKAGES)/work/examples \
		--package-file $(PACKAGES)/configuration-gha.xpkg
	@rm -rf $(PACKAGES)/work
	@{ echo '# Installs or upgrades provider-gha $(PACKAGE_VERSION): kubectl apply -f install.yaml'; \
		echo '# Do not delete these all at once. Uninstalling has an order, which docs/install.md gives.'; \
		sed '/^apiVersion/,$$!d' cluster/install.yaml && echo --- && $(FOR_THIS_BUILD) cluster/argocd/platform/packages.yaml; \
	} >$(PACKAGES)/install.yaml
	@$(FOR_THIS_BUILD) cluster/argocd/application.yaml >$(PACKAGES)/application.yaml

publish: require-registry xpkg ## Build the packages and install.yaml, and push them to REGISTRY
	@$(MAKE) --no-print-directory push

push: require-registry
	@set -e; for package in provider-gha function-gha; do \
		$(CROSSPLANE) xpkg push $(ARCHES:%=--package-files $(PACKAGES)/$$package-%.xpkg) $(PACKAGE_REGISTRY)/$$package:$(PACKAGE_VERSION); \
		echo "Pushed $(PACKAGE_REGISTRY)/$$package:$(PACKAGE_VERSION)"; \
	done
	@$(CROSSPLANE) xpkg push --package-files $(PACKAGES)/configuration-gha.xpkg $(PACKAGE_REGISTRY)/configuration-gha:$(PACKAGE_VERSION)
	@echo "Pushed $(PACKAGE_REGISTRY)/configuration-gha:$(PACKAGE_VERSION)"
	@CGO_ENABLED=0 go run ./tools/artifact $(PACKAGES)/install.yaml $(PACKAGE_REGISTRY)/install-gha:$(PACKAGE_VERSION)
	@echo "Pushed $(PACKAGE_REGISTRY)/install-gha:$(PACKAGE_VERSION)"
	@echo "To install: kubectl apply -f $(PACKAGES)/install.yaml"

require-registry:
	@echo '$(REGISTRY)' | grep -Eqx '(localhost|[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+|[A-Za-z0-9-]+:[0-9]+)(:[0-9]+)?(/[a-z0-9._-]+)*/?' || \
		{ echo 'REGISTRY is "$(REGISTRY)". Set it to a host and an optional lower-case path, as in: make publish REGISTRY=ghcr.io/acme' >&2; exit 2; }

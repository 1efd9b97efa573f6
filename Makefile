# go.mod alone says where the project lives. mk/release.mk derives the repository and the registry from it.
MODULE := $(shell sed -n 's/^module //p' go.mod)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X $(MODULE)/internal/version.Version=$(VERSION)

.DEFAULT_GOAL := help
.PHONY: help build run generate generate-apis lint check-diff test reviewable

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | awk -F':.*## ' '{printf "  %-16s %s\n", $$1, $$2}'

build: ## Build the static bin/provider and bin/kubectl-gha
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o bin/ ./cmd/provider ./cmd/kubectl-gha

run: build ## Run the provider against the current kubeconfig
	bin/provider --debug $(ARGS)

generate: generate-apis ## Regenerate code, CRDs and reference pages
generate-apis:
	CGO_ENABLED=0 go generate -tags generate ./apis

lint: ## Run go vet and golangci-lint
	CGO_ENABLED=0 go vet ./...
	CGO_ENABLED=0 GOLANGCI_LINT_CACHE="$$(tools/get lint-cache)" "$$(tools/get golangci-lint)" run ./...

check-diff: ## Fail if generated files or go.mod are out of date
	@tools/unchanged-by sh -c '$(MAKE) generate && go mod tidy'

# These suites drive the built provider, or check manifests and schemas. The provider has the race detector and they
# do not, since it would only slow the stand-ins, which have tests of their own. The longest come first.
SUITES := chaos integration examples upgrade configuration manifests schemas
SUITE_PACKAGES := $(SUITES:%=./test/%)
RACE_PROVIDER := bin/test/provider-race

# Go's test cache cannot see that a test runs the provider, and would pass a change that it never ran.
# `make lint` runs go vet. Here it would analyse every dependency again.
GO_TEST := PROVIDER_GHA_BINARY='$(or $(PROVIDER_GHA_BINARY),$(RACE_PROVIDER))' go test -count 1 -vet=off -timeout 40m

# By default each program with the race detector sleeps for a second before it exits.
test: ## Run unit and integration tests, with the race detector
	@tools/get etcd kube-apiserver kube-controller-manager kubectl crossplane-core function-patch-and-transform github-act-runner prometheus external-secrets-source monitoring-crds >/dev/null
	go build -race -buildvcs=false -ldflags=-w -o $(RACE_PROVIDER) ./cmd/provider
	GORACE=atexit_sleep_ms=0 $(GO_TEST) -race $$(go list ./... | grep -vxF "$$(go list $(SUITE_PACKAGES))")
	CGO_ENABLED=0 $(GO_TEST) -p 3 $(SUITE_PACKAGES)

reviewable: generate lint test ## What to run before a pull request

-include mk/*.mk

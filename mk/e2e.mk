.PHONY: e2e e2e-cache e2e-custom e2e-docs e2e-faults e2e-upgrade

E2E := test/e2e/sandbox bin/e2e/e2e.test -test.v -test.timeout 30m

e2e: ## Install, sync with Argo CD, run workflows, upgrade and delete on a real node (Linux, root)
	@test/e2e/prepare
	@$(E2E) -test.skip 'TestCache|TestCustomInstall|TestFaults|TestTheDocs|TestUpgradeFromTheRelease'

e2e-cache: ## Fill, read, fail to poison and reset a cache, and time a Go build with it, on a real node (Linux, root)
	@test/e2e/prepare
	@CGO_ENABLED=0 go build -buildvcs=false -o bin/e2e/ ./cmd/kubectl-gha
	@$(E2E) -test.run TestCache

e2e-custom: ## Install from a private registry, with Crossplane in another namespace (Linux, root)
	@test/e2e/prepare
	@$(E2E) -test.run TestCustomInstall

e2e-docs: ## Install by one Argo CD Application, and follow each reader's path through the docs (Linux, root)
	@test/e2e/prepare
	@$(E2E) -test.run TestTheDocs

e2e-faults: ## Make bad edits, lose jobs and ask the plugin why, on a real node (Linux, root)
	@test/e2e/prepare
	@$(E2E) -test.run TestFaults

e2e-upgrade: ## Upgrade the last release's packages and roll back, on a real node (Linux, root)
	@test/e2e/prepare
	@tools/get release-provider function-patch-and-transform function-source >/dev/null
	@$(E2E) -test.run TestUpgradeFromTheRelease

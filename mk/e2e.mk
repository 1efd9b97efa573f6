.PHONY: e2e e2e-custom

e2e: ## Install, sync with Argo CD, upgrade and delete on a real node (Linux, root)
	@test/e2e/prepare
	@test/e2e/sandbox bin/e2e/e2e.test -test.v -test.timeout 30m -test.skip TestCustomInstall

e2e-custom: ## Install from a private registry, with Crossplane in another namespace (Linux, root)
	@test/e2e/prepare
	@test/e2e/sandbox bin/e2e/e2e.test -test.v -test.timeout 30m -test.run TestCustomInstall

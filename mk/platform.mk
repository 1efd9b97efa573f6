.PHONY: platform

platform: ## Serve fifty teams from three classes, and time an edit of one class under load
	@tools/get etcd kube-apiserver kube-controller-manager crossplane-core >/dev/null
	CGO_ENABLED=0 go test -tags platform -count 1 -v -timeout 30m ./test/platform

.PHONY: kueue

kueue: ## Share a budget between two teams through the real Kueue
	@tools/get etcd kube-apiserver kube-controller-manager crossplane-core kueue >/dev/null
	CGO_ENABLED=0 go test -tags kueue -count 1 -v -timeout 15m ./test/kueue

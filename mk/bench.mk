.PHONY: bench

bench: ## Measure the provider against the floor and the targets (Linux; SCENARIOS, RUNS, PROFILE=1)
	@tools/get etcd kube-apiserver kube-controller-manager release-provider >/dev/null
	@CGO_ENABLED=0 go build -buildvcs=false -ldflags '$(LDFLAGS)' -o bin/bench/ ./cmd/provider ./test/bench
	@PROVIDER_GHA_BINARY=bin/bench/provider exec bin/bench/bench -out bin/bench \
		$(if $(RUNS),-runs '$(RUNS)') $(if $(filter-out 0 false no,$(PROFILE)),-profile) $(SCENARIOS)

.PHONY: generate-xrds

generate: generate-xrds
generate-xrds:
	CGO_ENABLED=0 go tool controller-gen crd paths=./tools/xrd/api output:stdout | CGO_ENABLED=0 go run ./tools/xrd package/configuration

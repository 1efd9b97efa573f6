.PHONY: generate-reference

generate: generate-reference
generate-reference: generate-apis generate-xrds
	CGO_ENABLED=0 go run ./tools/reference

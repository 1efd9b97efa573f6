name: CI

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      PROVIDER_GHA_CACHE: /var/tmp/provider-gha
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests read the last release from the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          # It would save this user's cache, and the tests run as root.
          cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Keep the tools that tools/get builds
        uses: actions/cache@v4
        with:
          path: ${{ env.PROVIDER_GHA_CACHE }}/go
          key: tools-${{ hashFiles('tools/get', 'tools/*/go.mod') }}
      - name: Lint and test
        # The end-to-end test starts a kubelet, which needs root.
        run: sudo env "PATH=$PATH" "PROVIDER_GHA_CACHE=$PROVIDER_GHA_CACHE" .ci/run

version: "2"

run:
  timeout: 20m
  build-tags: [e2e, kueue, platform, release, soak, upgrade]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - gocyclo
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    gocyclo:
      min-complexity: 15
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      # A test reads best as one story.
      - path: _test\.go
        linters: [gocyclo]
      # Deprecated calls that we need; each has its reason beside it. Whether staticcheck sees a
      # deprecation varies with the linter's cache, so a nolint directive would at times fail as unused.
      - linters: [staticcheck]
        text: 'SA1019: .*\b(GetEventRecorderFor|NewLegacyManagementPoliciesResolver|ControllerReconcileVersion) is deprecated'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/provider-gha/provider-gha]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

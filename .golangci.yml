version: "2"

run:
  tests: true
  build-tags: [e2e]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # Imports run one way. Each rule keeps its folders from a layer above them: see docs/development.md.
    depguard:
      rules:
        graph:
          files: ["**/pkg/schema/**", "**/pkg/diag/**", "!$test"]
          deny:
            - {pkg: github.com/crdpatch/crdpatch/internal}
            - {pkg: github.com/crdpatch/crdpatch/pkg/crdpatch}
        below-passes:
          files: ["**/internal/check/**", "**/internal/config/**", "**/internal/fit/**", "**/internal/output/**", "**/internal/parallel/**", "**/internal/patches/**", "**/internal/progress/**", "**/internal/rules/**", "**/internal/source/**", "**/internal/waiver/**", "!$test"]
          deny:
            - {pkg: github.com/crdpatch/crdpatch/internal/passes}
            - {pkg: github.com/crdpatch/crdpatch/internal/render}
            - {pkg: github.com/crdpatch/crdpatch/internal/report}
        below-pipeline:
          files: ["**/internal/check/**", "**/internal/config/**", "**/internal/fit/**", "**/internal/output/**", "**/internal/parallel/**", "**/internal/patches/**", "**/internal/progress/**", "**/internal/rules/**", "**/internal/source/**", "**/internal/waiver/**", "**/internal/passes/**", "**/internal/render/**", "**/internal/report/**", "!$test"]
          deny:
            - {pkg: github.com/crdpatch/crdpatch/pkg/crdpatch}
            - {pkg: github.com/crdpatch/crdpatch/internal/adopt}
            - {pkg: github.com/crdpatch/crdpatch/internal/diff}
            - {pkg: github.com/crdpatch/crdpatch/internal/inspect}
            - {pkg: github.com/crdpatch/crdpatch/internal/validate}
            - {pkg: github.com/crdpatch/crdpatch/internal/verify}
            - {pkg: github.com/crdpatch/crdpatch/internal/cli}
        below-commands:
          files: ["**/pkg/crdpatch/**", "**/pkg/crdtest/**", "!$test"]
          deny:
            - {pkg: github.com/crdpatch/crdpatch/internal/adopt}
            - {pkg: github.com/crdpatch/crdpatch/internal/diff}
            - {pkg: github.com/crdpatch/crdpatch/internal/inspect}
            - {pkg: github.com/crdpatch/crdpatch/internal/validate}
            - {pkg: github.com/crdpatch/crdpatch/internal/verify}
            - {pkg: github.com/crdpatch/crdpatch/internal/cli}
        below-cli:
          files: ["**/internal/adopt/**", "**/internal/diff/**", "**/internal/inspect/**", "**/internal/validate/**", "**/internal/verify/**", "!$test"]
          deny:
            - {pkg: github.com/crdpatch/crdpatch/internal/cli}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests misspell fields on purpose.
      - path: _test\.go
        linters: [misspell]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/crdpatch/crdpatch]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

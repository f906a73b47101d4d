version: "2"
run:
  # The parity tool builds the Godot library with this tag.
  build-tags: [parity]
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # T(a*b) rounds the product, which the linter knows only of float32 and float64 by name.
      - path: core/geom/vector.go|core/script/internal/library/math.go
        linters: [unconvert]
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errorlint
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - reassign
    - thelper
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Text for a terminal, or for a buffer whose flush is checked.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    staticcheck:
      # QF1010 takes any slice of a one-byte type for text.
      checks: [all, -QF1010]
    thelper:
      tb:
        name: false
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

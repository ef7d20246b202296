version: "2"
linters:
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Much of this package is used only from its assembly, which the linter cannot read.
      - path: runtime/machine/
        linters: [unused]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

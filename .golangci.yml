version: "2"
linters:
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Much of these packages is used only from their assembly, which the linter cannot read.
      - path: runtime/(heap|machine)/
        linters: [unused]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

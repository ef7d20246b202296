version: "2"
linters:
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Much of these packages is used only from their assembly, which the linter cannot read.
      - path: runtime/(heap|machine)/
        linters: [unused]
      # These files declare what only assembly uses.
      - path: runtime/prims/(direct|maths)/direct\.go
        linters: [unused]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: "2"
linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - depguard
  - errorlint
  - forbidigo
  - loggercheck
  - misspell
  - nilerr
  - nolintlint
  - revive
  - unconvert
  - unparam
  settings:
    misspell:
      ignore-rules: [normalisation]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
      - name: exported
        arguments: [disableStutteringCheck]
      - name: package-comments
      - name: error-strings
      - name: indent-error-flow
      - name: receiver-naming
      - name: var-naming
    forbidigo:
      analyze-types: true
      forbid:
      - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|NewTimer|NewTicker)$
        msg: pure packages are told the time
    # Imports run one way: main, then the edges, then the pure packages, then the API.
    depguard:
      rules:
        api:
          files: ["**/api/**"]
          deny:
          - {pkg: github.com/bobbin-dev/bobbin/scheduler, desc: the API imports nothing else of Bobbin's}
          - {pkg: github.com/bobbin-dev/bobbin/controllers, desc: the API imports nothing else of Bobbin's}
        core:
          files: ["**/scheduler/**", "**/client/**", "!$test"]
          deny:
          - {pkg: github.com/bobbin-dev/bobbin/controllers, desc: the controllers import the core and not the reverse}
        pure:
          files: ["**/scheduler/**", "**/controllers/lifecycle/**", "**/controllers/pod/**", "**/controllers/model/**", "!**/scheduler/extender/**", "!$test"]
          deny:
          - {pkg: k8s.io/client-go, desc: pure packages do no I/O}
          - {pkg: sigs.k8s.io/controller-runtime, desc: pure packages do no I/O}
          - {pkg: net/http, desc: pure packages do no I/O}
          - {pkg: github.com/bobbin-dev/bobbin/controllers/engine, desc: the engine imports the pure packages and not the reverse}
        parts:
          files: ["**/scheduler/*/*.go", "!**/scheduler/extender/**", "!$test"]
          deny:
          - {pkg: github.com/bobbin-dev/bobbin/scheduler$, desc: the ledger imports its parts and not the reverse}
        product:
          files: ["!**/hack/**", "!**/test/**", "!$test"]
          deny:
          - {pkg: github.com/bobbin-dev/bobbin/hack, desc: the product does not depend on its development tools}
  exclusions:
    presets: [std-error-handling]
    rules:
    - linters: [forbidigo]
      path-except: ^(scheduler|controllers/(lifecycle|pod|model))/
    - linters: [forbidigo]
      path: (^scheduler/extender/|_test\.go$)
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/bobbin-dev/bobbin]
run:
  timeout: 20m

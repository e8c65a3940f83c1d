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
        msg: code that the simulation runs is told the time
    # Imports run one way. Each layer lists all that it may import of Bobbin's, and "$" leaves out a package's children.
    depguard:
      rules:
        api:
          files: ["**/api/**", "!$test"]
          <<: &layer
            list-mode: lax
            deny: [{pkg: github.com/bobbin-dev/bobbin, desc: "imports run downwards, see docs/architecture.md"}]
          allow:
          - github.com/bobbin-dev/bobbin/api/v1alpha1
        leaves:
          files: ["**/scheduler/{extender,fsm,order,resource}/**", "**/test/invariants/**", "**/controllers/{apierr,certs,fence}/**", "**/client/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
        parts:
          files: ["**/scheduler/{node,queue}/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler/resource
        values:
          files: ["**/scheduler/{facts,plans,reports}/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/node
          - github.com/bobbin-dev/bobbin/scheduler/resource
        scheduler:
          files: ["**/scheduler/*.go", "**/scheduler/internal/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/fsm
          - github.com/bobbin-dev/bobbin/scheduler/internal
          - github.com/bobbin-dev/bobbin/scheduler/node
          - github.com/bobbin-dev/bobbin/scheduler/order
          - github.com/bobbin-dev/bobbin/scheduler/plans
          - github.com/bobbin-dev/bobbin/scheduler/queue
          - github.com/bobbin-dev/bobbin/scheduler/reports
          - github.com/bobbin-dev/bobbin/scheduler/resource
        framework:
          files: ["**/controllers/framework/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler/facts
        pod:
          files: ["**/controllers/pod/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/node
          - github.com/bobbin-dev/bobbin/scheduler/plans
          - github.com/bobbin-dev/bobbin/scheduler/resource
          - github.com/bobbin-dev/bobbin/controllers/framework
        adopted:
          files: ["**/controllers/adopted/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/controllers/framework
          - github.com/bobbin-dev/bobbin/controllers/pod
        lifecycle:
          files: ["**/controllers/lifecycle/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/fsm
          - github.com/bobbin-dev/bobbin/scheduler/reports
          - github.com/bobbin-dev/bobbin/controllers/pod
          - github.com/bobbin-dev/bobbin/controllers/adopted
        model:
          files: ["**/controllers/{model,dryrun}/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler$
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/plans
          - github.com/bobbin-dev/bobbin/scheduler/reports
          - github.com/bobbin-dev/bobbin/scheduler/node
          - github.com/bobbin-dev/bobbin/scheduler/resource
          - github.com/bobbin-dev/bobbin/controllers/apierr
          - github.com/bobbin-dev/bobbin/controllers/pod
          - github.com/bobbin-dev/bobbin/controllers/lifecycle
          - github.com/bobbin-dev/bobbin/controllers/framework
          - github.com/bobbin-dev/bobbin/controllers/adopted
        statusrate:
          files: ["**/controllers/statusrate/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/controllers/model
        engine:
          files: ["**/controllers/engine/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler$
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/plans
          - github.com/bobbin-dev/bobbin/scheduler/reports
          - github.com/bobbin-dev/bobbin/scheduler/node
          - github.com/bobbin-dev/bobbin/controllers/apierr
          - github.com/bobbin-dev/bobbin/controllers/pod
          - github.com/bobbin-dev/bobbin/controllers/lifecycle
          - github.com/bobbin-dev/bobbin/controllers/model
          - github.com/bobbin-dev/bobbin/controllers/statusrate
        reconcilers:
          files: ["**/controllers/*.go", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler$
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/plans
          - github.com/bobbin-dev/bobbin/scheduler/reports
          - github.com/bobbin-dev/bobbin/controllers/apierr
          - github.com/bobbin-dev/bobbin/controllers/pod
          - github.com/bobbin-dev/bobbin/controllers/lifecycle
          - github.com/bobbin-dev/bobbin/controllers/model
          - github.com/bobbin-dev/bobbin/controllers/statusrate
          - github.com/bobbin-dev/bobbin/controllers/engine
        edges:
          files: ["**/controllers/{operator,webhook}/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler$
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/plans
          - github.com/bobbin-dev/bobbin/scheduler/reports
          - github.com/bobbin-dev/bobbin/scheduler/node
          - github.com/bobbin-dev/bobbin/scheduler/queue
          - github.com/bobbin-dev/bobbin/controllers/apierr
          - github.com/bobbin-dev/bobbin/controllers/pod
          - github.com/bobbin-dev/bobbin/controllers/lifecycle
          - github.com/bobbin-dev/bobbin/controllers/model
          - github.com/bobbin-dev/bobbin/controllers/dryrun
          - github.com/bobbin-dev/bobbin/controllers/statusrate
          - github.com/bobbin-dev/bobbin/controllers/engine
          - github.com/bobbin-dev/bobbin/controllers/framework
        simulation:
          files: ["**/simulation/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler$
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/plans
          - github.com/bobbin-dev/bobbin/scheduler/reports
          - github.com/bobbin-dev/bobbin/scheduler/node
          - github.com/bobbin-dev/bobbin/controllers$
          - github.com/bobbin-dev/bobbin/controllers/apierr
          - github.com/bobbin-dev/bobbin/controllers/pod
          - github.com/bobbin-dev/bobbin/controllers/model
          - github.com/bobbin-dev/bobbin/controllers/statusrate
          - github.com/bobbin-dev/bobbin/controllers/engine
        plugin:
          files: ["**/cmd/kubectl-bobbin/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/scheduler$
          - github.com/bobbin-dev/bobbin/scheduler/facts
          - github.com/bobbin-dev/bobbin/scheduler/plans
          - github.com/bobbin-dev/bobbin/scheduler/reports
          - github.com/bobbin-dev/bobbin/scheduler/node
          - github.com/bobbin-dev/bobbin/scheduler/queue
          - github.com/bobbin-dev/bobbin/scheduler/resource
          - github.com/bobbin-dev/bobbin/controllers/pod
          - github.com/bobbin-dev/bobbin/controllers/lifecycle
          - github.com/bobbin-dev/bobbin/simulation
          - github.com/bobbin-dev/bobbin/cmd/kubectl-bobbin
        examples:
          files: ["**/examples/**", "!$test"]
          <<: *layer
          allow:
          - github.com/bobbin-dev/bobbin/api
          - github.com/bobbin-dev/bobbin/client
        pure:
          files: ["**/api/**", "**/scheduler/**", "**/controllers/{adopted,apierr,framework,lifecycle,model,pod,statusrate}/**", "!**/scheduler/extender/**", "!$test"]
          deny:
          - {pkg: context, desc: pure packages do no I/O}
          - {pkg: k8s.io/client-go, desc: pure packages do no I/O}
          - {pkg: net, desc: pure packages do no I/O}
          - {pkg: os, desc: pure packages do no I/O}
          - {pkg: sigs.k8s.io/controller-runtime, desc: pure packages do no I/O}
        simulated:
          files: ["**/controllers/*.go", "**/controllers/engine/**", "**/simulation/**", "!$test"]
          deny:
          - {pkg: k8s.io/client-go/kubernetes, desc: code that the simulation runs is given its clients}
          - {pkg: k8s.io/client-go/util/workqueue, desc: code that the simulation runs starts no goroutine}
          - {pkg: net, desc: code that the simulation runs is given its clients}
          - {pkg: os, desc: code that the simulation runs is given its clients}
        product:
          files: ["!**/hack/**", "!**/test/**", "!$test"]
          deny:
          - {pkg: github.com/bobbin-dev/bobbin/hack, desc: the product does not depend on its development tools}
          - {pkg: github.com/bobbin-dev/bobbin/test, desc: the product does not depend on its tests}
  exclusions:
    presets: [std-error-handling]
    rules:
    - linters: [forbidigo]
      path-except: ^(scheduler/|simulation/|controllers/((adopted|framework|lifecycle|pod|model|statusrate|engine)/|\w+\.go$))
    - linters: [forbidigo]
      path: (^scheduler/extender/|_test\.go$)
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/bobbin-dev/bobbin]
run:
  timeout: 20m

# Everything here but test-e2e, test-spark, test-ui and test-race needs only Go and make.

# The control plane is built this way too, so the two share the build cache, and no C compiler is needed.
export CGO_ENABLED = 0

TOOL          = go tool -modfile=hack/tools/go.mod
GOLANGCI_LINT ?= golangci-lint
# Packages whose tests start a control plane or build programs. They run one at a time, and are never cached,
# because Go cannot see that they depend on the operator's sources.
CLUSTER_TESTS = ./test/... ./hack/sandbox/... ./hack/cmd/dist ./hack/cmd/sandbox
UNIT_TESTS    = $(filter-out $(shell go list $(CLUSTER_TESTS)),$(shell go list ./...))

.PHONY: help build demo sandbox test test-unit test-cluster test-frameworks test-race test-ui test-e2e test-spark chaos bench bench-core bench-traces generate verify lint dist

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the operator and the kubectl plugin into bin/.
	go build -o bin/ . ./cmd/kubectl-bobbin

demo: ## Run the example applications on a sandbox cluster. Takes SANDBOX_FLAGS.
	go run ./hack/cmd/sandbox demo $(SANDBOX_FLAGS)

sandbox: ## Keep a sandbox cluster up, and print its kubeconfig. Takes SANDBOX_FLAGS.
	go run ./hack/cmd/sandbox up $(SANDBOX_FLAGS)

test: test-unit test-cluster ## Run every test that needs no root, browser or C compiler.

test-unit: ## Run the tests that need no cluster, in seconds.
	@go test $(UNIT_TESTS)

test-cluster: ## Run the tests on a real control plane.
	go run ./hack/cmd/sandbox prepare
	go test -count=1 -p=1 -timeout=30m $(CLUSTER_TESTS)

test-frameworks: ## Test gangs under the real controllers of JobSet, LeaderWorkerSet, KubeRay and the MPI operator.
	go test -count=1 -timeout=20m -tags=frameworks ./test/frameworks

test-race: ## Run the unit tests, and the operator in the short chaos run, under the race detector (needs a C compiler).
	CGO_ENABLED=1 go test -race -vet=off -timeout=20m $(UNIT_TESTS)
	CGO_ENABLED=1 go build -race -o bin/bobbin-race .
	BOBBIN_SANDBOX_OPERATOR='$(CURDIR)/bin/bobbin-race' go test -count=1 -timeout=20m -run='^TestChaos$$' ./test/chaos

test-ui: ## Test the web page in headless Chromium.
	go test -count=1 -tags=browser -run=TestPage ./test/cli

test-e2e: ## Test the packaged chart on a real kubelet (Linux, as root).
	hack/e2e.sh

test-spark: ## Run Spark jobs on that kubelet (Linux, as root).
	hack/e2e.sh spark

chaos: ## Inject faults into a mixed workload and check the invariants. Takes CHAOS_FLAGS.
	go test -count=1 -v -timeout=90m ./test/chaos -args -long $(CHAOS_FLAGS)

bench: ## Time Bobbin against Job with kube-scheduler, and the floor. Takes BENCH_FLAGS.
	go run ./hack/bench $(BENCH_FLAGS)

bench-core: ## Time the scheduling core alone.
	go test -run='^$$' -bench=. ./scheduler

bench-traces: ## Print the waits on TRACES, which are files in the Standard Workload Format.
	$(if $(TRACES),,$(error Name the files, as in: make bench-traces TRACES="kth.swf.gz lublin.swf"))
	go build -o bin/ ./cmd/kubectl-bobbin
	@for trace in $(TRACES); do \
		for flags in "" --ignore-limits "-f examples/queues/shortest-first.yaml"; do \
			echo; echo "$$trace $$flags"; bin/kubectl-bobbin simulate --trace "$$trace" $$flags || exit; \
		done; \
	done

generate: ## Regenerate deep copies, CRDs, RBAC, the chart's copies of them, and the generated docs.
	$(TOOL) controller-gen object crd:allowDangerousTypes=true rbac:roleName=bobbin \
		paths='{.,./api/...,./controllers/...,./scheduler/extender}' output:crd:dir=config/crd/bases output:rbac:dir=config/rbac
	go run ./hack/cmd/dist sync
	go run ./hack/cmd/docs

verify: generate ## Fail if regenerating or tidying changes a committed file.
	go mod tidy
	go -C hack/frameworks mod tidy
	git diff --exit-code
	@test -z "$$(git ls-files --others --exclude-standard)" || { git status --short; exit 1; }

lint: ## Run go vet and golangci-lint, on tests too.
	go vet -tags=browser,e2e,frameworks,spark ./...
	$(GOLANGCI_LINT) run --build-tags=browser,e2e,frameworks,spark ./...
	cd hack/frameworks && go vet ./... && $(GOLANGCI_LINT) run ./...

dist: ## Build the image, chart, manifest and CLI into dist/. Takes DIST_FLAGS.
	go run ./hack/cmd/dist $(DIST_FLAGS)

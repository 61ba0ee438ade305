GO ?= go
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/crdpatch
API := pkg/apis/workflow/v1alpha1

GOLANGCI_LINT_VERSION := 2.16.0
GOLANGCI_LINT_DIR := $(CACHE)/golangci-lint-$(GOLANGCI_LINT_VERSION)
GOLANGCI_LINT := $(GOLANGCI_LINT_DIR)/bin/golangci-lint

.PHONY: build manifests diff check deepcopy test race lint e2e bench dist

# Build bin/crdpatch.
build:
	$(GO) build -o bin/crdpatch ./cmd/crdpatch

# Write manifests/ and the reference, and verify the bundles on the embedded API server.
manifests: build
	bin/crdpatch generate --strict
	bin/crdpatch verify

# Fail if a generated file is out of date. Writes none of them: the go:generate line runs with its output diverted.
check: build
	bin/crdpatch generate --check --strict
	cd $(API) && $$($(GO) generate -n . 2>&1) output:stdout | diff -u zz_generated.deepcopy.go - \
		|| { echo 'The deep copies are out of date: run "make deepcopy".' >&2; exit 1; }

# Tell what the bundles break since a git revision: make diff REV=v1.2.0
REV ?= HEAD
diff: build
	@status=0; for bundle in manifests/full manifests/minimal; do \
		echo "$$bundle since $(REV):"; bin/crdpatch diff $(DIFF_FLAGS) -- "$(REV):./$$bundle" "$$bundle" || status=1; \
	done; exit $$status

# Write the API's deep-copy methods.
deepcopy:
	$(GO) generate ./$(API)

test:
	$(GO) test ./...
	$(GO) -C test/parity test ./...

# The packages that work concurrently, under the race detector, which needs a C compiler.
race:
	$(GO) test -race -timeout 30m ./pkg/crdpatch ./internal/check/... ./internal/validate ./internal/source/yamldoc \
		./internal/source/bundle ./internal/source/kustomization ./internal/verify/...

lint: $(GOLANGCI_LINT)
	$(GO) vet ./...
	$(GO) vet -tags e2e ./...
	$(GO) -C test/parity vet ./...
	"$(GOLANGCI_LINT)" run
	cd test/parity && "$(GOLANGCI_LINT)" run

# This and bench need the programs of hack/install-tools.sh, on PATH or in KUBEBUILDER_ASSETS.
e2e:
	$(GO) test -tags e2e -count=1 -timeout 30m ./e2e/...

# Time each command beside its peer: make bench BENCH_FLAGS='-jobs validate -runs 9'
bench:
	$(GO) -C test/parity mod download
	$(GO) test -tags e2e -timeout 60m -run '^$$' -bench Peers -benchtime 1x ./e2e -args $(BENCH_FLAGS)

# Build the release: an archive for each platform, each bundle as one file, and their checksums.
VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
DIST ?= dist/$(VERSION)
dist: build
	mkdir -p "$(DIST)"
	bin/crdpatch generate --out - --bundle full > "$(DIST)/crds-full.yaml"
	bin/crdpatch generate --out - --bundle minimal > "$(DIST)/crds-minimal.yaml"
	$(GO) run ./hack/dist "$(DIST)" "$(VERSION)" $(PLATFORMS)

# From source, since the linter reads no Go that is newer than the one it was built with.
$(GOLANGCI_LINT):
	GOBIN="$(GOLANGCI_LINT_DIR)/bin" $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)

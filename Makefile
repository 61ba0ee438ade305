GO ?= go
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/crdpatch
API := pkg/apis/workflow/v1alpha1

GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT_DIR := $(CACHE)/golangci-lint-$(GOLANGCI_LINT_VERSION)
GOLANGCI_LINT := $(GOLANGCI_LINT_DIR)/bin/golangci-lint

.PHONY: build manifests diff check deepcopy test lint e2e

# Build bin/crdpatch.
build:
	$(GO) build -o bin/crdpatch ./cmd/crdpatch

# Write the bundles under manifests/, and verify them on the embedded API server.
manifests: build
	bin/crdpatch generate
	bin/crdpatch verify

# Fail if a generated file is out of date. Writes none of them: the go:generate line runs with its output diverted.
check: build
	bin/crdpatch generate --check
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

lint: $(GOLANGCI_LINT)
	$(GO) vet ./...
	$(GO) vet -tags e2e ./...
	$(GO) -C test/parity vet ./...
	"$(GOLANGCI_LINT)" run
	cd test/parity && "$(GOLANGCI_LINT)" run

# Needs etcd, kube-apiserver and kubectl on PATH or in KUBEBUILDER_ASSETS: see hack/install-tools.sh.
e2e:
	$(GO) test -tags e2e -count=1 -timeout 30m ./e2e/...

# conda-forge's binary saves a build of several minutes.
$(GOLANGCI_LINT):
ifneq ($(shell command -v micromamba),)
	micromamba create --yes --quiet --prefix "$(GOLANGCI_LINT_DIR)" --channel conda-forge --no-deps golangci-lint=$(GOLANGCI_LINT_VERSION)
else
	GOBIN="$(GOLANGCI_LINT_DIR)/bin" $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif

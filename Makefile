TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := $(TOOLS)/bin/golangci-lint
MINIFLUX_VERSION := v2.3.6
MINIFLUX := $(TOOLS)/bin/miniflux.app
ONNX_RUNTIME := $(TOOLS)/onnx/installed

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
STAMP = -X feedme/shared/cli.version=$(VERSION)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64

.PHONY: build install dist image test-image run demo test test-model test-browser test-miniflux bench simulate lint

build: ## Build bin/feedme
	CGO_ENABLED=0 go build -trimpath -ldflags '$(STAMP)' -o bin/feedme ./cmd/feedme

install: ## Install feedme with go install
	CGO_ENABLED=0 go install -trimpath -ldflags '$(STAMP)' ./cmd/feedme

dist: ## Build an archive in dist/ for each of PLATFORMS, with checksums; needs tar and zip
	rm -rf dist && mkdir dist
	set -e; for platform in $(PLATFORMS); do \
		name=feedme-$(VERSION)-$$platform; mkdir dist/$$name; \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} go build -trimpath -ldflags '-s -w $(STAMP)' -o dist/$$name/ ./cmd/feedme; \
		cp -R $(wildcard README.md CHANGELOG.md LICENSE*) docs dist/$$name; \
		case $$platform in windows-*) (cd dist && zip -qr $$name.zip $$name);; *) tar -C dist -czf dist/$$name.tar.gz $$name;; esac; \
		rm -r dist/$$name; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) feedme-* > SHA256SUMS

ARCH ?= $(shell go env GOHOSTARCH)

image: ## Build a container image for ARCH in dist/, with no Docker
	CGO_ENABLED=0 GOOS=linux GOARCH=$(ARCH) go build -trimpath -ldflags '-s -w $(STAMP)' -o build/image/feedme ./cmd/feedme
	mkdir -p dist
	go run ./tools/image build/image/feedme $(ARCH) dist/feedme-image-$(ARCH).tar

test-image: image ## Run the demo and the server from the image's files; needs Linux and root
	go test -tags image -count=1 ./tools/image

run: build ## Serve on loopback; pass options in ARGS
	bin/feedme serve $(ARGS)

demo: build ## Show the whole loop on a sample feed
	@bin/feedme demo

test: ## Run the tests that need only Go; RACE=-race adds the race detector
	go test $(RACE) ./...

test-model: ## Test the real sentence model, which is downloaded once; with qemu-aarch64 on PATH, on arm64 too
	go test -tags model -count=1 ./shared/filter/meaning/...
	$(if $(shell command -v qemu-aarch64),GOARCH=arm64 go test -exec qemu-aarch64 -tags model -count=1 -short -run 'Agree' ./shared/filter/meaning/...)

test-browser: ## Test the pages in Chromium, found on PATH or in FEEDME_CHROMIUM
	go test -tags browser -count=1 -timeout 20m -run Browser ./shared/server/web

test-miniflux: $(MINIFLUX) ## Take a feed reader's user through their first days, on a real Miniflux; needs PostgreSQL
	FEEDME_MINIFLUX=$(MINIFLUX) go test -tags readers -count=1 -v -run JourneyOnMiniflux ./shared/pipeline/reader

bench: build $(ONNX_RUNTIME) ## Measure speed and memory; ARGS names some of the benchmarks
	go run ./tools/bench $(ARGS)

simulate: ## Run the fault simulation at length; SEEDS=10 runs ten seeds, from SEED on
	go test ./shared/internal/simulation -count=1 -timeout=0 -v -seeds=$(or $(SEEDS),1) -seed=$(or $(SEED),1)

lint: $(GOLANGCI_LINT) ## Run go vet and golangci-lint on all code
	go vet -tags aws,browser,image,model,readers ./...
	$(GOLANGCI_LINT) run ./...
	cd infra && go vet ./... && $(GOLANGCI_LINT) run ./...

$(GOLANGCI_LINT):
	GOBIN=$(TOOLS)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(MINIFLUX):
	GOBIN=$(TOOLS)/bin go install miniflux.app/v2@$(MINIFLUX_VERSION)

$(ONNX_RUNTIME): tools/bench/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

-include aws.mk

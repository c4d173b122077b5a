# Each target installs what it needs. See .ci/provide for where things come from.
SHELL := bash
export PATH := $(CURDIR)/.tools/node/bin:$(CURDIR)/.tools/golangci-lint/bin:$(PATH):/usr/sbin

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
GOBUILD_FLAGS = -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64
# How long each fuzz target runs: a count, or a time such as 5m.
FUZZTIME ?= 5000x

DSH := testdata/dsh-host/node_modules/.package-lock.json
DSH_REMOTE := testdata/dsh-remote/node_modules/.package-lock.json
CLIENT_TOOLS := assets/node_modules/.package-lock.json

.PHONY: build install demo test test-go test-browser test-recent-git test-wine deps lint fuzz bench bench-go bench-browser dist check-dist clean node
.NOTPARALLEL:

build:
	CGO_ENABLED=0 go build $(GOBUILD_FLAGS) ./cmd/dsh-rollback

install:
	CGO_ENABLED=0 go install $(GOBUILD_FLAGS) ./cmd/dsh-rollback
	@echo "Installed $$(go list -f '{{.Target}}' ./cmd/dsh-rollback)"
	@command -v dsh-rollback >/dev/null || echo "Add that folder to your PATH."

# ARGS go to dsh-rollback: make demo ARGS="--no-open --dev-client assets"
demo: $(DSH)
	go build -o .tools/ ./cmd/demo
	.tools/demo $(ARGS)

test: test-go test-browser

test-go: $(DSH) $(DSH_REMOTE)
	@.ci/provide git cc
	go test -race -count=1 -timeout 30m ./...

test-browser: deps
	cd assets && npm test

# The engine again, with a git that has reftables.
test-recent-git: PATH := $(CURDIR)/.tools/git/bin:$(PATH)
test-recent-git:
	@.ci/provide recent-git
	go test -count=1 -tags reftable ./proxy/checkpoint/...

test-wine: $(DSH) $(DSH_REMOTE)
	@.ci/provide wine
	.ci/wine

deps: $(DSH) $(DSH_REMOTE) $(CLIENT_TOOLS)
	@.ci/provide git cc chromium cjk-fonts

# The Go tests of assets fail when the generated bundle is stale.
lint: $(CLIENT_TOOLS)
	@.ci/provide golangci-lint
	golangci-lint run
	GOOS=windows golangci-lint run
	GOOS=darwin go vet ./...
	cd assets && npm run lint && npm run typecheck
	go test -count=1 ./assets
	go mod tidy -diff

fuzz:
	.ci/fuzz $(FUZZTIME)

# ARGS are flags and groups: make bench ARGS="relay startup". ARGS=-h lists them.
bench: bench-go $(if $(ARGS),,bench-browser)

bench-browser: deps
	cd assets && npm run bench

bench-go: deps
	@.ci/provide rsync nginx linux-source
	go run ./cmd/bench $(ARGS)

dist:
	@.ci/provide zip
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		name=dsh-rollback-$(VERSION)-$$platform; echo "dist/$$name"; \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} go build $(GOBUILD_FLAGS) -o dist/$$name/ ./cmd/dsh-rollback; \
		cp -R docs $(wildcard *.md) dist/$$name; \
		case $$platform in \
			windows-*) (cd dist && zip -qr $$name.zip $$name) ;; \
			*) tar -czf dist/$$name.tar.gz -C dist $$name ;; \
		esac; \
		rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 dsh-rollback-* > SHA256SUMS

check-dist: dist $(DSH)
	.ci/check-dist

clean:
	rm -rf dist dsh-rollback dsh-rollback.exe .tools assets/node_modules assets/test-results testdata/*/node_modules

node:
	@.ci/provide node

%/node_modules/.package-lock.json: %/package-lock.json | node
	cd $* && npm ci --no-audit --no-fund

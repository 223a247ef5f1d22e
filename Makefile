VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
PLATFORMS ?= linux/amd64 linux/arm64 windows/amd64 darwin/amd64 darwin/arm64
# What `make run` passes to `conform run`.
ARGS ?= integer_ops

export CGO_ENABLED = 0
BUILD = go build -trimpath -ldflags "-s -w -X conform/cli.version=$(VERSION)"

.PHONY: build run device test lint example bench install dist clean

build:
	$(BUILD) -o bin/conform ./cmd/conform

run: device
	bin/conform run $(ARGS)

# Installs PoCL if there is no OpenCL platform at all.
device: build
	@scripts/ensure-device bin/conform

test:
	go test ./...

lint:
	go vet ./...
	golangci-lint run ./...
	cd examples/extension && go vet ./... && golangci-lint run ./...

example:
	cd examples/extension && go run . run acme

bench: build
	go run ./cmd/bench -cts "$(CTS)" -device "$(DEVICE)" -only "$(ONLY)" $(FLAGS)

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/conform "$(DESTDIR)$(PREFIX)/bin/conform"

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		name=conform-$(VERSION)-$$GOOS-$$GOARCH; \
		$(BUILD) -o dist/$$name/ ./cmd/conform; \
		cp -R README.md CHANGELOG.md docs baselines dist/$$name; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz > SHA256SUMS

clean:
	rm -rf bin dist

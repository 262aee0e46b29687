# run, build and test need only Go. lint and bench need `make deps`.

export PATH := $(HOME)/.local/share/tilemat/conda/bin:$(PATH)

# TESTFLAGS goes to every go test, as in `make test-native TESTFLAGS='-run Gemm -v'`.
TESTFLAGS ?=
# Software GPUs on a small machine can take longer than Go's default of ten minutes.
TEST = go test -timeout 30m
WASM := GOOS=js GOARCH=wasm
# The packages that a browser can run: the others need files, sockets or processes.
WASM_PACKAGES = $(shell $(WASM) go list ./... | grep -Ev '/(bench|benchmark|cmd|examples|gen|matfile|matio|native|portable|released|tune|wasmtest|web)(/|$$)')
# Those with tests that could go otherwise in a browser, which takes seconds to start for each.
BROWSER_PACKAGES = $(filter-out %/internal/blas %/lapack %/pending %/half %/shaders %/shaders/gemm %/shaders/kernel %/shaders/template %/clc,$(WASM_PACKAGES))
CROSS := darwin/amd64 darwin/arm64 windows/amd64 windows/arm64 linux/arm64 linux/386 freebsd/amd64

.PHONY: run build site test test-native test-browser test-dawn test-web test-race test-neon test-fastmath test-portable pin cross deps deps-portable lint bench bench-kit clean

# Brotli takes most of a build's time, and gains nothing on localhost.
run: SITEFLAGS = -brotli=false
run: build
	bin/server

build: site
	go build -o bin/ ./cmd/tilemat ./cmd/server

site:
	go run ./web/build $(SITEFLAGS)

# Ends by naming what this machine lacks. Where $CI is set, that is a failure.
test: test-native test-browser test-web
	@echo; echo "Devices on this machine; a back end that has none was not tested:"
	@go run ./cmd/tilemat devices
	@bin/chromium-exec -check 2>/dev/null || echo "Not tested: the browser. Run 'make deps' for Chromium."
	@test -d web/node_modules || echo "Not tested: the npm package. Install Node.js and run 'make deps'."

# Package web embeds the site, which must not change under it. The longest suites start first.
test-native: site
	$(TEST) $(TESTFLAGS) ./internal/testkit/drivertest . ./internal/linalg ./...

# A phone's limits here and each device's best in test-native cover both ends.
test-browser: export TILEMAT_TEST_LIMITS ?= default
test-browser:
	go build -o bin/chromium-exec ./internal/testkit/wasmtest/chromium
	@if bin/chromium-exec -check; then \
		$(WASM) $(TEST) -exec "'$(CURDIR)/bin/chromium-exec'" $(TESTFLAGS) $(BROWSER_PACKAGES); \
	else test -z "$$CI"; fi

# The browser's suite in Node, which reaches a real GPU on a machine with no display.
test-dawn:
	$(WASM) $(TEST) -exec "node '$(CURDIR)/internal/testkit/wasmtest/node.mjs'" $(TESTFLAGS) $(WASM_PACKAGES)

test-web: site
	@if test -d web/node_modules; then cd web && npm test; else test -z "$$CI"; fi

test-race:
	CGO_ENABLED=1 $(TEST) -race -run 'Concurren|Goroutines|During' $(TESTFLAGS) . ./internal/gpu ./internal/core ./internal/testkit/devicetest

# The CPU back end's arm64 assembly, under emulation. Needs qemu-user and libc6-arm64-cross.
test-neon:
	CGO_ENABLED=0 GOARCH=arm64 $(TEST) -exec 'qemu-aarch64 -L /usr/aarch64-linux-gnu' $(TESTFLAGS) ./internal/cpu ./internal/cpu/simd ./internal/elementary

# Metal compiles with fast math, for which PoCL's stands in: with its optimizer on, over
# the functions and the emulated float64 that WebGPU uses.
test-fastmath:
	POCL_EXTRA_BUILD_FLAGS=-cl-fast-relaxed-math TILEMAT_TEST_DEVICES=opencl TILEMAT_TEST_NO_BUILTINS=1 TILEMAT_TEST_EMULATE=1 \
		$(TEST) -run 'Ulp|Exact|TestComplex|Rounded|Brackets|Softmax|Scan|Reduce' $(TESTFLAGS) ./internal/testkit/drivertest

# Direct3D's compilers and the Windows build under Wine, and Oclgrind. Debian keeps wine64 off the PATH.
test-portable:
	PATH="$$PATH:/usr/lib/wine" TILEMAT_TEST_PORTABLE=1 go test -timeout 2h -count=1 $(TESTFLAGS) ./internal/testkit/portable

# At a release: adds today's API, flags and routes to the listings in internal/testkit/released.
pin: export TILEMAT_TEST_PIN = 1
pin: site
	go test -count=1 -run '^Test(GoAPI|Released)' ./internal/testkit/released ./cmd/...
	node --test web/test/released.test.js

cross:
	@for target in $(CROSS); do \
		echo "$$target"; CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build . ./cmd/... || exit; \
	done

deps:
	scripts/deps.sh

deps-portable:
	scripts/deps.sh portable

lint: site
	actionlint
	GOGC=400 golangci-lint run ./...
	GOGC=400 $(WASM) golangci-lint run $(patsubst $(shell go list -m)%,.%,$(WASM_PACKAGES))
	cd web && npm run lint

# BENCHFLAGS goes to the run, as in `make bench BENCHFLAGS='-sections cpu,csv'`.
bench: bench-kit
	bin/bench-kit/bench run $(BENCHFLAGS)
	bin/bench-kit/bench render

# The harness as a folder that runs without Go or npm. `cp -RL` copies it with Dawn.
bench-kit:
	CGO_ENABLED=0 go build -ldflags=-s -o bin/bench-kit/ ./bench
	@if test -d web/node_modules; then set -ex; \
		go run ./web/build -site=false -types=false; \
		go run github.com/evanw/esbuild/cmd/esbuild web/bench/worker.js --bundle --platform=node --main-fields=module,main \
			--external:webgpu --log-level=error --outfile=bin/bench-kit/worker.cjs; \
		go run github.com/evanw/esbuild/cmd/esbuild web/bench/page.js --bundle --format=esm \
			--external:@tensorflow/tfjs-backend-wasm --log-level=error --outfile=bin/bench-kit/page.js; \
		cp web/dist/tilemat.wasm web/dist/tilemat-solvers.wasm web/node_modules/@tensorflow/tfjs-backend-wasm/dist/*.wasm bin/bench-kit/; \
		mkdir -p bin/bench-kit/node_modules; ln -sfn ../../../web/node_modules/webgpu bin/bench-kit/node_modules/webgpu; \
	fi

clean:
	rm -rf bin web/dist index.js index.cjs index.d.cts *.d.ts *.wasm LICENSE-GO tilemat-*.tgz

WEB := internal/server/web

# As in: make serve-bench SERVE_BENCH_FLAGS="-m atis.safetensors -examples atis/test.tsv"
SERVE_BENCH_FLAGS ?=
SERVE_TEST_FLAGS  ?= -kills 20 -users 2000 -requests 50000 -reloads 25

.PHONY: web-tools lint-web serve-test serve-soak serve-bench

# Needs Node.js 20 and npm. With these and Chromium, `make test` tests the web page.
web-tools: $(WEB)/node_modules/.package-lock.json
$(WEB)/node_modules/.package-lock.json: $(WEB)/package-lock.json
	cd $(WEB) && npm ci --ignore-scripts --no-audit --no-fund

lint: lint-web
lint-web: web-tools
	cd $(WEB) && node_modules/.bin/eslint --max-warnings 0 . && node_modules/.bin/tsc

# Kills, reloads and fills the real binary. Needs Linux.
serve-test: build
	$(GO) test ./internal/server -count 1 -timeout 40m -v -run '^TestProcess' -binary "$(CURDIR)/bin/purport" $(SERVE_TEST_FLAGS)

# The same with 100 kills, 10,000 users, a million requests and 100 reloads.
serve-soak:
	$(MAKE) serve-test SERVE_TEST_FLAGS=

serve-bench: build
	$(GO) run ./bench/load $(SERVE_BENCH_FLAGS)

# Footing's build. `make help` lists the targets.

BUILD    ?= build
PREFIX   ?= /usr/local
CFLAGS   ?= -O2 -g
SANITIZE ?=
WERROR   ?=
LEVEL    ?= configs/demo.json
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

BUILD_PACKAGES := gcc libc6-dev pkg-config libuv1-dev libmsgpack-dev libcjson-dev libassimp-dev \
                  libmicrohttpd-dev libsqlite3-dev zlib1g-dev libunistring-dev libqhull-dev libgeos-dev libpng-dev
TEST_PACKAGES  := libcriterion-dev neovim python3-msgpack
BENCH_PACKAGES := g++ librecast-dev libbullet-dev
LINT_PACKAGES  := clang-format clang-tidy
IMAGE_PACKAGES := docker-compose python3 python3-setuptools
NEED           := configs/install-packages.sh

# Results must be the same bits on every machine, so multiplies and adds are never fused.
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -I. -Iserver -Iclients/c \
            -Iserver/library
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
            $(if $(WERROR),-Werror)
CHECKS   := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
# The daemon and the shared libraries are linked from the same objects.
COMPILE   = $(CC) $(LANGUAGE) -fPIC -fno-semantic-interposition $(WARNINGS) $(CHECKS) $(CPPFLAGS) $(CFLAGS)
LINK      = $(CC) $(CHECKS) $(CFLAGS) $(LDFLAGS)
# The shell expands these when it links, after the packages are in. msgpack-c was renamed in 6.0.
MSGPACK   = $$(pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
LIBS      = $$(pkg-config --libs libuv sqlite3 libcjson assimp libmicrohttpd libpng zlib) \
            $$(pkg-config --libs $(MSGPACK)) -lqhull_r -lgeos_c -lunistring -lm -lpthread

# A layer of the server may have folders of its own.
sources = $(sort $(wildcard $(addsuffix /*.c,$(1) $(addsuffix /*,$(filter server/%,$(1))))))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

# Everything but the command line, so that tests and benchmarks link what the daemon runs.
PARTS   := protocol clients/c $(filter-out server/cli,$(wildcard server/*))
ARCHIVE := $(BUILD)/parts.a

.PHONY: isolation kills traces all run bench hostile bench-packages test unit e2e lint format clean help build-packages test-packages

all: $(BUILD)/footing ## Build build/footing

build-packages:
	@$(NEED) $(BUILD_PACKAGES)

test-packages: build-packages
	@$(NEED) $(TEST_PACKAGES)

$(BUILD)/obj/%.o: %.c | build-packages
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(call objects,tests/unit tests/e2e tests/isolation tests/support): | test-packages

$(BUILD)/obj/server/net/page.o: $(wildcard server/net/map/*)

$(ARCHIVE): $(call objects,$(PARTS))
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/footing: $(call objects,server/cli) $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/support.a: $(call objects,tests/support)
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/unit-tests: $(call objects,tests/unit) $(BUILD)/support.a $(ARCHIVE)
$(BUILD)/e2e-tests: $(call objects,tests/e2e) $(BUILD)/support.a $(ARCHIVE)
$(BUILD)/isolation: $(call objects,tests/isolation) $(BUILD)/support.a $(ARCHIVE)
$(BUILD)/unit-tests $(BUILD)/e2e-tests $(BUILD)/isolation:
	@echo "  LINK  $@"
	@$(LINK) $^ -lcriterion $(LIBS) -o $@

RUN_TESTS = FOOTING_BINARY=$(abspath $(BUILD)/footing) tests/run.sh $< $(if $(ONLY),--filter '$(ONLY)')

unit: $(BUILD)/unit-tests
	@$(RUN_TESTS)

e2e: $(BUILD)/e2e-tests $(BUILD)/footing
	@$(RUN_TESTS)

# Node.js and Chromium often come from elsewhere than apt, so a command that is there will do.
need_command = command -v $(1) >/dev/null || $(NEED) $(2)
MAP_TOOLS   := tests/map/node_modules/.package-lock.json
CHROMIUM    ?= chromium

$(MAP_TOOLS): tests/map/package-lock.json | test-packages
	@$(call need_command,node,nodejs)
	@$(call need_command,npm,npm)
	@cd tests/map && npm ci --ignore-scripts --no-audit --no-fund

.PHONY: map-test map-lint
map-test: $(BUILD)/footing $(MAP_TOOLS) ## Test the live map in Chromium, or in CHROMIUM=program
	@$(call need_command,$(CHROMIUM),chromium)
	@FOOTING_BINARY=$(abspath $<) CHROMIUM="$$(command -v $(CHROMIUM))" node --test tests/map/map.test.js

map-lint: $(MAP_TOOLS)
	@tests/map/node_modules/.bin/tsc -p tests/map
	@tests/map/node_modules/.bin/eslint -c tests/map/eslint.config.js server/net/map tests/map/*.js

# Each rules.mk adds its own targets to these.
CLIENT_TESTS :=
SLOW_TESTS   := map-test
LINTS        := map-lint
include $(wildcard server/library/rules.mk clients/*/rules.mk)

# One after another, since each may install packages.
in_turn = for target in $(1); do $(MAKE) $$target || exit; done

.PHONY: slow-tests
test: $(BUILD)/unit-tests $(BUILD)/e2e-tests $(BUILD)/footing ## Run the tests; ONLY='suite/*' picks some
	@+$(call in_turn,unit e2e $(if $(ONLY),,$(CLIENT_TESTS)))

slow-tests: ## Test the live map, the Blender add-on and the packages, which need large installs
	@+$(call in_turn,$(SLOW_TESTS))

hostile: $(BUILD)/unit-tests ## Send a million hostile rows through each level
	@FOOTING_HOSTILE_ROWS=$${FOOTING_HOSTILE_ROWS:-1000000} $< --filter 'hostile/*'

isolation: $(BUILD)/isolation $(BUILD)/footing ## Time 1,000 connections beside a stalled one and garbage
	@$(RUN_TESTS)

run: $(BUILD)/footing ## Serve the demo world, or LEVEL=file, and walk bots through it
	@configs/run-demo.sh $< "$(LEVEL)"

.PHONY: loadtest check-containers

loadtest: ## Build the image and run the Compose load test; fails on a missed threshold
	@configs/load-test.sh

check-containers:
	@$(NEED) $(IMAGE_PACKAGES)
	@.ci/check-containers

# Only the benchmark links the peers.
PEERS := $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard tests/bench/*.cpp))

traces: $(BUILD)/unit-tests ## Count false corrections on the sample traces, and on TRACE=file LEVEL=file
	@FOOTING_TRACE_TABLE=1 FOOTING_TRACE="$(TRACE)" FOOTING_TRACE_LEVEL="$(LEVEL)" $< --filter 'trace/*' -j1

kills: $(BUILD)/e2e-tests $(BUILD)/footing ## Kill a daemon 100 times, and check its saved state
	@FOOTING_KILLS=100 $(MAKE) e2e ONLY='state/kills*'

bench-packages: test-packages
	@$(NEED) $(BENCH_PACKAGES)

$(BUILD)/obj/%.o: %.cpp | bench-packages
	@mkdir -p $(@D)
	@echo "  CXX   $<"
	@$(CXX) -std=c++17 -I. -Iserver $$(pkg-config --cflags bullet | sed 's/-I/-isystem /g') \
	    -Wall -Wextra $(if $(WERROR),-Werror) $(CHECKS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/bench: $(call objects,tests/bench) $(PEERS) \
                $(patsubst %,$(BUILD)/obj/tests/support/%.o,places cheater oracle) $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ -lRecast -lDetour -lDetourCrowd $$(pkg-config --libs bullet) -lstdc++ $(LIBS) -o $@

bench: LEVEL = tests/fixtures/courtyard.obj
bench: $(BUILD)/bench ## Time moves beside Detour and Bullet, on LEVEL=file; ONLY=crowd picks a section
	@$< "$(LEVEL)" $(BUILD)/bench.json "$(ONLY)"

FILES ?= $(shell find server protocol clients tests -name node_modules -prune -o \
                 \( -name '*.[ch]' -o -name '*.cpp' \) -print)

# The analyser gives up on a function after this many steps. At its default of 225,000, each test
# takes seconds, because every one of Criterion's assertions multiplies the paths.
analyse = echo $(1) | xargs -r -n 4 -P $(LINT_JOBS) sh -c 'out=$$(clang-tidy --quiet "$$@" -- \
    $(LANGUAGE) -Xclang -analyzer-config -Xclang max-nodes=$(2) 2>&1) || { echo "$$out"; exit 1; }' tidy
LINT_JOBS ?= $(shell nproc)

lint: test-packages ## Run every linter and type checker; FILES='a.c b.c' picks some C files
	@+$(call in_turn,$(if $(filter file,$(origin FILES)),$(LINTS)))
	@$(NEED) $(LINT_PACKAGES)
	@clang-format --dry-run --Werror $(FILES)
	@status=0; \
	    $(call analyse,$(filter-out tests/%,$(filter %.c,$(FILES))),10000) || status=1; \
	    $(call analyse,$(filter tests/%.c,$(FILES)),2000) || status=1; \
	    exit $$status

format: ## Lay the code out as lint wants it
	@clang-format -i $(FILES)

clean: ## Remove what was built
	rm -rf $(BUILD)

help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(filter-out %.d,$(MAKEFILE_LIST)) | sed -E 's/:.*## /\t/' | expand -t 16

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

# Builds the daemon and its tests. `make help` lists the targets, those of each rules.mk included.

BUILD    ?= build
PREFIX   ?= /usr/local
CFLAGS   ?= -O2 -g
SANITIZE ?=
WERROR   ?=
LEVEL    ?= configs/demo.json
MAKEFLAGS += --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

BUILD_PACKAGES := gcc g++ libc6-dev pkg-config libuv1-dev libmsgpack-dev libcjson-dev libassimp-dev \
                  libmicrohttpd-dev libsqlite3-dev zlib1g-dev libunistring-dev libqhull-dev libgeos-dev libpng-dev \
                  libmeshoptimizer-dev libdraco-dev libminizip-dev libcurl4-openssl-dev librecast-dev
TEST_PACKAGES  := libcriterion-dev neovim python3-msgpack gltfpack draco
NEED           := configs/install-packages.sh
# Node.js and Chromium often come from elsewhere than apt, so a command that is there will do.
need_command = command -v $(1) >/dev/null || $(NEED) $(2)
# One after another, since each may install packages.
in_turn      = for target in $(1); do $(MAKE) $$target || exit; done

# Results must be the same bits on every machine, so multiplies and adds are never fused.
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno -I. -Iserver -Iclients/c \
            -Iserver/library
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla \
            -Wredundant-decls $(if $(WERROR),-Werror)
CHECKS   := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
# The daemon and the shared libraries are linked from the same objects.
COMPILE   = $(CC) $(LANGUAGE) -fPIC -fno-semantic-interposition $(TUNING) $(WARNINGS) $(CHECKS) $(CPPFLAGS) $(CFLAGS)
LINK      = $(CC) $(CHECKS) $(CFLAGS) $(LDFLAGS)
# The shell expands these when it links, after the packages are in. msgpack-c was renamed in 6.0.
MSGPACK   = $$(pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
LIBS      = $$(pkg-config --libs libuv sqlite3 libcjson assimp libmicrohttpd libpng zlib minizip draco) \
            $$(pkg-config --libs $(MSGPACK)) -lqhull_r -lgeos_c -lunistring \
            -lmeshoptimizer -lRecast -lDetour -lresolv -lstdc++ -lm -lpthread

# The server's layers, and the unit tests that mirror them, have folders of their own.
nested  = $(filter server/% tests/unit,$(1))
sources = $(sort $(wildcard $(addsuffix /*.c,$(1) $(addsuffix /*,$(nested)) $(addsuffix /*/*,$(nested)))))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))

# Everything but the command line, so that tests and benchmarks link what the daemon runs.
PARTS   := protocol clients/c $(filter-out server/cli,$(wildcard server/*))
ARCHIVE := $(BUILD)/parts.a

.PHONY: all run test unit e2e test-programs slow-tests clean help build-packages test-packages

all: $(BUILD)/footing ## Build build/footing

run: $(BUILD)/footing ## Serve the demo world, or LEVEL=file FLAGS='--scale 0.01', and walk bots through it
	@configs/run-demo.sh $< "$(LEVEL)" $(FLAGS)

build-packages:
	@$(NEED) $(BUILD_PACKAGES)

test-packages: build-packages
	@$(NEED) $(TEST_PACKAGES)

# Pairing doubles into vectors costs moves and streams a few percent, in loads that wait for two stores.
$(call objects,server/geometry server/space server/world server/wire server/stream \
               server/commands): TUNING := -fno-tree-slp-vectorize

$(BUILD)/obj/%.o: %.c | build-packages
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(COMPILE) -MMD -MP -c $< -o $@

$(call objects,tests/unit tests/scenarios tests/e2e tests/soak tests/isolation tests/support): | test-packages

# Criterion's assertions take long to optimise, and these tests only wait for the daemon.
$(call objects,tests/e2e): override CFLAGS += -O0

$(BUILD)/obj/server/admin/map_files.o: $(wildcard server/admin/map/*)

$(ARCHIVE): $(call objects,$(PARTS))
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/footing: $(call objects,server/cli) $(ARCHIVE)
	@echo "  LINK  $@"
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/support.a: $(call objects,tests/support)
	@rm -f $@
	@$(AR) rcsT $@ $^

$(BUILD)/unit-tests: $(call objects,tests/unit tests/scenarios) $(BUILD)/support.a $(ARCHIVE)
$(BUILD)/e2e-tests: $(call objects,tests/e2e tests/soak) $(BUILD)/support.a $(ARCHIVE)
$(BUILD)/isolation: $(call objects,tests/isolation) $(BUILD)/support.a $(ARCHIVE)
$(BUILD)/unit-tests $(BUILD)/e2e-tests $(BUILD)/isolation:
	@echo "  LINK  $@"
	@$(LINK) $^ -lcriterion $(LIBS) -o $@

PROMTOOL := $(or $(shell command -v promtool),$(CURDIR)/build/promtool/promtool)
$(CURDIR)/build/promtool/promtool: | test-packages
	@configs/unpack-program.sh $@ promtool prometheus

RUN_TESTS = PROMTOOL=$(PROMTOOL) FOOTING_BINARY=$(abspath $(BUILD)/footing) tests/run.sh $< $(if $(ONLY),--filter '$(ONLY)')

unit: $(BUILD)/unit-tests ## Run only the tests that need no daemon
	@$(RUN_TESTS)

e2e: $(BUILD)/e2e-tests $(BUILD)/footing $(PROMTOOL) ## Run only the tests against the daemon
	@$(RUN_TESTS)

test-programs: $(addprefix $(BUILD)/,footing unit-tests e2e-tests fuzz-rerun adversary)

test: test-programs ## Run the tests; ONLY='suite/*' picks some
	@+$(call in_turn,unit e2e $(if $(ONLY),,fuzz-test state-test adversary-test $(CLIENT_TESTS)))

slow-tests: ## Test the live map, the arena, the Blender add-on and the packages, which need large installs
	@+$(call in_turn,$(SLOW_TESTS))

clean: ## Remove what was built
	rm -rf $(BUILD)

help: ## List these targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(filter-out %.d,$(MAKEFILE_LIST)) | sed -E 's/:.*## /\t/' | expand -t 16

# The other targets are beside what they build, and each file adds its own to these lists.
CLIENT_TESTS :=
SLOW_TESTS   :=
LINTS        :=
include $(wildcard $(addsuffix /rules.mk,protocol server/* clients/* configs tests tests/*))

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

# The longer runs of some tests, and the linters.

.PHONY: hostile isolation lint lint-packages script-lint c-lint format

# No daemon that a target starts saves among the user's own state.
export XDG_STATE_HOME := $(abspath $(BUILD))/state

hostile: $(BUILD)/unit-tests ## Send a million hostile rows through each level
	@FOOTING_HOSTILE_ROWS=$${FOOTING_HOSTILE_ROWS:-1000000} $< --filter 'hostile/*'

isolation: $(BUILD)/isolation $(BUILD)/footing ## Time 1,000 connections beside a stalled one and garbage
	@$(RUN_TESTS)

FILES ?= $(shell find server protocol clients tests -name node_modules -prune -o \
                 \( -name '*.[ch]' -o -name '*.cpp' \) -print)

# The analyser gives up on a function after this many steps. At its default of 225,000, each test
# takes seconds, because every one of Criterion's assertions multiplies the paths.
analyse = echo $(1) | xargs -r -n 4 -P $(LINT_JOBS) sh -c 'out=$$(clang-tidy --quiet "$$@" -- \
    $(LANGUAGE) -Wreserved-identifier -Xclang -analyzer-config -Xclang max-nodes=$(2) 2>&1) || { echo "$$out"; exit 1; }' tidy
LINT_JOBS ?= $(shell nproc)

# The analyser reads every C file's headers, the benchmark's too.
lint-packages: bench-packages
	@$(NEED) clang-format clang-tidy libclang-rt-dev

lint: ## Run every linter and type checker; FILES='a.c b.c' picks some C files
	@+$(call in_turn,$(if $(filter file,$(origin FILES)),script-lint) c-lint)

script-lint: test-packages
	@+$(call in_turn,$(LINTS))

c-lint: lint-packages
	@clang-format --dry-run --Werror $(FILES)
	@status=0; \
	    $(call analyse,$(filter-out tests/%,$(filter %.c,$(FILES))),10000) || status=1; \
	    $(call analyse,$(filter tests/%.c,$(FILES)),2000) || status=1; \
	    exit $$status

format: ## Lay the code out as lint wants it
	@$(NEED) clang-format
	@clang-format -i $(FILES)

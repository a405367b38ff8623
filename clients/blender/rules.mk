# The Blender add-on's zip, its tests and its linters.

BLENDER       ?= blender
BLENDER_ADDON := $(BUILD)/footing-blender.zip
BLENDER_STAGE := $(BUILD)/blender

.PHONY: blender-addon blender-test blender-lint
blender-addon: $(BLENDER_ADDON) ## Build the Blender add-on, build/footing-blender.zip

$(BLENDER_ADDON): $(wildcard $(addprefix clients/blender/footing_blender/,*.py *.toml))
	@$(call need_command,$(PYTHON),python3)
	@echo "  ZIP   $@"
	@rm -rf $(BLENDER_STAGE) && mkdir -p $(BLENDER_STAGE)/footing_blender
	@cp $^ $(BLENDER_STAGE)/footing_blender
	@$(PYTHON) -m zipfile -c $@ $(BLENDER_STAGE)/footing_blender

# Blender gets a new home, so that the user's own add-ons and preferences stay as they are.
blender-test: $(BLENDER_ADDON) $(BUILD)/footing ## Test the add-on in Blender, or in BLENDER=program
	@$(call need_command,"$(BLENDER)",blender)
	@$(NEED) python3-msgpack python3-numpy gltfpack
	@home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && mkdir "$$home/scripts" "$$home/config" && \
	    BLENDER_USER_RESOURCES="$$home" BLENDER_USER_SCRIPTS="$$home/scripts" \
	    BLENDER_USER_CONFIG="$$home/config" FOOTING_BINARY="$(abspath $(BUILD)/footing)" \
	    "$(BLENDER)" --background --factory-startup -noaudio --python-exit-code 1 \
	    --python clients/blender/tests/run.py -- "$(abspath $<)" \
	    "$$($(PYTHON) -c 'import msgpack; print(msgpack.__path__[0])')" $(ONLY)

blender-lint: python-tools
	@$(NEED) mypy
	@$(RUFF) check -q clients/blender
	@$(RUFF) format -q --diff clients/blender
	@cd clients/blender && $(PYTHON) -m mypy --cache-dir="$(abspath $(BUILD))/mypy-blender"

SLOW_TESTS += blender-test
LINTS      += blender-lint

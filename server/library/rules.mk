# The two C libraries, and installing. Each library is first linked into one object that keeps only
# its public names global, so the archives export no more than the shared objects do.

LIBDIR  ?= $(PREFIX)/lib
OBJCOPY ?= objcopy
VERSION := $(shell sed -n 's/.*FOOTING_VERSION "\(.*\)"/\1/p' protocol/version.h)
# It rises only if programs must be linked again, which no release may ask of them.
ABI     := 0

LIBRARY_PARTS := server/base server/geometry server/space server/world server/library
HEADERS       := server/library/footing.h clients/c/footing_client.h protocol/footing_types.h
LIBRARIES     := $(foreach name,footing footing-client,$(BUILD)/lib$(name).a $(BUILD)/lib$(name).so)

.PHONY: library client install install-test

library: $(BUILD)/libfooting.a $(BUILD)/libfooting.so ## Build libfooting
client: $(BUILD)/libfooting-client.a $(BUILD)/libfooting-client.so ## Build the C client's library

$(BUILD)/obj/footing.o: $(call objects,$(LIBRARY_PARTS))
$(BUILD)/obj/footing-client.o: $(call objects,clients/c protocol)
$(BUILD)/obj/footing.o $(BUILD)/obj/footing-client.o:
	@$(LD) -r $^ -o $@
	@$(OBJCOPY) --wildcard --keep-global-symbol='footing_*' $@

$(BUILD)/lib%.a: $(BUILD)/obj/%.o
	@rm -f $@
	@$(AR) rcs $@ $<

$(BUILD)/libfooting.so: NEEDS = -lz -lm
$(BUILD)/libfooting-client.so: NEEDS = $$(pkg-config --libs $(MSGPACK))
$(BUILD)/lib%.so: $(BUILD)/obj/%.o
	@echo "  LINK  $@"
	@$(LINK) -shared -Wl,-soname,$(@F).$(ABI) $< $(NEEDS) -o $@

install: $(BUILD)/footing $(LIBRARIES) ## Install under PREFIX (/usr/local), staged in DESTDIR
	@DESTDIR="$(DESTDIR)" PREFIX="$(PREFIX)" LIBDIR="$(LIBDIR)" VERSION=$(VERSION) ABI=$(ABI) \
	    MSGPACK=$(MSGPACK) configs/install.sh "$(BUILD)" $(HEADERS)

install-test: $(BUILD)/footing
	@$(NEED) git man-db g++ gltfpack python3-msgpack python3-pytest python3-pip python3-setuptools python3-venv python3-wheel
	@PYTHON=$(PYTHON) tests/install/install.sh $(if $(SANITIZE),,"$(BUILD)/obj")

SLOW_TESTS += install-test

# Recast and Detour have only a C++ interface.

NAV_CXX := $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard server/nav/*.cpp))
$(ARCHIVE): $(NAV_CXX)

$(NAV_CXX): $(BUILD)/obj/%.o: %.cpp | build-packages
	@mkdir -p $(@D)
	@echo "  CXX   $<"
	@$(CXX) -std=c++17 -ffp-contract=off -fno-math-errno -I. -Iserver -fPIC -Wall -Wextra \
	    $(if $(WERROR),-Werror) $(CHECKS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

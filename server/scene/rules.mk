# The glue to Draco, which has no C interface. The sanitizers leave it
# alone, as they do the library.

$(ARCHIVE): $(BUILD)/obj/server/scene/gltf/draco.o

$(BUILD)/obj/server/scene/gltf/draco.o: server/scene/gltf/draco.cpp | build-packages
	@mkdir -p $(@D)
	@echo "  CXX   $<"
	@$(CC) -std=c++17 -Iserver -fPIC -Wall -Wextra $(if $(WERROR),-Werror) $(CPPFLAGS) $(CFLAGS) \
	    -MMD -MP -c $< -o $@

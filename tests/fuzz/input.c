#include "tests/fuzz/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "tests/fuzz/sandbox.h"

#define DIVIDER "\n====\n"

static const InputKind KINDS[] = {
    {"obj", fuzz_mesh, FORM_TEXT},
    {"ogex", fuzz_mesh, FORM_TEXT},
    {"gltf", fuzz_mesh, FORM_TEXT},
    {"glb", fuzz_mesh, FORM_STORED},
    {"stl", fuzz_mesh, FORM_TEXT},
    {"ply", fuzz_mesh, FORM_TEXT},
    {"dae", fuzz_mesh, FORM_TEXT},
    {"dxf", fuzz_mesh, FORM_TEXT},
    {"x3d", fuzz_mesh, FORM_TEXT},
    {"png", fuzz_heightmap, FORM_STORED},
    {"r16", fuzz_heightmap, FORM_STORED},
    {"manifest", fuzz_manifest, FORM_TEXT},
    {"configuration", fuzz_configuration, FORM_TEXT},
    {"trace", fuzz_trace, FORM_TEXT},
    {"messages", fuzz_messages, FORM_MESSAGEPACK},
    {"admin", fuzz_admin, FORM_TEXT},
    {"calls", fuzz_calls, FORM_CHOICES},
    {"transcript", fuzz_messages, FORM_MESSAGEPACK},
    {"baked", fuzz_baked, FORM_STORED},
    {"recording", fuzz_recording, FORM_STORED},
    {"entries", fuzz_entries, FORM_MESSAGEPACK},
    {"state", fuzz_state, FORM_STORED},
    {"handover", fuzz_handover, FORM_STORED},
    {"export", fuzz_export, FORM_STORED},
    {"directory", fuzz_directory, FORM_TEXT},
    {"log", fuzz_log, FORM_STORED},
    {"client", fuzz_client, FORM_MESSAGEPACK},
};

static bool may_be_deep, is_deep;

const InputKind *input_kind(const uint8_t *bytes, size_t size)
{
    const uint8_t *end = size ? memchr(bytes, '\n', size) : NULL;
    for (size_t i = 0; end && i < COUNT_OF(KINDS); i++)
        if (text_is((Text){(const char *)bytes, (size_t)(end - bytes)}, KINDS[i].name))
            return &KINDS[i];
    return NULL;
}

bool input_run(const uint8_t *bytes, size_t size, bool may_go_deep)
{
    const InputKind *kind = input_kind(bytes, size);
    if (!kind)
        return false;
    size_t line = strlen(kind->name) + 1;
    may_be_deep = may_go_deep;
    is_deep = false;
    sandbox_enter();
    kind->read((Input){kind->name, bytes + line, size - line});
    sandbox_leave();
    return is_deep;
}

bool input_goes_deep(void)
{
    is_deep = may_be_deep;
    return is_deep;
}

Text input_next_part(Input *input)
{
    const uint8_t *divider = memmem(input->bytes, input->size, DIVIDER, strlen(DIVIDER));
    Text part = {(const char *)input->bytes,
                 divider ? (size_t)(divider - input->bytes) : input->size};
    size_t taken = part.size + (divider ? strlen(DIVIDER) : 0);
    input->bytes += taken;
    input->size -= taken;
    return part;
}

void fuzz_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("BROKEN: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

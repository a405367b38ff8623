#include "tests/fuzz/targets.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static const Target TARGETS[] = {
    {"opengex", fuzz_opengex, FORM_TEXT},
    {"manifest", fuzz_manifest, FORM_TEXT},
    {"levels", fuzz_levels, FORM_TEXT},
    {"baked", fuzz_baked, FORM_STORED},
    {"recording", fuzz_recording, FORM_MESSAGEPACK},
    {"state", fuzz_state, FORM_STORED},
    {"admin", fuzz_admin, FORM_TEXT},
    {"messages", fuzz_messages, FORM_MESSAGEPACK},
    {"calls", fuzz_calls, FORM_CHOICES},
};

const Target *target_named(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(TARGETS); i++)
        if (strcmp(name, TARGETS[i].name) == 0)
            return &TARGETS[i];
    fuzz_fail("there is no fuzz target named %s", name ? name : "in FOOTING_FUZZ_TARGET");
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

void require_explained(const Error *error)
{
    REQUIRE(error->code != ERROR_NONE && error->message[0], "a refusal gives no reason");
}

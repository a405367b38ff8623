/* The fuzz targets. Each takes any bytes, keeps nothing between inputs that changes what it does,
 * and aborts where a promise is broken. */
#ifndef FOOTING_TESTS_FUZZ_TARGETS_H
#define FOOTING_TESTS_FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef void FuzzTarget(const uint8_t *bytes, size_t size);

FuzzTarget fuzz_messages, fuzz_opengex, fuzz_manifest, fuzz_baked, fuzz_recording, fuzz_admin,
    fuzz_calls, fuzz_levels, fuzz_state;

/* What a target's input is like, which decides how it is mutated. */
typedef enum {
    FORM_TEXT,
    FORM_STORED, /* little-endian fields */
    FORM_MESSAGEPACK,
    FORM_CHOICES, /* any bytes mean something */
} InputForm;

typedef struct {
    const char *name;
    FuzzTarget *run;
    InputForm form;
} Target;

/* Aborts if there is none of that name. */
const Target *target_named(const char *name);

_Noreturn void fuzz_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define REQUIRE(holds, ...) ((holds) ? (void)0 : fuzz_fail(__VA_ARGS__))

/* The linker sends the calls of such a function to __wrap_NAME, once rules.mk has found this. */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-identifier): the linker chooses these names. */
#define WRAPS(name) __typeof__(name) __real_##name, __wrap_##name

/* A refusal has a kind and a message. */
void require_explained(const Error *error);

#endif

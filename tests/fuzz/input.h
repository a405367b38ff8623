/* An input is a line that names its kind, and then any bytes. The reader of that kind keeps nothing
 * between inputs that changes what it does, and aborts where a promise is broken. */
#ifndef FOOTING_TESTS_FUZZ_INPUT_H
#define FOOTING_TESTS_FUZZ_INPUT_H

#include <stdint.h>

#include "base/error.h"
#include "wire/text.h"

typedef struct {
    const char *kind;
    const uint8_t *bytes; /* after the first line */
    size_t size;
} Input;

typedef void InputReader(Input input);

InputReader fuzz_mesh, fuzz_heightmap, fuzz_manifest, fuzz_configuration, fuzz_trace, fuzz_messages,
    fuzz_admin, fuzz_calls, fuzz_baked, fuzz_recording, fuzz_entries, fuzz_state, fuzz_handover,
    fuzz_export, fuzz_directory, fuzz_log, fuzz_client;

/* What the bytes are like, which decides how they are mutated. */
typedef enum {
    FORM_TEXT,
    FORM_STORED, /* fields of fixed sizes */
    FORM_MESSAGEPACK,
    FORM_CHOICES, /* any bytes mean something */
} InputForm;

typedef struct {
    const char *name;
    InputReader *read;
    InputForm form;
} InputKind;

/* NULL unless the first line names one. */
const InputKind *input_kind(const uint8_t *bytes, size_t size);
/* True if it went deep. */
bool input_run(const uint8_t *bytes, size_t size, bool may_go_deep);
/* Whether this input is to get the checks that cost far more than parsing it. */
bool input_goes_deep(void);
/* Takes what comes before the next line of ====, or all that is left. */
Text input_next_part(Input *input);

_Noreturn void fuzz_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define REQUIRE(holds, ...) ((holds) ? (void)0 : fuzz_fail(__VA_ARGS__))

/* The linker sends the calls of such a function to __wrap_NAME, which rules.mk looks for. */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-identifier): the linker chooses these names. */
#define WRAPS(name) __typeof__(name) __real_##name, __wrap_##name

/* A refusal has a kind and a message. Gives `ok`. */
static inline bool require_explained(bool ok, const Error *error)
{
    REQUIRE(ok || (error->code != ERROR_NONE && error->message[0]), "a refusal gives no reason");
    return ok;
}

#endif

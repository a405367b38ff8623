/* libFuzzer's way in. It ends after FOOTING_FUZZ_SECONDS of processor time, and says what it did.
 */
#include <stdlib.h>
#include <time.h>

#include "tests/fuzz/mutators/mutant.h"
#include "tests/fuzz/session.h"

/* Of the time, so that the parsers get the rest however slow the deep checks are. */
#define DEEP_SHARE 0.4

int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

static double most_seconds = INFINITY, deep_seconds, now_seconds;
static size_t inputs, deep_inputs;
static bool is_mutating;

int LLVMFuzzerInitialize(const int *count, char ***words)
{
    static const char FLAG[] = "-dict=";
    const char *seconds = getenv("FOOTING_FUZZ_SECONDS");
    most_seconds = seconds ? strtod(seconds, NULL) : most_seconds;
    for (int i = 1; i < *count; i++)
        if (strncmp((*words)[i], FLAG, strlen(FLAG)) == 0)
            mutant_learn_words((*words)[i] + strlen(FLAG));
    return 0;
}

/* Each seed goes deep, and so does a file that is run again. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    double began = now_seconds;
    bool is_deep = input_run(bytes, size, !is_mutating || deep_seconds < began * DEEP_SHARE);
    now_seconds = (double)clock() / CLOCKS_PER_SEC;
    deep_seconds += is_deep ? now_seconds - began : 0;
    deep_inputs += is_deep;
    inputs++;
    return 0;
}

/* From a mutator, since libFuzzer takes an exit in the target for a finding, and its own ways to
 * stop go by the wall clock or write no profile. */
static void finish(void)
{
    fprintf(stderr, "unreached:");
    for (const Method *method = METHODS; (method = session_unreached(method)); method++)
        fprintf(stderr, " %s", method->name);
    fprintf(stderr, "\nran: %zu inputs, %zu deep, %.1f s\n", inputs, deep_inputs, now_seconds);
    exit(EXIT_SUCCESS);
}

/* libFuzzer's own mutations mostly break an input's syntax, so they get one turn in four. None
 * touches the first line. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    static Mutator *const MUTATORS[] = {[FORM_TEXT] = mutate_text,
                                        [FORM_STORED] = mutate_stored,
                                        [FORM_MESSAGEPACK] = mutate_packed,
                                        [FORM_CHOICES] = mutate_bytes};
    if (now_seconds >= most_seconds)
        finish();
    is_mutating = true;
    const InputKind *kind = input_kind(bytes, size);
    size_t line = kind ? strlen(kind->name) + 1 : room;
    if (line >= room)
        return size;
    Mutant mutant = {bytes + line, size - line, room - line, {seed}};
    (mutant.size && mutant_below(&mutant, 4) ? MUTATORS[kind->form] : mutate_bytes)(&mutant);
    return line + mutant.size;
}

/* An input that is being changed, in ways that keep its syntax whole. */
#ifndef FOOTING_TESTS_FUZZ_MUTATORS_MUTANT_H
#define FOOTING_TESTS_FUZZ_MUTATORS_MUTANT_H

#include <stddef.h>

#include "base/random.h"

typedef struct {
    uint8_t *bytes;
    size_t size, room;
    Random random;
} Mutant;

typedef struct {
    size_t start, end;
} Run;

typedef void Mutator(Mutant *mutant);

/* The first is libFuzzer's own. The others need an input that isn't empty. */
Mutator mutate_bytes, mutate_text, mutate_stored, mutate_packed;

static inline size_t mutant_below(Mutant *mutant, size_t count)
{
    return random_below(&mutant->random, count);
}

/* From a dictionary whose words need no escapes. */
void mutant_learn_words(const char *path);
const char *mutant_word(Mutant *mutant);
/* One that is near the number, or at some edge. */
double mutant_vary(Mutant *mutant, double number);
/* It does nothing if there is no room. The bytes must lie elsewhere. */
void mutant_replace(Mutant *mutant, Run run, const void *bytes, size_t size);

#endif

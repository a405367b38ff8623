#include "tests/fuzz/mutators/mutant.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"

#define MOST_WORDS 2048
#define WINDOW 16

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static char words[MOST_WORDS][32];
static size_t word_count;

void mutant_learn_words(const char *path)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return;
    while (word_count < MOST_WORDS && fscanf(stream, " \"%31[^\"]\"", words[word_count]) == 1)
        word_count++;
    fclose(stream);
}

const char *mutant_word(Mutant *mutant)
{
    return words[word_count ? mutant_below(mutant, word_count) : 0];
}

double mutant_vary(Mutant *mutant, double number)
{
    static const double EDGES[] = {0,     1,      2,      3,      0.5,    1e-3,     1e-6, 1e-9,
                                   1e-30, 5e-324, 1000,   1e5,    1e6,    1e10,     1e30, 1e308,
                                   65536, 0x1p32, 0x1p53, 0x1p63, 0x1p31, INFINITY, NAN};
    double sign = mutant_below(mutant, 4) ? 1 : -1;
    double edge = sign * EDGES[mutant_below(mutant, COUNT_OF(EDGES))];
    double choices[] = {edge, number + edge, number * edge, number + sign,
                        sign * (double)mutant_below(mutant, 12)};
    return choices[mutant_below(mutant, COUNT_OF(choices))];
}

void mutant_replace(Mutant *mutant, Run run, const void *bytes, size_t size)
{
    size_t after = mutant->size - run.end;
    if (run.start + size + after > mutant->room)
        return;
    memmove(mutant->bytes + run.start + size, mutant->bytes + run.end, after);
    memcpy(mutant->bytes + run.start, bytes, size);
    mutant->size = run.start + size + after;
}

void mutate_bytes(Mutant *mutant)
{
    mutant->size = LLVMFuzzerMutate(mutant->bytes, mutant->size, mutant->room);
}

/* Varies the first eight bytes from `at` on that look like a double of an everyday size. */
static void vary_double(Mutant *mutant, size_t at)
{
    for (double number; at + sizeof number <= mutant->size; at++) {
        memcpy(&number, mutant->bytes + at, sizeof number);
        if (!(fabs(number) > 0.01 && fabs(number) < 1e7))
            continue;
        number = mutant_vary(mutant, number);
        memcpy(mutant->bytes + at, &number, sizeof number);
        return;
    }
}

/* Everything stays where it is, so that the sizes that are stated still hold. */
void mutate_stored(Mutant *mutant)
{
    size_t at = mutant_below(mutant, mutant->size), left = mutant->size - at;
    size_t window = left < WINDOW ? left : WINDOW, way = mutant_below(mutant, 5);
    double number = mutant_vary(mutant, 1);
    if (way == 0 && left >= sizeof number)
        memcpy(mutant->bytes + at, &number, sizeof number);
    else if (way == 1 || way == 2)
        vary_double(mutant, at);
    else
        LLVMFuzzerMutate(mutant->bytes + at, window, window);
}

/* libFuzzer's way into the target that FOOTING_FUZZ_TARGET names. Its own mutations mostly break an
 * input's syntax, so most here keep that whole and change a number or a line. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/random.h"
#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

typedef struct {
    uint8_t *bytes;
    size_t size, room;
    Random random;
} Input;

typedef struct {
    size_t start, end;
} Span;

static const Target *target(void)
{
    static const Target *chosen;
    return chosen ? chosen : (chosen = target_named(getenv("FOOTING_FUZZ_TARGET")));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    target()->run(bytes, size);
    return 0;
}

static double vary(double number, Random *random)
{
    static const double EDGES[] = {0,    1,     2,      3,      0.5,    1e-3,  1e-6,
                                   1e-9, 1e-30, 5e-324, 1000,   1e5,    1e6,   1e10,
                                   1e30, 1e308, 65536,  0x1p32, 0x1p53, 0x1p63};
    double sign = random_below(random, 4) ? 1 : -1;
    double edge = sign * EDGES[random_below(random, COUNT_OF(EDGES))];
    double choices[] = {edge, number + edge, number * edge, number + sign,
                        sign * (double)random_below(random, 12)};
    return choices[random_below(random, COUNT_OF(choices))];
}

static void replace(Input *input, Span span, const void *bytes, size_t size)
{
    size_t after = input->size - span.end;
    if (span.start + size + after > input->room)
        return;
    memmove(input->bytes + span.start + size, input->bytes + span.end, after);
    memcpy(input->bytes + span.start, bytes, size);
    input->size = span.start + size + after;
}

static int is_numeric(int c)
{
    return isdigit(c) || c == '.' || c == '-';
}

static int is_wordy(int c)
{
    return isalpha(c) || c == '_';
}

static int is_in_line(int c)
{
    return c != '\n';
}

/* The first run of such characters from a random place on. */
static Span pick_run(Input *input, int (*belongs)(int))
{
    size_t at = random_below(&input->random, input->size);
    while (at < input->size && !belongs(input->bytes[at]))
        at++;
    Span span = {at, at};
    while (span.start > 0 && belongs(input->bytes[span.start - 1]))
        span.start--;
    while (span.end < input->size && belongs(input->bytes[span.end]))
        span.end++;
    return span;
}

static void copy_run(Input *input, int (*belongs)(int))
{
    Span from = pick_run(input, belongs), to = pick_run(input, belongs);
    uint8_t copy[1024];
    size_t size = from.end - from.start;
    if (size <= sizeof copy)
        replace(input, to, memcpy(copy, input->bytes + from.start, size), size);
}

static void vary_written_number(Input *input)
{
    Span span = pick_run(input, is_numeric);
    char text[32];
    snprintf(text, sizeof text, "%.*s", (int)(span.end - span.start), input->bytes + span.start);
    snprintf(text, sizeof text, "%.12g", vary(strtod(text, NULL), &input->random));
    replace(input, span, text, strlen(text));
}

static void mutate_text(Input *input)
{
    switch (random_below(&input->random, 6)) {
    case 0:
        copy_run(input, is_wordy);
        break;
    case 1:
        copy_run(input, is_in_line);
        break;
    case 2:
        replace(input, pick_run(input, is_in_line), "", 0);
        break;
    default:
        vary_written_number(input);
    }
}

/* Varies the first eight bytes from `at` on that look like a double of an everyday size. */
static void vary_stored_number(Input *input, size_t at)
{
    bool is_swapped = target()->form == FORM_MESSAGEPACK;
    for (uint64_t bits; at + sizeof bits <= input->size; at++) {
        double number;
        memcpy(&bits, input->bytes + at, sizeof bits);
        bits = is_swapped ? __builtin_bswap64(bits) : bits;
        memcpy(&number, &bits, sizeof bits);
        bool is_number = is_swapped ? at > 0 && input->bytes[at - 1] == 0xcb
                                    : fabs(number) > 0.01 && fabs(number) < 1e7;
        if (!is_number)
            continue;
        number = vary(number, &input->random);
        memcpy(&bits, &number, sizeof bits);
        bits = is_swapped ? __builtin_bswap64(bits) : bits;
        memcpy(input->bytes + at, &bits, sizeof bits);
        return;
    }
}

static void mutate_in_place(Input *input)
{
    size_t at = random_below(&input->random, input->size);
    size_t window = input->size - at < 16 ? input->size - at : 16;
    if (random_below(&input->random, 2))
        LLVMFuzzerMutate(input->bytes + at, window, window);
    else
        vary_stored_number(input, at);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    Input input = {bytes, size, room, {seed}};
    if (size == 0 || target()->form == FORM_CHOICES || random_below(&input.random, 4) == 0)
        return LLVMFuzzerMutate(bytes, size, room);
    (target()->form == FORM_TEXT ? mutate_text : mutate_in_place)(&input);
    return input.size ? input.size : LLVMFuzzerMutate(bytes, size, room);
}

/* Changes a number, a word, a line or a value in brackets. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "tests/fuzz/mutators/mutant.h"

typedef Run RunPicker(Mutant *mutant);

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

static int is_opening(int c)
{
    return c == '{' || c == '[';
}

/* The first run of such characters from a random place on. */
static Run pick_run(Mutant *mutant, int (*belongs)(int))
{
    size_t at = mutant_below(mutant, mutant->size);
    while (at < mutant->size && !belongs(mutant->bytes[at]))
        at++;
    Run run = {at, at};
    while (run.start > 0 && belongs(mutant->bytes[run.start - 1]))
        run.start--;
    while (run.end < mutant->size && belongs(mutant->bytes[run.end]))
        run.end++;
    return run;
}

static Run pick_word(Mutant *mutant)
{
    return pick_run(mutant, is_wordy);
}

static Run pick_line(Mutant *mutant)
{
    Run line = pick_run(mutant, is_in_line);
    line.end += line.end < mutant->size;
    return line;
}

/* From after the next of those marks up to the comma or bracket that ends what follows it. */
static Run pick_after(Mutant *mutant, const char *marks)
{
    size_t at = mutant_below(mutant, mutant->size);
    while (at < mutant->size && !strchr(marks, mutant->bytes[at++])) {
    }
    Run run = {at, at};
    for (int depth = 0; run.end < mutant->size; run.end++) {
        int c = mutant->bytes[run.end];
        depth += is_opening(c) - (c == '}' || c == ']');
        if (depth < 0 || (depth == 0 && c == ','))
            break;
    }
    return run;
}

static Run pick_value(Mutant *mutant)
{
    return pick_after(mutant, ":");
}

/* A member or an item, with its comma. */
static Run pick_item(Mutant *mutant)
{
    Run run = pick_after(mutant, "{[,");
    run.end += run.end < mutant->size && mutant->bytes[run.end] == ',';
    return run;
}

static void replace_with(Mutant *mutant, Run run, const char *text)
{
    mutant_replace(mutant, run, text, strlen(text));
}

/* Removes one, or puts a copy of another in its place or before it. */
static void rearrange(Mutant *mutant, RunPicker *pick)
{
    Run from = pick(mutant), to = pick(mutant);
    uint8_t copy[1024];
    size_t way = mutant_below(mutant, 4), size = way == 0 ? 0 : from.end - from.start;
    to = way == 1 ? (Run){to.start, to.start} : way == 2 ? (Run){from.start, from.start} : to;
    if (size <= sizeof copy)
        mutant_replace(mutant, to, memcpy(copy, mutant->bytes + from.start, size), size);
}

static void vary_number(Mutant *mutant)
{
    Run run = pick_run(mutant, is_numeric);
    char text[32];
    snprintf(text, sizeof text, "%.*s", (int)(run.end - run.start), mutant->bytes + run.start);
    double number = mutant_vary(mutant, strtod(text, NULL));
    snprintf(text, sizeof text, "%.16g", number);
    replace_with(mutant, run, isinf(number) ? "1e999" : text);
}

static const char *odd_value(Mutant *mutant)
{
    static const char *const VALUES[] = {
        "null", "true", "false",        "0",     "1",           "-1",
        "2.5",  "\"\"", "\"x\"",        "[]",    "{}",          "[0, 1, 0]",
        "[0]",  "[{}]", "[0, 0, 0, 1]", "1e999", "\"\\u0000\"", "\"\\ud800\""};
    return VALUES[mutant_below(mutant, COUNT_OF(VALUES))];
}

static void add_member(Mutant *mutant)
{
    char text[64];
    size_t at = pick_after(mutant, "{").start;
    const char *key = mutant_word(mutant);
    snprintf(text, sizeof text, "\"%s\": %s,", key, odd_value(mutant));
    replace_with(mutant, (Run){at, at}, text);
}

void mutate_text(Mutant *mutant)
{
    static RunPicker *const PICKERS[] = {pick_word, pick_line, pick_value, pick_item};
    bool is_json = memmem(mutant->bytes, mutant->size, "\":", 2);
    switch (mutant_below(mutant, is_json ? 8 : 6)) {
    case 0:
    case 1:
        rearrange(mutant, PICKERS[mutant_below(mutant, is_json ? 4 : 2)]);
        break;
    case 2: {
        Run word = pick_word(mutant);
        replace_with(mutant, word, mutant_word(mutant));
        break;
    }
    case 6: {
        Run value = pick_value(mutant);
        replace_with(mutant, value, odd_value(mutant));
        break;
    }
    case 7:
        add_member(mutant);
        break;
    default:
        vary_number(mutant);
    }
}

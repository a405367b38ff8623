/* Prints how often each engine's honest traces are corrected, and on request each correction. */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "tests/support/fairness.h"

#define MAX_CHANGES 32
/* Samples shown around a correction. */
#define ROWS_AFTER 2

static const char USAGE[] =
    "Usage: traces [OPTION...] FOLDER|TRACE.csv...\n\n"
    "  --engine NAME      only this engine's traces\n"
    "  --set NAME=NUMBER  change a setting for every body\n"
    "  --level FILE       the level of a TRACE.csv\n"
    "  --list NETWORK     list each correction at 20/s, 10/s, stalls, 5/s or loss\n"
    "  --plain            list those with no `engine`, in place of those with the preset\n"
    "  --rows N           show N rows before each correction that is listed\n";

typedef struct {
    const Engine *engine;
    const char *level;
    const NamedNetwork *listed;
    bool plain;
    long rows;
    struct {
        const Setting *setting;
        double value;
    } changes[MAX_CHANGES];
    size_t change_count;
} Options;

typedef struct {
    size_t claims, corrected;
} Tally;

static Playback play(const Options *options, const HonestTrace *trace, bool with_preset,
                     Network network)
{
    BodySettings settings = engine_settings(trace->engine, with_preset);
    Error error;
    for (size_t i = 0; i < options->change_count; i++)
        setting_put(&settings, options->changes[i].setting, options->changes[i].value, &error);
    return trace_play(trace, settings, network);
}

static bool is_chosen(const Options *options, const HonestTrace *trace)
{
    return !options->engine || options->engine == trace->engine;
}

static Tally tally(const Options *options, const HonestTraces *traces, const Engine *engine,
                   bool with_preset, Network network)
{
    Tally sum = {0};
    for (const HonestTrace *trace = traces->items; trace < traces->items + traces->count; trace++) {
        if (trace->engine != engine || trace->is_case || !is_chosen(options, trace))
            continue;
        Playback playback = play(options, trace, with_preset, network);
        sum.claims += playback.claims;
        sum.corrected += playback.faults.count;
        free(playback.faults.items);
    }
    return sum;
}

static void print_rates(const Options *options, const HonestTraces *traces, bool with_preset)
{
    printf("\n%-16s%8s", with_preset ? "With its preset" : "With no engine", "claims");
    for (size_t i = 0; i < NETWORK_COUNT; i++)
        printf("%13s", NETWORKS[i].name);
    for (const Engine *engine = ENGINES; engine < ENGINES + ENGINE_COUNT; engine++) {
        for (size_t i = 0; i < NETWORK_COUNT; i++) {
            Tally sum = tally(options, traces, engine, with_preset, NETWORKS[i].network);
            if (sum.claims == 0)
                break;
            if (i == 0)
                printf("\n%-16s%8zu", engine->name, sum.claims);
            char cell[48];
            snprintf(cell, sizeof cell, "%.0f (%zu)",
                     1e6 * (double)sum.corrected / (double)sum.claims, sum.corrected);
            printf("%13s", cell);
        }
    }
    puts("");
}

static void print_case(const Options *options, const HonestTrace *trace)
{
    printf("%-40s", basename(trace->path));
    for (int with_preset = 1; with_preset >= 0; with_preset--) {
        Playback playback = play(options, trace, with_preset, (Network){0});
        const Fault *first = playback.faults.items;
        char cell[64] = "stands";
        if (first)
            snprintf(cell, sizeof cell, "%s %.3f at %" PRId64, rule_name(first->rule),
                     first->excess, first->sample->tick);
        printf("%22s", playback.claims ? cell : "no room to start");
        free(playback.faults.items);
    }
    puts("");
}

static void print_tables(const Options *options, const HonestTraces *traces)
{
    print_rates(options, traces, true);
    print_rates(options, traces, false);
    size_t cases = 0;
    for (const HonestTrace *trace = traces->items; trace < traces->items + traces->count; trace++) {
        if (!trace->is_case || !is_chosen(options, trace))
            continue;
        if (cases++ == 0)
            printf("\n%-40s%22s%22s\n", "Case", "With its preset", "With no engine");
        print_case(options, trace);
    }
}

static void print_rows(const Trace *trace, const Sample *fault, long before)
{
    long at = fault - trace->samples.items;
    for (long i = at > before ? at - before : 0;
         i <= at + ROWS_AFTER && i < (long)trace->samples.count; i++) {
        const Sample *row = &trace->samples.items[i];
        if (strcmp(row->body, fault->body) == 0)
            printf("  %c %s,%" PRId64 ",%.4f,%.4f,%.4f,%d\n", row == fault ? '>' : ' ', row->body,
                   row->tick, row->feet.x, row->feet.y, row->feet.z, row->grounded);
    }
}

static void list_faults(const Options *options, const HonestTrace *trace)
{
    Playback playback = play(options, trace, !options->plain, options->listed->network);
    for (size_t i = 0; i < playback.faults.count; i++) {
        const Fault *fault = &playback.faults.items[i];
        const Sample *at = fault->sample;
        printf("%s body %s tick %" PRId64 ": %s by %.3f at %.3f %.3f %.3f\n", basename(trace->path),
               at->body, at->tick, rule_name(fault->rule), fault->excess, at->feet.x, at->feet.y,
               at->feet.z);
        if (options->rows > 0)
            print_rows(&trace->trace, at, options->rows);
    }
    if (playback.unplaced > 0)
        printf("%s: no room to put a body back at %zu rows\n", basename(trace->path),
               playback.unplaced);
    free(playback.faults.items);
}

static bool report(const Options *options, const char *path, Error *error)
{
    HonestTraces traces = {0};
    bool ok = strcasecmp(file_extension(path), "csv") == 0
                  ? traces_add(&traces, path, options->level, error)
                  : traces_add_folder(&traces, path, error);
    if (ok && !options->listed) {
        printf("== %s: corrections in a million claims (and how many)\n", path);
        print_tables(options, &traces);
        puts("");
    }
    for (size_t i = 0; ok && options->listed && i < traces.count; i++)
        if (is_chosen(options, &traces.items[i]))
            list_faults(options, &traces.items[i]);
    traces_free(&traces);
    return ok;
}

static bool take_change(Options *options, char *text)
{
    const char *name = strsep(&text, "=");
    const Setting *setting = setting_named(name);
    if (!text || !setting || options->change_count == MAX_CHANGES)
        return false;
    options->changes[options->change_count].setting = setting;
    options->changes[options->change_count++].value = strtod(text, NULL);
    BodySettings trial = settings_default();
    return setting_put(&trial, setting, strtod(text, NULL), &(Error){0});
}

static bool take_flag(Options *options, int flag, char *value)
{
    switch (flag) {
    case 'e':
        return (options->engine = engine_named(value)) != NULL;
    case 's':
        return take_change(options, value);
    case 'v':
        options->level = value;
        return true;
    case 'l':
        for (size_t i = 0; i < NETWORK_COUNT; i++)
            if (strcmp(NETWORKS[i].name, value) == 0)
                options->listed = &NETWORKS[i];
        return options->listed != NULL;
    case 'p':
        options->plain = true;
        return true;
    case 'r':
        options->rows = strtol(value, NULL, 10);
        return true;
    default:
        return false;
    }
}

int main(int argc, char **argv)
{
    static const struct option flags[] = {
        {"engine", required_argument, NULL, 'e'},
        {"set", required_argument, NULL, 's'},
        {"level", required_argument, NULL, 'v'},
        {"list", required_argument, NULL, 'l'},
        {"plain", no_argument, NULL, 'p'},
        {"rows", required_argument, NULL, 'r'},
        {0},
    };
    Options options = {0};
    bool usable = true;
    for (int flag; usable && (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;)
        usable = take_flag(&options, flag, optarg);
    if (!usable || optind == argc) {
        fputs(USAGE, stderr);
        return 2;
    }
    for (int i = optind; i < argc; i++) {
        Error error;
        if (!report(&options, argv[i], &error)) {
            fprintf(stderr, "traces: %s\n", error.message);
            return 1;
        }
    }
    return 0;
}

/* `footing tune`: finds the settings that a playtest needs. */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "cli/level_flags.h"
#include "cli/report/tuning_report.h"
#include "cli/usage.h"
#include "scene/printable.h"
#include "tune/recorded_play.h"
#include "tune/trace.h"
#include "tune/traced_play.h"

static const char HELP[] =
    "Usage: footing tune RECORDING [options]\n"
    "       footing tune --level FILE TRACE.csv [options]\n\n"
    "Print the tightest settings under which a playtest stands, what each gives a cheater,\n"
    "and the places in the level that still correct. A trace has the columns body, tick,\n"
    "x, y, z and, if you have it, grounded.\n\n"
    "  --json               print one JSON object\n"
    "  --set NAME=VALUE     a setting that you know, such as radius=0.3; it may be repeated\n"
    "  --level FILE         the level on which the trace was played\n"
    "  --tick-hz N          the trace's ticks a second; 20 by default\n" LEVEL_FLAGS_HELP;

typedef struct {
    const char *path, *level;
    LevelOptions level_options;
    bool describes_trace; /* it has a flag that means nothing for a recording */
    double tick_hz;
    Trial fixed;
    bool json;
} Request;

static bool take_engine(Trial *fixed, const char *name, Error *error)
{
    uint16_t engine = engine_number(name);
    trial_put(fixed, setting_named("engine"), engine);
    return engine || FAIL(error, ERROR_INVALID, "--set: there is no engine \"%s\"", name);
}

static bool take_setting(Trial *fixed, const char *text, Error *error)
{
    const char *equals = strchr(text, '=');
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, "="), text);
    const Setting *setting = setting_named(name);
    if (!setting)
        return FAIL(error, ERROR_INVALID, "--set: a body has no setting \"%s\"", name);
    if (setting->type == SETTING_ENGINE)
        return take_engine(fixed, equals ? equals + 1 : "", error);
    double value = equals && strcmp(equals + 1, "true") == 0;
    bool is_word =
        setting->type == SETTING_FLAG && equals && (value == 1 || strcmp(equals + 1, "false") == 0);
    if (!is_word && (!equals || !parse_number(equals + 1, -INFINITY, INFINITY, &value)))
        return FAIL(error, ERROR_INVALID, "--set takes NAME=VALUE, such as radius=0.3, not \"%s\"",
                    text);
    fixed->changed |= setting_bit(setting);
    return setting_put(&fixed->values, setting, value, error);
}

static bool take_flag(Request *request, int flag, const char *value, Error *error)
{
    switch (flag) {
    case 'j':
        request->json = true;
        return true;
    case 's':
        return take_setting(&request->fixed, value, error);
    case 'l':
        request->level = value;
        return true;
    case 't':
        request->describes_trace = true;
        return parse_number(value, 1, 1000, &request->tick_hz) ||
               FAIL(error, ERROR_INVALID, "--tick-hz takes a number from 1 to 1000, not \"%s\"",
                    value);
    default:
        request->describes_trace = true;
        return level_flag_take(&request->level_options, flag, value, error);
    }
}

static bool open_playtest(const Request *request, Playtest *playtest, Error *error)
{
    if (!request->level)
        return recorded_play_open(playtest, request->path, error);
    Level *level = level_load(request->level, &request->level_options, error);
    bool ok = level && traced_play_open(playtest, request->path, request->tick_hz, level, error);
    level_release(level);
    return ok;
}

/* Settings fitted to play that is misread would be worse than none. */
static bool check_fit(const Request *request, const TuningReport *report, Error *error)
{
    const Playtest *playtest = report->playtest;
    const char *advice =
        request->level ? "Check that it is this level's, that it gives the feet in metres, and "
                         "--tick-hz, --axes and --set radius=R --set height=H"
                       : "Check that the claims give the feet, and the bodies' radius and height";
    size_t claims = report->tuning.tally_after.claims, outliers = 0;
    if (claims == 0)
        return FAIL(error, ERROR_INVALID,
                    "%s: no body has a row on the ground with room for it, and another within a "
                    "second. %s",
                    request->path, advice);
    for (size_t i = 0; i < playtest->players.count; i++)
        outliers += player_is_outlier(&playtest->players.items[i]);
    if (2 * outliers <= playtest->players.count || playtest->players.count < 3)
        return true;
    const Mistake *first = &report->places.items->first;
    return FAIL(
        error, ERROR_INVALID,
        "%s: no safe settings let this play stand: %zu of its %zu bodies are corrected again "
        "and again, as body %s is by the rule %s at tick %" PRId64 ". %s",
        request->path, outliers, playtest->players.count,
        playtest->players.items[first->player].name, rule_name(first->rule), first->tick, advice);
}

static int tune(const Request *request)
{
    Playtest playtest = {0};
    TuningReport report = {.playtest = &playtest, .fixed = request->fixed.changed};
    Trial fixed = trial_with_preset(request->fixed);
    Error error;
    bool ok = open_playtest(request, &playtest, &error) &&
              search_settings(&playtest, &fixed, &report.tuning, &error) &&
              (places_find(&playtest, &report.places) || FAIL_MEMORY(&error)) &&
              check_fit(request, &report, &error) &&
              ((request->json ? tuning_report_print_json(&report) : tuning_report_print(&report)) ||
               FAIL_MEMORY(&error));
    free(report.places.items);
    playtest_free(&playtest);
    if (ok)
        return STATUS_DONE;
    make_printable(error.message);
    return complain_of_failure(&error);
}

int tune_main(int argc, char **argv)
{
    static const struct option flags[] = {
        {"json", no_argument, NULL, 'j'},
        {"set", required_argument, NULL, 's'},
        {"level", required_argument, NULL, 'l'},
        {"tick-hz", required_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},
        LEVEL_FLAGS,
        {0},
    };
    Request request = {.tick_hz = USUAL_TRACE_HZ};
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        Error error;
        if (flag == 'h')
            return show_help(HELP);
        if (flag == '?' || !take_flag(&request, flag, optarg, &error))
            return complain_of_usage("tune", flag == '?' ? NULL : error.message);
    }
    if (argc - optind != 1)
        return complain_of_usage("tune", "expected one recording, or --level FILE and one trace");
    request.path = argv[optind];
    if (!request.level && strcasecmp(file_extension(request.path), "csv") == 0)
        return complain_of_usage("tune", "a trace needs --level FILE");
    if (!request.level && request.describes_trace)
        return complain_of_usage("tune", "a recording has its own level, axes and clock");
    if (request.level && strcasecmp(file_extension(request.path), "recording") == 0)
        return complain_of_usage("tune", "a recording has its own level, so leave out --level");
    return tune(&request);
}

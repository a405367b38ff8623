/* `footing replay`: runs a recording again, and says whether it came out the same. */
#include <getopt.h>
#include <inttypes.h>

#include "cli/report/track_report.h"
#include "cli/usage.h"
#include "commands/replay.h"
#include "scene/printable.h"
#include "service/service.h"

static const char HELP[] =
    "Usage: footing replay RECORDING [--body ID] [--json]\n\n"
    "Runs the calls and ticks that `footing serve --record DIR` recorded, and compares the\n"
    "results bit for bit. The status is 0 if they are the same, and 1 if they differ or the\n"
    "file can't be replayed.\n\n"
    "  --body ID   Also print that body's rows and verdicts, and why each was corrected\n"
    "  --json      Print one JSON object\n";

static void print_outcome(ReplayReport *report, const Error *difference)
{
    if (!report->different) {
        printf("same: %" PRIu64 " calls and %" PRIu64 " ticks\n", report->calls, report->ticks);
        if (!report->whole)
            puts("The recording is cut off there: the daemon was killed, had stopped recording, or "
                 "is still running.");
        return;
    }
    printf("different: %s\n", difference->message);
    make_printable(report->release);
    if (strcmp(report->release, FOOTING_VERSION) != 0)
        printf("It was recorded by release %s, and this is " FOOTING_VERSION ".\n",
               report->release);
}

static int replay(const char *path, Id body, bool as_json)
{
    TrackReport track = {.track.id = body, .as_json = as_json};
    ReplayWatcher watcher = {track_report_entry, track_hear, &track};
    ReplayReport report;
    Error error = {0};
    bool same =
        body ? replay_watched(path, &watcher, &report, &error) : replay_run(path, &report, &error);
    make_printable(error.message);
    track_report_end(&track, &report, same ? NULL : &error);
    if (!same && !report.different)
        return complain_of_failure(&error);
    if (!as_json)
        print_outcome(&report, &error);
    return same ? STATUS_DONE : STATUS_FAILED;
}

int replay_main(int argc, char **argv)
{
    static const struct option flags[] = {{"help", no_argument, NULL, 'h'},
                                          {"body", required_argument, NULL, 'b'},
                                          {"json", no_argument, NULL, 'j'},
                                          {0}};
    double body = 0;
    bool as_json = false;
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'h')
            return show_help(HELP);
        if (flag == '?')
            return complain_of_usage("replay", NULL);
        as_json |= flag == 'j';
        if (flag == 'b' &&
            (!parse_number(optarg, -MAX_ID, MAX_ID, &body) || body == 0 || body != floor(body)))
            return complain_of_usage("replay", "--body takes an id, a whole number other than 0");
    }
    if (argc - optind != 1)
        return complain_of_usage("replay", "expected one recording");
    return replay(argv[optind], (Id)body, as_json);
}

/* `footing replay`: runs a recording again, and says whether it came out the same. */
#include <getopt.h>
#include <inttypes.h>

#include "cli/usage.h"
#include "commands/replay.h"
#include "scene/printable.h"
#include "service/service.h"

static const char HELP[] =
    "Usage: footing replay RECORDING\n\n"
    "Runs the calls and ticks that `footing serve --record DIR` recorded, and compares the\n"
    "results bit for bit. The status is 0 if they are the same, and 1 if they differ or the\n"
    "file can't be replayed.\n";

static int replay(const char *path)
{
    ReplayReport report;
    Error error;
    if (replay_run(path, &report, &error)) {
        printf("same: %" PRIu64 " calls and %" PRIu64 " ticks\n", report.calls, report.ticks);
        if (!report.whole)
            puts("The recording is cut off there: the daemon was killed, had stopped recording, or "
                 "is still running.");
        return STATUS_DONE;
    }
    make_printable(error.message);
    if (!report.different)
        return complain_of_failure(&error);
    printf("different: %s\n", error.message);
    make_printable(report.release);
    if (strcmp(report.release, FOOTING_VERSION) != 0)
        printf("It was recorded by release %s, and this is " FOOTING_VERSION ".\n", report.release);
    return STATUS_FAILED;
}

int replay_main(int argc, char **argv)
{
    static const struct option flags[] = {{"help", no_argument, NULL, 'h'}, {0}};
    int flag = getopt_long(argc, argv, "h", flags, NULL);
    if (flag == 'h')
        return show_help(HELP);
    if (flag != -1)
        return complain_of_usage("replay", NULL);
    if (argc - optind != 1)
        return complain_of_usage("replay", "expected one recording");
    return replay(argv[optind]);
}

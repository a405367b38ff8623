/* What all the commands do with their arguments: reading numbers, giving help, and ending badly.
 * Those that print return the exit status. */
#ifndef FOOTING_CLI_USAGE_H
#define FOOTING_CLI_USAGE_H

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "cli/commands.h"

/* False unless all of the text is one number in that range. */
static inline bool parse_number(const char *text, double least, double most, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && *number >= least && *number <= most;
}

static inline int show_help(const char *help)
{
    return fputs(help, stdout) < 0 ? STATUS_FAILED : STATUS_DONE;
}

/* `problem` is NULL where getopt_long has already named it. */
static inline int complain_of_usage(const char *command, const char *problem)
{
    if (problem)
        fprintf(stderr, "footing %s: %s\n", command, problem);
    fprintf(stderr, "Try 'footing %s --help'.\n", command);
    return STATUS_USAGE;
}

static inline int complain_of_failure(const Error *error)
{
    fprintf(stderr, "footing: %s\n", error->message);
    return STATUS_FAILED;
}

#endif

/* How a command ends badly: each prints to standard error and returns the exit status. */
#ifndef FOOTING_CLI_COMPLAINT_H
#define FOOTING_CLI_COMPLAINT_H

#include <stdio.h>

#include "base/error.h"
#include "cli/commands.h"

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

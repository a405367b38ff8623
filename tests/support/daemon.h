/* The real binary as a child of a test. Criterion gives each test its own process, so there is one
 * scratch folder and one daemon at a time. */
#ifndef FOOTING_TESTS_DAEMON_H
#define FOOTING_TESTS_DAEMON_H

#include <stdbool.h>
#include <sys/types.h>

#include "tests/support/texts.h"

/* One value for every suite that has a timeout. Criterion 2.4 drops and leaks a running test's
 * deadline when another test starts with an earlier one. */
#define SUITE_TIMEOUT_S 120

typedef struct {
    pid_t pid;
    char rpc[128], admin[128]; /* from its `listening` line */
} Daemon;

extern Daemon served;

/* The path of a file in the test's scratch folder. With a text, it writes the file too; an
 * apostrophe in the text stands for a double quote. */
const char *daemon_file(const char *name, const char *text);
/* yard.obj: a floor at y = 0, 200 m each way, with a wall at x = 5 from z = -10 to 10. */
const char *daemon_yard(void);
/* town.json, with Z up: land, a zone, and building 9 at that x. Its model, a hut of that name, is
 * 8 m along x and 2 m across. */
const char *daemon_town(int hut_x, const char *hut);

/* Runs `footing serve` with these arguments, and waits until it listens. Addresses that they don't
 * give are free ports. */
#define SERVE(...) daemon_serve((const char *[]){__VA_ARGS__, NULL})
void daemon_serve(const char *const *arguments);
/* The yard, on the manual clock. */
void daemon_serve_yard(void);
/* The same, under these limits, such as "'worlds': 2". */
void daemon_serve_limited(const char *limits);

/* Runs `footing` to its end, and gives its exit status. */
#define FOOTING(...) daemon_run((const char *[]){__VA_ARGS__, NULL})
int daemon_run(const char *const *arguments);

/* Sends the signal and gives the exit status, or -1 if the signal ended it. */
int daemon_signal(int signal);
/* What all that the test ran has written, but for a served daemon's standard output. */
const char *daemon_log(void);
bool daemon_logged(const char *text);

/* For a suite's .fini: the daemon must stop cleanly, and the scratch folder goes. */
void daemon_finish(void);

#endif

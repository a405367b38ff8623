/* Runs files through a target without libFuzzer: fuzz-rerun TARGET FILE... */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/targets.h"

/* Of processor time for each file, so that a loaded machine doesn't matter. */
#ifdef __SANITIZE_ADDRESS__
#define MOST_SECONDS 30
#else
#define MOST_SECONDS 3
#endif

static const char *volatile running = "";

static void name_the_file(int number)
{
    static const char ending[] = ": this input failed\n";
    if (write(STDERR_FILENO, running, strlen(running)) < 0 ||
        write(STDERR_FILENO, ending, sizeof ending - 1) < 0)
        _exit(EXIT_FAILURE);
    _exit(128 + number);
}

int main(int count, char **words)
{
    REQUIRE(count > 2, "usage: fuzz-rerun TARGET FILE...");
    const Target *target = target_named(words[1]);
    signal(SIGABRT, name_the_file);
    signal(SIGVTALRM, name_the_file);
    for (int i = 2; i < count; i++) {
        size_t size;
        running = words[i];
        char *bytes = sandbox_fetch(words[i], &size);
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS}, NULL);
        target->run((const uint8_t *)bytes, size);
        free(bytes);
    }
    return EXIT_SUCCESS;
}

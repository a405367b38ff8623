/* Runs inputs without libFuzzer, each with the deep checks: fuzz-rerun FILE... */
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/fuzz/input.h"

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
    REQUIRE(count > 1, "usage: fuzz-rerun FILE...");
    signal(SIGABRT, name_the_file);
    signal(SIGVTALRM, name_the_file);
    for (int i = 1; i < count; i++) {
        size_t size;
        Error error;
        running = words[i];
        uint8_t *bytes = (uint8_t *)file_read(words[i], SIZE_MAX - 1, &size, &error);
        REQUIRE(bytes, "%s", error.message);
        REQUIRE(input_kind(bytes, size), "its first line names no kind of input");
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS}, NULL);
        input_run(bytes, size, true);
        free(bytes);
    }
    return EXIT_SUCCESS;
}

/* What the kernel and the allocator say of the daemon's process. */
#include <glob.h>
#include <time.h>

#include "tests/soak/soak.h"
#include "tests/support/scrape.h"

int vitals_descriptors(void)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/fd/*", served.pid);
    glob_t found;
    cr_assert_eq(glob(pattern, 0, NULL, &found), 0);
    int count = (int)found.gl_pathc;
    globfree(&found);
    return count;
}

/* Without the pages of its program and libraries, which the kernel drops and reads as it likes. */
long vitals_resident_kib(void)
{
    static const char key[] = "RssAnon:";
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", served.pid);
    FILE *status = fopen(line, "r");
    cr_assert(status);
    long kib = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            kib = strtol(line + strlen(key), NULL, 10);
    fclose(status);
    cr_assert_gt(kib, 0);
    return kib;
}

long vitals_heap_kib(void)
{
    return (long)scrape_value("heap_in_use_bytes") / 1024;
}

double vitals_processor_seconds(pid_t pid)
{
    clockid_t clock;
    struct timespec spent;
    cr_assert(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &spent) == 0);
    return (double)spent.tv_sec + (double)spent.tv_nsec / 1e9;
}

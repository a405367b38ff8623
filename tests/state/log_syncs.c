/* Preloaded into the daemon, it names each file or folder that is synced. */
#include <limits.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int fd)
{
    char link[64], path[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t size = readlink(link, path, sizeof path);
    dprintf(STDERR_FILENO, "synced %.*s\n", size > 0 ? (int)size : 0, path);
    return (int)syscall(SYS_fsync, fd);
}

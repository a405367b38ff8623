#include "scene/isolation.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRESS_INTERVAL_MS 100

/* What the child sends before the scene's arrays. */
typedef struct {
    Error error;
#define COUNT(member) size_t member;
    SCENE_ARRAYS(COUNT)
    SceneAxes axes;
} Reply;

/* Only ever set in the child. */
static bool is_confined;

/* The child begins with all the data of the daemon that forked it. */
static size_t data_pages(void)
{
    char line[256] = "", *field = line;
    FILE *status = fopen("/proc/self/statm", "re");
    if (status) {
        line[fread(line, 1, sizeof line - 1, status)] = '\0';
        fclose(status);
    }
    size_t pages = 0;
    for (int i = 0; i < 6; i++)
        pages = strtoul(field, &field, 10);
    return pages;
}

void isolation_limit_memory(size_t bytes)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), most = (size_t)sysconf(_SC_PHYS_PAGES) / 2;
    struct rlimit limit;
    if (!is_confined || IS_SANITIZED || getrlimit(RLIMIT_DATA, &limit) != 0)
        return;
    rlim_t wanted = (data_pages() + (bytes / page < most ? bytes / page : most)) * page;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_DATA, &limit);
}

static void confine(unsigned seconds)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    is_confined = true;
    isolation_limit_memory(SIZE_MAX);
}

static bool send_items(FILE *pipe, const void *items, size_t size, size_t count)
{
    return count == 0 || fwrite(items, size, count, pipe) == count;
}

static bool read_and_send(SceneReader *reader, const char *path, FILE *pipe)
{
    Scene scene = {.axes = SCENE_Y_UP};
    Reply reply;
    memset(&reply, 0, sizeof reply);
    if (reader(path, &scene, &reply.error))
        reply.error.code = ERROR_NONE;
    else
        scene_free(&scene);
#define MEASURE(member) reply.member = scene.member.count;
    SCENE_ARRAYS(MEASURE)
    reply.axes = scene.axes;
    bool sent = pipe && send_items(pipe, &reply, sizeof reply, 1);
#define SEND(member)                                                                               \
    sent = sent && send_items(pipe, scene.member.items, sizeof *scene.member.items, reply.member);
    SCENE_ARRAYS(SEND)
    return sent && fflush(pipe) == 0;
}

static bool receive(int pipe, void *into, size_t size, const Progress *progress)
{
    for (size_t done = 0; done < size;) {
        progress_report(progress, "reading", -1);
        if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, PROGRESS_INTERVAL_MS) <= 0)
            continue;
        ssize_t got = read(pipe, (char *)into + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

/* False if the child's reply stops short. */
static bool receive_scene(int pipe, const Progress *progress, Scene *scene, Error *outcome)
{
    Reply reply;
    if (!receive(pipe, &reply, sizeof reply, progress))
        return false;
    *outcome = reply.error;
    bool ok = true;
#define RESERVE(member) ok = ok && ARRAY_RESERVE(&scene->member, reply.member);
    SCENE_ARRAYS(RESERVE)
    if (!ok) {
        error_set(outcome, ERROR_SYSTEM, "out of memory");
        return true;
    }
    scene->axes = reply.axes;
#define RECEIVE(member)                                                                            \
    scene->member.count = reply.member;                                                            \
    ok = ok &&                                                                                     \
         receive(pipe, scene->member.items, reply.member * sizeof *scene->member.items, progress);
    SCENE_ARRAYS(RECEIVE)
    return ok;
}

bool read_isolated(SceneReader *reader, const char *path, unsigned seconds,
                   const Progress *progress, Scene *scene, Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, ERROR_SYSTEM, "can't start a reader: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        confine(seconds);
        _exit(!read_and_send(reader, path, fdopen(ends[1], "wb")));
    }
    int cause = errno, status = 0;
    close(ends[1]);
    bool replied = child > 0 && receive_scene(ends[0], progress, scene, error);
    close(ends[0]);
    if (child < 0)
        return FAIL(error, ERROR_SYSTEM, "can't start a reader: %s", strerror(cause));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (replied)
        return error->code == ERROR_NONE;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return FAIL(error, ERROR_LIMIT, "is probably damaged: it wasn't read after %u s", seconds);
    return FAIL(error, ERROR_INVALID, "is probably damaged: its reader gave up on it");
}

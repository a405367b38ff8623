#include "tests/support/daemon.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"

#define MAX_ARGUMENTS 32

Daemon served;
static char folder[] = "/tmp/footing-test-XXXXXX";
static bool has_folder;

const char *daemon_file(const char *name, const char *text)
{
    static char paths[32][256];
    static size_t next;
    if (!has_folder)
        cr_assert(mkdtemp(folder));
    has_folder = true;
    char *path = paths[next++ % COUNT_OF(paths)];
    snprintf(path, sizeof *paths, "%s/%s", folder, name);
    if (text) {
        FILE *file = fopen(path, "w");
        cr_assert(file);
        for (; *text; text++)
            fputc(*text == '\'' ? '"' : *text, file);
        fclose(file);
    }
    return path;
}

const char *daemon_yard(void)
{
    return daemon_file("yard.obj", "v -200 0 -200\nv -200 0 200\nv 200 0 200\nv 200 0 -200\n"
                                   "v 5 0 -10\nv 5 0 10\nv 5 4 10\nv 5 4 -10\n"
                                   "f 1 2 3 4\nf 5 6 7 8\n");
}

static size_t append(const char **all, size_t count, const char *const *more)
{
    for (; *more; more++) {
        cr_assert_lt(count, MAX_ARGUMENTS - 1);
        all[count++] = *more;
    }
    return count;
}

static pid_t spawn(const char *const *arguments, int output)
{
    const char *all[MAX_ARGUMENTS] = {getenv("FOOTING_BINARY")};
    cr_assert(all[0], "FOOTING_BINARY must name the program");
    append(all, 1, arguments);
    int log = open(daemon_file("log", NULL), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output < 0 ? log : output, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        execv(all[0], (char **)all);
        _exit(127);
    }
    close(log);
    cr_assert_gt(pid, 0);
    return pid;
}

static const char *read_log(void)
{
    static char text[1 << 16];
    FILE *file = fopen(daemon_file("log", NULL), "r");
    cr_assert(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

bool daemon_logged(const char *text)
{
    return strstr(read_log(), text) != NULL;
}

static bool names_listeners(const char *config_path)
{
    char text[4096] = "";
    FILE *file = fopen(config_path, "r");
    cr_assert(file && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
    return strstr(text, "\"listen\"") != NULL;
}

void daemon_serve(const char *const *arguments)
{
    const char *all[MAX_ARGUMENTS] = {"serve", "--admin", "127.0.0.1:0"};
    size_t count = append(all, 3, arguments);
    bool has_listen = false;
    for (size_t i = 0; i < count; i++)
        has_listen |= strcmp(all[i], "--listen") == 0 ||
                      (i > 0 && strcmp(all[i - 1], "--config") == 0 && names_listeners(all[i]));
    if (!has_listen)
        append(all, count, (const char *[]){"--listen", "127.0.0.1:0", NULL});

    int ends[2];
    cr_assert_eq(pipe2(ends, O_CLOEXEC), 0);
    served.pid = spawn(all, ends[1]);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    char line[512] = "";
    bool listens = fgets(line, sizeof line, output) &&
                   sscanf(line, "listening rpc=%127s admin=%127s", served.rpc, served.admin) == 2;
    fclose(output);
    cr_assert(listens, "the daemon didn't start: %s%s", line, read_log());
}

void daemon_serve_yard(void)
{
    SERVE(daemon_yard(), "--clock", "manual");
}

void daemon_serve_limited(const char *limits)
{
    char text[512];
    snprintf(text, sizeof text, "{'listen': '127.0.0.1:0', 'limits': {%s}}", limits);
    SERVE(daemon_yard(), "--clock", "manual", "--config", daemon_file("limits.json", text));
}

static int wait_for(pid_t pid)
{
    int status;
    cr_assert_eq(waitpid(pid, &status, 0), pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int daemon_run(const char *const *arguments)
{
    return wait_for(spawn(arguments, -1));
}

int daemon_signal(int signal)
{
    pid_t pid = served.pid;
    cr_assert_gt(pid, 0);
    served.pid = 0;
    kill(pid, signal);
    return wait_for(pid);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void daemon_finish(void)
{
    if (served.pid)
        cr_expect_eq(daemon_signal(SIGTERM), 0, "the daemon didn't stop cleanly: %s", read_log());
    if (has_folder)
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

#include "tests/support/daemon.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/level_files.h"

#define MAX_ARGUMENTS 32

Daemon served;

const char *daemon_file(const char *name, const char *text)
{
    return text ? level_json(name, text) : level_path(name);
}

const char *daemon_yard(void)
{
    return daemon_file("yard.obj", "v -200 0 -200\nv -200 0 200\nv 200 0 200\nv 200 0 -200\n"
                                   "v 5 0 -10\nv 5 0 10\nv 5 4 10\nv 5 4 -10\n"
                                   "f 1 2 3 4\nf 5 6 7 8\n");
}

const char *daemon_town(int hut_x, const char *hut)
{
    char manifest[512];
    daemon_file("land.obj", "v -99 -99 0\nv 99 -99 0\nv 99 99 0\nv -99 99 0\nf 1 2 3 4\n");
    daemon_file("hut.obj", "o Hut[part=interior,room=hut,ceiling=3]\nv 0 -1 0\nv 8 -1 0\nv 8 1 0\n"
                           "v 0 1 0\nf 1 2 3 4\no Door[part=interior,edge=door]\nl 1 4\n");
    snprintf(manifest, sizeof manifest,
             "{'up': 'z', 'landscape': [{'file': 'land.obj', 'up': 'z'}], 'models': {'%s': "
             "{'file': 'hut.obj', 'up': 'z'}}, "
             "'buildings': [{'id': 9, 'model': '%s', 'position': [%d, 0, 0]}], "
             "'zones': [{'name': 'plots', 'outline': [[0, 10], [40, 10], [40, 30], [0, 30]]}]}",
             hut, hut, hut_x);
    return daemon_file("town.json", manifest);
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
    setenv("XDG_STATE_HOME", daemon_file("state", NULL), 1);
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

const char *daemon_log(void)
{
    return file_text(level_path("log"));
}

bool daemon_logged(const char *text)
{
    return strstr(daemon_log(), text) != NULL;
}

static bool names_listeners(const char *config_path)
{
    return strstr(file_text(config_path), "\"listen\"") != NULL;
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
    cr_assert(listens, "the daemon didn't start: %s%s", line, daemon_log());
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

void daemon_finish(void)
{
    if (served.pid)
        cr_expect_eq(daemon_signal(SIGTERM), 0, "the daemon didn't stop cleanly: %s", daemon_log());
    level_files_remove();
}

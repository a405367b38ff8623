#include "admin/bake_job.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_MS 600000

static void read_complaint(Bakery *bakery, int signal)
{
    static const char prefix[] = "footing: ";
    char line[sizeof bakery->error.message];
    error_set(&bakery->error, ERROR_INVALID, "baking failed%s%s", signal ? ": " : "",
              signal ? strsignal(signal) : "");
    if (fseek(bakery->complaints, 0, SEEK_SET) != 0)
        return;
    while (fgets(line, sizeof line, bakery->complaints))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            error_set(&bakery->error, ERROR_INVALID, "%.*s",
                      (int)(strcspn(line, "\n") - strlen(prefix)), line + strlen(prefix));
}

static void open_output(uv_work_t *work)
{
    Bakery *bakery = work->data;
    LevelOptions axes = {.has_axes = bakery->options.has_axes, .axes = bakery->options.axes};
    if (bakery->opens)
        bakery->level = level_load(bakery->output, &axes, &bakery->opening_error);
    unlink(bakery->output);
}

static void on_opened(uv_work_t *work, int status)
{
    (void)status;
    Bakery *bakery = work->data;
    bool failed = bakery->error.code != ERROR_NONE;
    bakery->done(bakery->context, failed ? NULL : bakery->level,
                 failed ? &bakery->error : &bakery->opening_error);
    level_release(bakery->level);
    bakery->busy = false;
}

static void on_child_closed(uv_handle_t *child)
{
    Bakery *bakery = child->data;
    fclose(bakery->complaints);
    bakery->opens = !bakery->error.code;
    uv_queue_work(child->loop, &bakery->opening, open_output, on_opened);
}

static void on_timer_closed(uv_handle_t *timer)
{
    uv_close((uv_handle_t *)&((Bakery *)timer->data)->child, on_child_closed);
}

static void on_ended(uv_process_t *child, int64_t status, int signal)
{
    Bakery *bakery = child->data;
    bakery->running = false;
    if ((status || signal) && !bakery->error.code)
        read_complaint(bakery, signal);
    uv_close((uv_handle_t *)&bakery->patience, on_timer_closed);
}

static void on_impatient(uv_timer_t *timer)
{
    bakery_cancel(timer->data, "baking took more than 10 minutes");
}

static int spawn(Bakery *bakery, uv_loop_t *loop, const char *path)
{
    char scale[32], up[] = {bakery->options.up, '\0'};
    snprintf(scale, sizeof scale, "%.17g", bakery->options.scale);
    char *arguments[11] = {"footing", "bake", "-o", bakery->output};
    size_t count = 4;
    if (bakery->options.scale > 0) {
        arguments[count++] = "--scale";
        arguments[count++] = scale;
    }
    if (*up) {
        arguments[count++] = "--up";
        arguments[count++] = up;
    }
    arguments[count++] = "--";
    arguments[count] = (char *)path;
    uv_stdio_container_t streams[] = {{.flags = UV_IGNORE},
                                      {.flags = UV_IGNORE},
                                      {UV_INHERIT_FD, .data.fd = fileno(bakery->complaints)}};
    /* In a process group of its own, so that cancelling also ends the readers that it forks. */
    return uv_spawn(loop, &bakery->child,
                    &(uv_process_options_t){.exit_cb = on_ended,
                                            .file = "/proc/self/exe",
                                            .args = arguments,
                                            .flags = UV_PROCESS_DETACHED,
                                            .stdio_count = COUNT_OF(streams),
                                            .stdio = streams});
}

/* The child replaces the file by name, so the one that is open here serves for its complaints. */
static bool make_output(Bakery *bakery, Error *error)
{
    const char *folder = getenv("TMPDIR");
    snprintf(bakery->output, sizeof bakery->output, "%s/footing-XXXXXX",
             folder && *folder ? folder : "/tmp");
    int descriptor = mkstemp(bakery->output);
    bakery->complaints = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    return bakery->complaints ||
           FAIL(error, ERROR_SYSTEM, "can't create %.800s: %s", bakery->output, strerror(errno));
}

bool bakery_start(Bakery *bakery, uv_loop_t *loop, const char *path, const LevelOptions *options,
                  BakeryDone *done, void *context, Error *error)
{
    if (bakery->busy)
        return FAIL(error, ERROR_BLOCKED, "another world is being loaded; try again after it");
    *bakery = (Bakery){.options = *options, .done = done, .context = context};
    if (!make_output(bakery, error))
        return false;
    int status = spawn(bakery, loop, path);
    uv_timer_init(loop, &bakery->patience);
    bakery->child.data = bakery->patience.data = bakery->opening.data = bakery;
    bakery->busy = bakery->running = true;
    uv_timer_start(&bakery->patience, on_impatient, PATIENCE_MS, 0);
    if (status) {
        error_set(&bakery->error, ERROR_SYSTEM, "can't start baking: %s", uv_strerror(status));
        on_ended(&bakery->child, 0, 0);
    }
    return true;
}

void bakery_cancel(Bakery *bakery, const char *reason)
{
    error_set(&bakery->error, ERROR_LIMIT, "%s", reason);
    if (bakery->running)
        uv_kill(-bakery->child.pid, SIGKILL);
}

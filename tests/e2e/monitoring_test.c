#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/nuisance.h"
#include "tests/support/scrape.h"

TestSuite(monitoring, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

#define ODD_NAME "<b>\"a\\\nerror: é"
#define ODD_JSON "<b>\\'a\\\\\\nerror: é"

static void serve_odd_world(const char *settings)
{
    char text[512];
    snprintf(text, sizeof text,
             "{'listen': '127.0.0.1:0', %s 'worlds': [{'file': '%s', 'name': '%s'}]}", settings,
             daemon_yard(), ODD_JSON);
    SERVE("--config", daemon_file("odd.json", text));
}

Test(monitoring, rows_calls_and_what_is_held_are_counted)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    yard_spawn(wire, 1, 0, 0);
    wire_call(wire, "subscribe", "{" YARD "}");
    wire_call(wire, "move",
              "{" YARD ", 'rows': [[1, 1, 0, 50, 0.1, 0, 0], [1, 2, 0, 50, 0.2, 0, 0], [9, 1, 0, "
              "50, 0, 0, 0], 'x']}");
    wire_fail(wire, "body.get", "{" YARD ", 'id': 9}");
    cr_assert_eq(scrape_value("rows_total{world=\"yard\",verdict=\"accepted\"}"), 2);
    cr_assert_eq(scrape_value("rows_total{world=\"yard\",verdict=\"no_body\"}"), 1);
    cr_assert_eq(scrape_value("rows_total{world=\"yard\",verdict=\"invalid\"}"), 1);
    cr_assert_eq(scrape_value("bodies{world=\"yard\"}"), 1);
    cr_assert_eq(scrape_value("subscriptions{world=\"yard\"}"), 1);
    cr_assert_eq(scrape_value("connections"), 1);
    cr_assert_eq(scrape_value("call_duration_seconds_bucket{le=\"+Inf\"}"), 4);
    cr_assert_eq(scrape_value("call_errors_total{code=\"not_found\"}"), 1);
}

Test(monitoring, real_time_ticks_are_timed)
{
    SERVE(daemon_yard());
    Wire *wire = nuisance_stall(1);
    cr_assert(wire_receive(wire));
    cr_assert_geq(scrape_value("tick_duration_seconds_count"), 1);
}

Test(monitoring, a_name_stays_one_label_and_every_line_is_well_formed)
{
    serve_odd_world("");
    cr_assert_eq(scrape_value("bodies{world=\"<b>\\\"a\\\\\\nerror: é\"}"), 0);
    regex_t form;
    cr_assert_eq(regcomp(&form,
                         "^(# (HELP|TYPE) [a-z_]+ "
                         ".+|[a-z_]+(\\{([a-z]+=\"([^\"\\]|\\\\[\"\\n])*\",?)+\\})? [0-9.]+)$",
                         REG_EXTENDED),
                 0);
    char *text = strdup(scrape());
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
        cr_assert_eq(regexec(&form, line, 0, NULL, 0), 0, "%s", line);
    free(text);
    regfree(&form);
}

static int promtool_check(const char *metrics)
{
    const char *path = daemon_file("metrics.txt", metrics), *promtool = getenv("PROMTOOL");
    cr_assert(promtool, "PROMTOOL must name the program");
    pid_t pid = fork();
    if (pid == 0) {
        if (freopen(path, "r", stdin) && freopen(daemon_file("log", NULL), "a", stderr))
            execl(promtool, "promtool", "check", "metrics", NULL);
        _exit(127);
    }
    int status;
    cr_assert(waitpid(pid, &status, 0) == pid && WIFEXITED(status));
    cr_assert_neq(WEXITSTATUS(status), 127, "can't run %s", promtool);
    return WEXITSTATUS(status);
}

Test(monitoring, promtool_accepts_the_metrics)
{
    serve_odd_world("");
    wire_call(wire_open(served.rpc), "move", "{'world': '%s', 'rows': [0]}", ODD_JSON);
    cr_assert_eq(promtool_check(scrape()), 0, "%s", daemon_log());
    cr_assert_neq(promtool_check("footing_bodies{world=\"a\"b\"} 1\n"), 0);
}

Test(monitoring, a_name_cannot_forge_a_line_of_the_log)
{
    serve_odd_world("");
    cr_assert(daemon_logged("info: world \"<b>\"a\\x5c\\x0aerror: é\""));
    cr_assert_not(daemon_logged("\nerror"));
}

Test(monitoring, each_line_of_a_json_log_is_an_object_that_keeps_names_whole)
{
    serve_odd_world("'log_format': 'json',");
    FILE *log = fopen(daemon_file("log", NULL), "r");
    cr_assert(log);
    int named = 0;
    for (char line[2048]; fgets(line, sizeof line, log);) {
        cJSON *entry = cJSON_Parse(line);
        ASSERT_JSON(entry, "{'time': 'Z', 'level': 'info', 'message': '*'}");
        named += strstr(json_at(entry, "message")->valuestring, ODD_NAME) != NULL;
        cJSON_Delete(entry);
    }
    fclose(log);
    cr_assert_eq(named, 1);
}

Test(monitoring, a_failure_to_start_is_logged_as_json_too)
{
    cr_assert_eq(FOOTING("serve", "absent.obj", "--log-format", "json"), 1);
    cr_assert(daemon_logged("\"level\":\"error\",\"message\":"));
}

Test(monitoring, the_level_chooses_what_is_logged)
{
    serve_odd_world("'log_level': 'warning',");
    cr_assert_not(daemon_logged("info:"));
    daemon_signal(SIGTERM);
    SERVE(daemon_yard(), "--log-level", "debug");
    wire_call(wire_open(served.rpc), "hello", "{}");
    cr_assert(daemon_logged("debug: connection 1: opened"));
    cr_assert_eq(FOOTING("serve", "absent.obj", "--log-level", "loud"), 2);
    cr_assert(daemon_logged("--log-level: expected debug"));
}

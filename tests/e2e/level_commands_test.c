#include <criterion/criterion.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/support/level_files.h"

#define PORCH "tests/fixtures/porch.obj"
#define RUN(...) run((const char *[]){"footing", __VA_ARGS__, NULL})

static char printed[1 << 16]; /* standard output and error of the last run, or a file's text */

TestSuite(level_commands, .fini = level_files_remove);

static const char *text_of(const char *path)
{
    Error error;
    size_t size;
    char *text = file_read(path, sizeof printed - 1, &size, &error);
    snprintf(printed, sizeof printed, "%s", text ? text : "");
    free(text);
    return printed;
}

static int run(const char **arguments)
{
    const char *log = level_path("log"), *binary = getenv("FOOTING_BINARY");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child = 0;
    int status = 0;
    cr_assert(binary && !posix_spawn(&child, binary, &actions, NULL, (char **)arguments, environ));
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    text_of(log);
    return WEXITSTATUS(status);
}

Test(level_commands, a_baked_file_is_inspected_as_its_source_is)
{
    const char *baked = level_path("porch.footing");
    cr_assert_eq(RUN("bake", PORCH, "--scale", "2", "--up", "z", "-o", baked), 0, "%s", printed);
    cr_assert_eq(RUN("inspect", PORCH, "--scale", "2", "--up", "z", "--json"), 0);
    cr_expect(strstr(printed, "{\"source\":{\"triangles\":8,\"bounds\":{\"min\":[0,0,0],"
                              "\"max\":[6,4,4]}},\"physics\":[],"),
              "%s", printed);
    char *of_source = strdup(printed);
    cr_assert_eq(RUN("inspect", "--json", baked), 0);
    cr_expect_str_eq(printed, of_source);
    free(of_source);
}

Test(level_commands, no_triangles_give_null_bounds_and_a_blank_plan)
{
    const char *plan = level_path("plan.svg");
    cr_assert_eq(RUN("inspect", level_text("a.json", "{}"), "--json", "--svg", plan), 0);
    cr_expect(strstr(printed, "{\"triangles\":0,\"bounds\":null}"), "%s", printed);
    cr_expect(strstr(text_of(plan), "</svg>") && !strstr(printed, "nan"));
}

Test(level_commands, defects_are_placed_in_the_report_and_on_the_plan)
{
    const char *level = level_text("<b>&.obj", text_of(PORCH)), *plan = level_path("plan.svg");
    cr_assert_eq(RUN("inspect", level, "--svg", plan), 0);
    cr_expect(strstr(printed, "at (0.667, 0.000, 1.333)"), "%s", printed);
    cr_expect(strstr(text_of(plan), "duplicate at 0.667, 0.000, 1.333"));
    cr_expect(strstr(printed, "&#60;b&#62;&#38;.obj"));
}

Test(level_commands, a_failure_exits_with_1_and_loses_no_file)
{
    const char *old = level_text("old.footing", "precious");
    cr_expect_eq(RUN("bake", level_text("bad.glb", "rubbish"), "-o", old), 1);
    cr_expect(strstr(printed, "bad.glb"), "%s", printed);
    cr_expect_str_eq(text_of(old), "precious");
    const char *level = level_text("a.json", "{}");
    cr_expect_eq(RUN("bake", level, "-o", level), 1);
    cr_expect_str_eq(text_of(level), "{}");
    cr_expect_eq(RUN("bake", PORCH, "-o", level_path("absent/a.footing")), 1);
}

Test(level_commands, bad_usage_exits_with_2)
{
    cr_expect_eq(RUN("bake", PORCH), 2);
    cr_expect_eq(RUN("inspect"), 2);
    cr_expect_eq(RUN("inspect", PORCH, "--colour"), 2);
    cr_expect_eq(RUN("inspect", PORCH, "--scale", "0"), 2);
    cr_expect_eq(RUN("inspect", PORCH, "--up", "x"), 2);
    cr_expect_eq(RUN("inspect", PORCH, "--axes", "x,y"), 2);
    cr_expect_eq(RUN("bake", "--help"), 0);
}

Test(level_commands, help_describes_the_command_that_follows_it)
{
    cr_expect_eq(RUN("help", "bake"), 0);
    cr_expect(strstr(printed, "Usage: footing bake"), "%s", printed);
    cr_expect_eq(RUN("help", "fry"), 2);
}

Test(level_commands, the_rule_that_chose_each_node_is_reported_also_from_a_baked_file)
{
    const char *baked = "tests/fixtures/suffixes.v1.footing";
    const char *files[] = {"tests/fixtures/suffixes.obj", baked};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        cr_assert_eq(RUN("inspect", files[i]), 0, "%s", printed);
        cr_expect(strstr(printed, "suffixes.obj: rule godot, chosen by the file\n    solid: 1\n"
                                  "      -col         \"Floor-col\": mesh, STATIC\n"),
                  "%s", printed);
        cr_assert_eq(RUN("inspect", files[i], "--json"), 0);
        cr_expect(strstr(printed, "{\"source\":{\"triangles\":2,") &&
                      strstr(printed, "{\"name\":\"Grass\",\"rule\":\"unmarked\",\"solid\":false,"),
                  "%s", printed);
    }
}

Test(level_commands, a_file_name_that_is_not_utf8_stays_out_of_the_json)
{
    const char *hut =
        level_text("caf\xe9.obj", "o Hut[room=hall]\nv 0 0 0\nv 0 0 4\nv 4 0 0\nf 1 2 3\n");
    cr_assert_eq(RUN("inspect", hut, "--json"), 0, "%s", printed);
    cr_expect(strstr(printed, "\"models\":[{\"name\":\"caf?.obj\""), "%s", printed);
}

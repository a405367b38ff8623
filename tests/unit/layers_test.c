#include <criterion/criterion.h>
#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "tests/support/daemon.h"
#include "tests/support/layers.h"

TestSuite(layers, .fini = daemon_finish);

Test(layers, every_include_points_down_the_table)
{
    char *faults = layers_faults(".");
    cr_expect_str_empty(faults, "see the layers in docs/architecture.md:\n%s", faults);
    free(faults);
}

Test(layers, only_the_commit_writes_a_body_s_movement)
{
    regex_t write;
    glob_t files;
    cr_assert_eq(regcomp(&write,
                         "body->move[.a-z_]* *[-+|]?= |[^t] Movement \\*[a-z]* = &body->move|^ "
                         "*Movement \\*[a-z]* = &body->move",
                         REG_EXTENDED),
                 0);
    cr_assert_eq(glob("server/world/{,*/}*.[ch]", GLOB_BRACE, NULL, &files), 0);
    int in_commit = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *source = fopen(files.gl_pathv[i], "r");
        cr_assert(source);
        bool is_commit = strstr(files.gl_pathv[i], "/body/commit.");
        for (char line[256]; fgets(line, sizeof line, source);) {
            bool writes = regexec(&write, line, 0, NULL, 0) == 0;
            cr_expect(is_commit || !writes, "%s has %s", files.gl_pathv[i], line);
            in_commit += is_commit && writes;
        }
        fclose(source);
    }
    cr_expect_gt(in_commit, 0);
    globfree(&files);
    regfree(&write);
}

/* A tree of empty headers under the real table. */
static void make_tree(void)
{
    static const char *const folders[] = {
        "docs",
        "protocol",
        "clients",
        "clients/c",
        "tests",
        "server",
        "server/cli",
        "server/net",
        "server/scene",
        "server/library",
        "server/base",
        "server/novelty",
        "server/world",
        "server/world/body",
        "server/world/claim",
        "server/world/novelty",
    };
    static const char *const headers[] = {
        "protocol/verdict.h",        "clients/c/footing_client.h", "tests/oracle.h",
        "server/net/log.h",          "server/scene/scene.h",       "server/world/world.h",
        "server/library/footing.h",  "server/base/array.h",        "server/world/claim/claim.h",
        "server/world/body/draft.h",
    };
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        cr_assert_eq(mkdir(daemon_file(folders[i], NULL), 0700), 0);
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        daemon_file(headers[i], "");
    char *page = realpath("docs/architecture.md", NULL);
    cr_assert(page && symlink(page, daemon_file("docs/architecture.md", NULL)) == 0);
    free(page);
}

Test(layers, a_planted_include_is_found)
{
    static const struct {
        const char *file, *text, *fault; /* NULL where it is allowed */
    } plants[] = {
        {"server/world/a.c", "\n#include 'net/log.h'",
         "server/world/a.c:2: \"net/log.h\" points up"},
        {"server/world/a.h", "#include <net/log.h>", "points up"},
        {"server/world/a.c", "#include '../net/log.h'", "points up"},
        {"server/world/a.c", "#include 'base/../net/log.h'", "points up"},
        {"server/world/a.c", "  #  include'server/net/log.h' /* why not */", "points up"},
        {"server/world/a.c", "#include <footing.h>", "points up"},
        {"server/library/a.c", "#include 'scene/scene.h'", "points up"},
        {"server/world/body/a.c", "#include 'world/claim/claim.h'", "points up"},
        {"server/world/claim/a.c", "#include 'world/world.h'", "points up"},
        {"server/world/claim/a.c", "#include 'world/body/draft.h'", NULL},
        {"server/world/novelty/a.c", "", "not in the table"},
        {"protocol/a.c", "#include 'base/array.h'", "points up"},
        {"server/world/a.c", "#include HEADER", "is a macro"},
        {"server/net/a.c", "#include 'tests/oracle.h'", "is in no layer"},
        {"server/novelty/a.c", "", "not in the table"},
        {"server/a.c", "", "not in the table"},
        {"clients/c/a.c", "#include 'base/array.h'", "is beyond protocol"},
        {"server/net/a.c", "#include 'footing_client.h'", "only server/cli"},
        {"server/world/a.c", "#include <sys/socket.h>", "is not allowed"},
        {"server/world/a.c", "#include <time.h>", "is not allowed"},
        {"server/base/a.c", "#include <stdio.h>", "is not allowed"},
        {"server/world/a.c", "#include 'uv.h'", "is not allowed"},
        {"server/world/a.c", "#include <math.h>\n#include 'world.h'\n#include 'base/array.h'",
         NULL},
        {"server/library/a.c", "#include 'world/world.h'\n#include <stdio.h>", NULL},
        {"server/cli/a.c", "#include 'footing_client.h'\n#include 'net/log.h'", NULL},
        {"clients/c/a.c", "#include 'protocol/verdict.h'\n#include <sys/socket.h>", NULL},
    };
    make_tree();
    for (size_t i = 0; i < COUNT_OF(plants); i++) {
        const char *planted = daemon_file(plants[i].file, plants[i].text);
        char *faults = layers_faults(daemon_file(".", NULL));
        cr_expect(plants[i].fault ? strstr(faults, plants[i].fault) != NULL : !*faults,
                  "%s with %s gave \"%s\"", plants[i].file, plants[i].text, faults);
        free(faults);
        remove(planted);
    }
}

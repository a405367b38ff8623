#include <criterion/criterion.h>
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

/* A tree of empty headers under the real table. */
static void make_tree(void)
{
    static const char *const folders[] = {
        "docs",        "protocol",       "clients",      "clients/c",    "tests",
        "server",      "server/cli",     "server/net",   "server/scene", "server/library",
        "server/base", "server/novelty", "server/world",
    };
    static const char *const headers[] = {
        "protocol/verdict.h",       "clients/c/footing_client.h", "tests/oracle.h",
        "server/net/log.h",         "server/scene/scene.h",       "server/world/world.h",
        "server/library/footing.h", "server/base/array.h",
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

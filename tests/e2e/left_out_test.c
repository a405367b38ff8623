/* Props that a world has to start without are named, with the reason. */
#include <stdio.h>

#include "tests/support/admin_port.h"

#define WARNING "\"Giant\" is left out: there is no room for it"

TestSuite(left_out, .fini = daemon_finish);

#define NODE(name, type, half)                                                                     \
    "Node {Name {string {'" name "'}} Extension (type = 'PhysicsMaterial') {"                      \
    "Extension (type = 'PM/type') {string {'" type "'}} Extension (type = 'PM/shape') {"           \
    "Extension (type = 'BoxShape') {float[3] {{" half "}}}}}}\n"

/* A character in the middle of a block that is 100 m each way. */
static const char *entombed(void)
{
    return daemon_file("tomb.ogex", NODE("Rock", "STATIC", "50, 50, 50")
                                        NODE("Giant", "CHARACTER", "0.5, 0.5, 1"));
}

static bool inspect_says(const char *flag, const char *words)
{
    char command[1024];
    snprintf(command, sizeof command, "\"$FOOTING_BINARY\" inspect %s '%s' | grep -qF '%s'", flag,
             entombed(), words);
    return system(command) == 0;
}

Test(left_out, inspect_names_it)
{
    cr_expect(inspect_says("", WARNING));
    cr_expect_not(inspect_says("", "\"Rock\" is left out"));
    cr_expect(inspect_says("--json", "\"left_out\":\"there is no room for it within 10 m\""));
}

Test(left_out, the_daemon_warns_of_it_at_the_start)
{
    SERVE(entombed());
    cr_expect(daemon_logged(WARNING));
    ASSERT_JSON(ADMIN_CALL("world.get", "{'world': 'tomb'}"), "{'bodies': 0}");
}

Test(left_out, the_daemon_warns_of_it_when_an_operator_loads_the_world)
{
    entombed();
    SERVE("--worlds-dir", daemon_file(".", NULL));
    admin_json(200, "PUT /v1/worlds/tomb", "{'file': 'tomb.ogex'}");
    cr_expect(daemon_logged(WARNING));
}

/* What must agree across the tree for a release. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "protocol/version.h"
#include "tests/support/texts.h"

static void expect_in(const char *path, const char *text)
{
    cr_expect(strstr(file_text(path), text), "%s doesn't say %s", path, text);
}

Test(release, every_package_has_the_daemons_version)
{
    const char *places[][2] = {
        {"clients/python/pyproject.toml", "\nversion = '" FOOTING_VERSION "'"},
        {"clients/typescript/package.json", "\n  'version': '" FOOTING_VERSION "'"},
        {"clients/typescript/package-lock.json", "\n  'version': '" FOOTING_VERSION "'"},
        {"clients/blender/footing_blender/blender_manifest.toml",
         "\nversion = '" FOOTING_VERSION "'"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++)
        expect_in(places[i][0], requoted(places[i][1]));

    char parts[3][8], tuple[64];
    cr_assert_eq(sscanf(FOOTING_VERSION, "%7[0-9].%7[0-9].%7[0-9]", parts[0], parts[1], parts[2]),
                 3);
    snprintf(tuple, sizeof tuple, "\"version\": (%s, %s, %s)", parts[0], parts[1], parts[2]);
    expect_in("clients/blender/footing_blender/__init__.py", tuple);
}

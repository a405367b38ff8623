/* The pages' links, and that the README leaves none out. tests/manual runs their examples. */
#include <criterion/criterion.h>
#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/texts.h"

#define ANCHOR_SIZE 128

static glob_t pages;

static void find_pages(void)
{
    cr_assert(!glob("docs/*.md", 0, NULL, &pages) && !glob("*.md", GLOB_APPEND, NULL, &pages));
}

TestSuite(manual, .init = find_pages);

/* With its blocks of code blanked, since those hold brackets and comments of their own. */
static char *prose_of(const char *path)
{
    char *text = file_text(path);
    for (char *open, *close; (open = strstr(text, "\n```")) && (close = strstr(open + 1, "\n```"));)
        memset(open, ' ', (size_t)(close - open) + strlen("\n```"));
    return text;
}

/* As GitHub makes one from a heading. */
static void make_anchor(const char *heading, char anchor[ANCHOR_SIZE])
{
    size_t size = 0;
    for (heading += strspn(heading, "# "); *heading && size + 1 < ANCHOR_SIZE; heading++)
        if (isalnum((unsigned char)*heading) || strchr(" -_", *heading))
            anchor[size++] = (char)(*heading == ' ' ? '-' : tolower((unsigned char)*heading));
    anchor[size] = '\0';
}

static bool has_anchor(const char *path, const char *wanted)
{
    char *rest = prose_of(path), anchor[ANCHOR_SIZE];
    for (const char *line; (line = strsep(&rest, "\n"));) {
        make_anchor(line, anchor);
        if (*line == '#' && strcmp(anchor, wanted) == 0)
            return true;
    }
    return false;
}

static bool leads_somewhere(const char *page, const char *link)
{
    const char *slash = strrchr(page, '/'), *hash = strchrnul(link, '#');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%.*s", slash ? (int)(slash + 1 - page) : 0, page,
             (int)(hash - link), link);
    const char *target = hash == link ? page : path;
    return access(target, F_OK) == 0 && (!*hash || has_anchor(target, hash + 1));
}

Test(manual, every_link_leads_to_a_file_and_a_heading)
{
    size_t links = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        const char *page = pages.gl_pathv[i];
        for (char *rest = prose_of(page); rest && (rest = strstr(rest, "](")); links++) {
            const char *link = strsep(&rest, ")") + strlen("](");
            cr_expect(strstr(link, "://") || leads_somewhere(page, link), "%s: %s", page, link);
        }
    }
    cr_expect_gt(links, pages.gl_pathc);
}

Test(manual, the_readme_lists_every_page)
{
    const char *list = strstr(file_text("README.md"), "\n## Documentation");
    cr_assert(list);
    for (size_t i = 0; i < pages.gl_pathc && strchr(pages.gl_pathv[i], '/'); i++)
        cr_expect(strstr(list, pages.gl_pathv[i]), "it lacks %s", pages.gl_pathv[i]);
}

#include "tests/support/layers.h"

#include <criterion/criterion.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>

#include "base/array.h"

#define CLIENT "clients/c"
/* Users' programs, which see whatever is installed. */
#define EXAMPLES CLIENT "/examples"
#define HIGHEST_PURE_LAYER "server/world"
#define NO_LAYER (-1)

/* The Makefile's -I folders. */
static const char *const SEARCHED[] = {".", "server", CLIENT, "server/library"};

/* All that the pure layers may include from outside the tree, anywhere or in one file. */
static const struct {
    const char *header, *only_in;
} PURE_HEADERS[] = {
    {"assert.h", NULL},
    {"ctype.h", NULL},
    {"endian.h", NULL},
    {"float.h", NULL},
    {"immintrin.h", NULL},
    {"inttypes.h", NULL},
    {"limits.h", NULL},
    {"math.h", NULL},
    {"stdalign.h", NULL},
    {"stdarg.h", NULL},
    {"stdbool.h", NULL},
    {"stddef.h", NULL},
    {"stdint.h", NULL},
    {"stdlib.h", NULL},
    {"string.h", NULL},
    {"stdio.h", "server/base/error.c"},           /* vsnprintf */
    {"zlib.h", "server/space/file/level_file.c"}, /* crc32 */
    {"sys/mman.h", "server/base/pages.c"},        /* madvise */
    /* Whole files, for the layers above; no move comes near them. */
    {"stdio.h", "server/base/file.h"},
    {"errno.h", "server/base/file.c"},
    {"fcntl.h", "server/base/file.c"},
    {"sys/stat.h", "server/base/file.c"},
    {"unistd.h", "server/base/file.c"},
};

typedef struct {
    char root[PATH_MAX];
    char layers[48][64]; /* from the top down */
    int layer_count;
    FILE *faults;
} Tree;

static bool is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

/* The row of the innermost folder that holds it. */
static int layer_of(const Tree *tree, const char *path)
{
    int found = NO_LAYER;
    for (int layer = 0; layer < tree->layer_count; layer++)
        if (is_within(path, tree->layers[layer]) &&
            (found == NO_LAYER || is_within(tree->layers[layer], tree->layers[found])))
            found = layer;
    return found;
}

static char *join(const char *folder, const char *name)
{
    char *path;
    cr_assert_gt(asprintf(&path, "%s/%s", folder, name), 0);
    return path;
}

static void read_table(Tree *tree)
{
    char *path = join(tree->root, "docs/architecture.md"), line[1024];
    FILE *page = fopen(path, "r");
    cr_assert(page, "can't read %s", path);
    for (bool in_section = false; fgets(line, sizeof line, page);) {
        if (line[0] == '#')
            in_section = strncmp(line, "## Layers", 9) == 0;
        else if (in_section && sscanf(line, "| `%63[^`]", tree->layers[tree->layer_count]) == 1)
            cr_assert_lt(++tree->layer_count, (int)COUNT_OF(tree->layers));
    }
    fclose(page);
    free(path);
    cr_assert_neq(layer_of(tree, HIGHEST_PURE_LAYER), NO_LAYER, "the table of layers is missing");
}

/* Finds a header as the compiler does, through `..` and links. False if it isn't in the tree. */
static bool resolve(const Tree *tree, const char *file, const char *header, bool is_quoted,
                    char found[PATH_MAX])
{
    for (int i = is_quoted ? -1 : 0; i < (int)COUNT_OF(SEARCHED); i++) {
        const char *folder = i < 0 ? file : SEARCHED[i];
        int length = i < 0 ? (int)(strrchr(file, '/') - file) : (int)strlen(folder);
        char *path;
        cr_assert_gt(asprintf(&path, "%s/%.*s/%s", tree->root, length, folder, header), 0);
        bool exists = realpath(header[0] == '/' ? header : path, found) != NULL;
        free(path);
        if (exists)
            return is_within(found, tree->root);
    }
    return false;
}

static const char *judge_outside(const Tree *tree, const char *file, const char *header)
{
    if (layer_of(tree, file) < layer_of(tree, HIGHEST_PURE_LAYER))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(PURE_HEADERS); i++)
        if (strcmp(header, PURE_HEADERS[i].header) == 0 &&
            (!PURE_HEADERS[i].only_in || strcmp(file, PURE_HEADERS[i].only_in) == 0))
            return NULL;
    return "is not allowed from " HIGHEST_PURE_LAYER " down";
}

static const char *judge_inside(const Tree *tree, const char *file, const char *header)
{
    if (is_within(file, CLIENT))
        return is_within(header, CLIENT) || is_within(header, "protocol")
                   ? NULL
                   : "is beyond protocol, which is all that the client sees";
    if (is_within(header, CLIENT))
        return is_within(file, "server/cli") ? NULL : "is the client's, which only server/cli sees";
    if (layer_of(tree, header) == NO_LAYER)
        return "is in no layer";
    return layer_of(tree, header) < layer_of(tree, file) ? "points up the layers" : NULL;
}

/* What is wrong with the operand of an #include, or NULL. */
static const char *judge(const Tree *tree, const char *file, const char *operand)
{
    char header[256], found[PATH_MAX];
    if (sscanf(operand, "%*1[\"<]%255[^\">]", header) != 1)
        return "is a macro, which hides where it points";
    return resolve(tree, file, header, operand[0] == '"', found)
               ? judge_inside(tree, file, found + strlen(tree->root) + 1)
               : judge_outside(tree, file, header);
}

/* In the pure layers, a folder within a layer needs a row of its own. */
static bool is_in_the_table(const Tree *tree, const char *file)
{
    int layer = layer_of(tree, file);
    return layer != NO_LAYER &&
           (layer < layer_of(tree, HIGHEST_PURE_LAYER) || is_within(file, "protocol") ||
            !strchr(file + strlen(tree->layers[layer]) + 1, '/'));
}

static void check_file(const Tree *tree, const char *path)
{
    const char *file = path + strlen(tree->root) + 1, *extension = strrchr(file, '.');
    if (!extension || !strstr(".c.h.inc.def", extension) || is_within(file, EXAMPLES))
        return;
    if (!is_in_the_table(tree, file) && !is_within(file, CLIENT)) {
        fprintf(tree->faults, "%s: its folder is not in the table of layers\n", file);
        return;
    }
    FILE *source = fopen(path, "r");
    cr_assert(source, "can't read %s", path);
    char *line = NULL, operand[256];
    size_t capacity = 0;
    for (int number = 1; getline(&line, &capacity, source) > 0; number++) {
        if (sscanf(line, " # include %255s", operand) != 1)
            continue;
        const char *fault = judge(tree, file, operand);
        if (fault)
            fprintf(tree->faults, "%s:%d: %s %s\n", file, number, operand, fault);
    }
    free(line);
    fclose(source);
}

char *layers_faults(const char *root)
{
    char *faults = NULL;
    size_t size;
    Tree tree = {.faults = open_memstream(&faults, &size)};
    cr_assert(tree.faults && realpath(root, tree.root));
    read_table(&tree);
    char *tops[] = {join(tree.root, "server"), join(tree.root, "protocol"), join(tree.root, CLIENT),
                    NULL};
    FTS *walk = fts_open(tops, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    cr_assert(walk);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        cr_assert_eq(entry->fts_errno, 0, "can't read %s", entry->fts_path);
        if (entry->fts_info == FTS_F)
            check_file(&tree, entry->fts_path);
    }
    fts_close(walk);
    for (char **top = tops; *top; top++)
        free(*top);
    fclose(tree.faults);
    return faults;
}

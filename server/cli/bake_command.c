/* `footing bake`: writes a level as a baked file. */
#include <stdlib.h>

#include "bake/plausibility.h"
#include "base/file.h"
#include "cli/level_flags.h"
#include "cli/progress_bar.h"
#include "cli/usage.h"
#include "space/file/level_file.h"

static const char HELP[] =
    "Usage: footing bake FILE -o OUT [options]\n\n"
    "Precompute a level or a manifest into one file that opens without parsing.\n\n"
    "  -o, --output OUT     the baked file, by custom NAME.footing\n" LEVEL_FLAGS_HELP;

static const struct option FLAGS[] = {
    {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, LEVEL_FLAGS, {0}};

typedef struct {
    void *bytes;
    size_t size;
} Baked;

static void write_baked(FILE *stream, const void *context)
{
    const Baked *baked = context;
    fwrite(baked->bytes, 1, baked->size, stream);
}

static bool bake(const char *path, const LevelOptions *options, const char *output, Error *error)
{
    if (!file_check_output(path, output, "a baked file", level_file_starts, error))
        return false;
    Level *level = level_load_showing_progress(path, options, error);
    if (!level)
        return false;
    Baked baked;
    baked.bytes = level_encode(level, &baked.size, error);
    bool ok = baked.bytes && file_replace(output, write_baked, &baked, error);
    size_t defects = level->survey.defects.count;
    for (size_t i = 0; i < level->models.count; i++)
        defects += level->models.items[i].defects.count;
    if (ok)
        fprintf(stderr, "%s: %zu triangles, %zu surfaces, %zu defects, %zu KiB\n", output,
                space_face_count(&level->ground), level->ground.plan.surfaces.count, defects,
                (baked.size + 1023) >> 10);
    char doubt[DOUBT_SIZE];
    if (ok && level_is_implausible(level, doubt))
        fprintf(stderr, "Warning: %s\n", doubt);
    free(baked.bytes);
    level_release(level);
    return ok;
}

int bake_main(int argc, char **argv)
{
    LevelOptions options = {0};
    const char *output = NULL;
    Error error;
    for (int flag; (flag = getopt_long(argc, argv, "o:h", FLAGS, NULL)) != -1;) {
        if (flag == 'h')
            return show_help(HELP);
        if (flag == '?')
            return complain_of_usage(argv[0], NULL);
        if (flag == 'o')
            output = optarg;
        else if (!level_flag_take(&options, flag, optarg, &error))
            return complain_of_usage(argv[0], error.message);
    }
    if (optind != argc - 1)
        return complain_of_usage(argv[0], "give one level, manifest or baked file");
    if (!output)
        return complain_of_usage(argv[0], "give the file to write with -o");
    return bake(argv[optind], &options, output, &error) ? STATUS_DONE : complain_of_failure(&error);
}

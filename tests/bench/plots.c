#include "tests/bench/plots.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "bake/bake.h"

static const char HUT[] = "o Hut[part=interior,room=hut,ceiling=3]\nv -4 0 -3\nv -4 0 3\nv 4 0 3\n"
                          "v 4 0 -3\nf 1 2 3 4\no Door[part=interior,edge=door]\nl 1 2\n";
static const char MANIFEST[] =
    "{\"landscape\": [{\"file\": \"land.png\", \"cell\": 1, \"height\": 2}],"
    "\"models\": {\"hut\": {\"file\": \"hut.obj\"}},"
    "\"zones\": [{\"name\": \"plots\", \"outline\": [[9, 9], [249, 9], [249, 249], [9, 249]]}]}";

static void put_word(FILE *file, unsigned long word)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        fputc((int)(word >> shift & 255), file);
}

static void put_chunk(FILE *file, const char *type, const Bytef *bytes, uLong size)
{
    put_word(file, size);
    fputs(type, file);
    fwrite(bytes, 1, size, file);
    put_word(file, crc32(crc32(0, (const Bytef *)type, 4), bytes, (uInt)size));
}

/* A sample's height, in 8-bit grey. */
typedef Bytef Relief(uLong x, uLong z);

static Bytef ripples(uLong x, uLong z)
{
    return (Bytef)((x + z) % 16);
}

static Bytef hills(uLong x, uLong z)
{
    return (Bytef)(128 + 64 * sin(0.3 * (double)x) + 63 * sin(0.25 * (double)z + 0.1 * (double)x));
}

static bool put_heightmap(FILE *file, uLong side, Relief *relief)
{
    uLong size = side * (side + 1), packed_size = compressBound(size);
    Bytef *rows = malloc(size + packed_size);
    if (!rows)
        return false;
    for (uLong i = 0; i < size; i++)
        rows[i] = i % (side + 1) ? relief(i % (side + 1), i / (side + 1)) : 0;
    bool ok = compress2(rows + size, &packed_size, rows, size, Z_BEST_SPEED) == Z_OK;
    Bytef high = (Bytef)(side >> 8), low = (Bytef)side;
    fputs("\x89PNG\r\n\x1a\n", file);
    put_chunk(file, "IHDR", (Bytef[13]){0, 0, high, low, 0, 0, high, low, 8}, 13);
    put_chunk(file, "IDAT", rows + size, packed_size);
    put_chunk(file, "IEND", rows, 0);
    free(rows);
    return ok;
}

static Level *make(unsigned long side, Relief *relief, Error *error)
{
    static const char *const files[][2] = {
        {"world.json", MANIFEST}, {"hut.obj", HUT}, {"land.png"}};
    char folder[] = "/tmp/footing-bench-XXXXXX", paths[COUNT_OF(files)][64] = {0};
    bool ok = mkdtemp(folder);
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, files[i][0]);
        FILE *file = fopen(paths[i], "wb");
        ok = file &&
             (files[i][1] ? fputs(files[i][1], file) >= 0 : put_heightmap(file, side, relief));
        ok = file && fclose(file) == 0 && ok;
    }
    ok = ok || FAIL(error, ERROR_SYSTEM, "can't write in %s", folder);
    Level *level = ok ? level_load(paths[0], &(LevelOptions){0}, error) : NULL;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        unlink(paths[i]);
    rmdir(folder);
    return level;
}

Level *plots_make(unsigned long side, Error *error)
{
    return make(side, ripples, error);
}

Level *plots_on_hills(unsigned long side, Error *error)
{
    return make(side, hills, error);
}

#include "scene/assimp_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/named_file.h"
#include "scene/source_text.h"

/* A file as assimp sees it, which is without the byte order mark that its parsers trip over. */
typedef struct {
    struct aiFile file;
    FILE *stream;
    size_t start, size;
} Source;

static size_t source_read(struct aiFile *file, char *into, size_t size, size_t count)
{
    return fread(into, size, count, ((Source *)file)->stream);
}

static size_t source_tell(struct aiFile *file)
{
    return (size_t)ftell(((Source *)file)->stream) - ((Source *)file)->start;
}

static size_t source_size(struct aiFile *file)
{
    return ((Source *)file)->size - ((Source *)file)->start;
}

static enum aiReturn source_seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    Source *source = (Source *)file;
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    offset += whence == SEEK_SET ? source->start : 0;
    return fseek(source->stream, (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

/* A model names its other files by URI, as in "my%20level.bin", and assimp puts the model's folder
 * before that without decoding it. */
static FILE *open_by_uri(const char *model, const char *path, size_t *size)
{
    Error ignored;
    FILE *stream = file_open(path, size, &ignored);
    size_t folder = (size_t)(basename(model) - model);
    char *decoded = stream || strncmp(path, model, folder) != 0 ? NULL : strdup(path);
    if (!decoded)
        return stream;
    char *to = decoded + folder;
    for (const char *from = path + folder; *from; to++) {
        bool is_escape = *from == '%' && strspn(from + 1, "0123456789abcdefABCDEF") >= 2;
        *to = (char)(is_escape ? strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from);
        from += is_escape ? 3 : 1;
    }
    *to = '\0';
    char *found = named_file_find(model, decoded + folder, &ignored);
    stream = found ? file_open(found, size, &ignored) : NULL;
    free(found);
    free(decoded);
    return stream;
}

static struct aiFile *source_open(struct aiFileIO *io, const char *path, const char *mode)
{
    Source *source = mode[0] == 'r' ? calloc(1, sizeof *source) : NULL;
    const Original *original = (const Original *)io->UserData;
    bool is_original = strcmp(path, original->path) == 0;
    if (source && is_original && original->bytes) {
        source->size = original->size;
        source->stream = fmemopen(original->bytes, original->size, "rb");
    } else if (source) {
        source->stream = open_by_uri(original->path, path, &source->size);
    }
    if (!source || !source->stream) {
        free(source);
        return NULL;
    }
    source->file = (struct aiFile){.ReadProc = source_read,
                                   .TellProc = source_tell,
                                   .FileSizeProc = source_size,
                                   .SeekProc = source_seek};
    char mark[4] = "";
    if (is_original && fread(mark, 1, 3, source->stream) == 3)
        source->start = byte_order_mark_size(mark);
    source_seek(&source->file, 0, aiOrigin_SET);
    return &source->file;
}

static void source_close(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    fclose(((Source *)file)->stream);
    free(file);
}

struct aiFileIO assimp_files(Original *original)
{
    return (struct aiFileIO){source_open, source_close, (char *)original};
}

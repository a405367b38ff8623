#include "space/file/level_file.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "space/file/sections.h"

static const uint8_t MAGIC[LEVEL_FILE_MAGIC_SIZE] = {0x89, 'F', 'O', 'O', 'T', 'I', 'N', 'G'};

/* The header is the magic, the version, the checksum of all that follows it, and the file's size.
 */
#define CHECKSUM_AT 12
#define SIZE_AT 16
#define HEADER_SIZE 24

bool level_file_starts(const void *bytes, size_t size)
{
    return size > 0 && memcmp(bytes, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) == 0;
}

static uint32_t checksum(const uint8_t *file, size_t size)
{
    return (uint32_t)crc32_z(0, file + SIZE_AT, size - SIZE_AT);
}

static void patch_size(Codec *codec, size_t at, size_t size)
{
    uint64_t stored = htole64(size);
    if (!codec->fault)
        memcpy(codec->written.items + at, &stored, sizeof stored);
}

void *level_encode(const Level *level, size_t *size, Error *error)
{
    Codec codec = {0};
    codec_block(&codec, MAGIC, sizeof MAGIC);
    codec_u32(&codec, &(uint32_t){LEVEL_FILE_VERSION});
    codec_u32(&codec, &(uint32_t){0});
    codec_u64(&codec, &(uint64_t){0});
    for (const FileSection *section = LEVEL_SECTIONS; section->tag; section++) {
        if (section->is_needed && !section->is_needed(level))
            continue;
        codec_block(&codec, section->tag, SECTION_TAG_SIZE);
        codec_u64(&codec, &(uint64_t){0});
        size_t start = codec.written.count;
        section->code(&codec, (Level *)level);
        patch_size(&codec, start - sizeof(uint64_t), codec.written.count - start);
    }
    *size = codec.written.count;
    patch_size(&codec, SIZE_AT, *size);
    if (codec.fault) {
        error_set(error, ERROR_SYSTEM, "the level can't be stored: %s", codec.fault);
        free(codec.written.items);
        return NULL;
    }
    uint32_t sum = htole32(checksum(codec.written.items, *size));
    memcpy(codec.written.items + CHECKSUM_AT, &sum, sizeof sum);
    return codec.written.items;
}

static bool check_header(const uint8_t *bytes, size_t size, Error *error)
{
    if (!level_file_starts(bytes, size))
        return FAIL(error, ERROR_INVALID, "is not a baked file");
    uint32_t version = 0, sum = 0;
    uint64_t stated = 0;
    Codec header = {.reading = true, .next = bytes, .left = size};
    codec_block(&header, NULL, sizeof MAGIC);
    codec_u32(&header, &version);
    codec_u32(&header, &sum);
    codec_u64(&header, &stated);
    if (version > LEVEL_FILE_VERSION)
        return FAIL(error, ERROR_INVALID,
                    "is a baked file of version %u, newer than the %d that this release reads",
                    version, LEVEL_FILE_VERSION);
    if (header.fault || size < stated)
        return FAIL(error, ERROR_INVALID, "the baked file is cut off after %zu bytes", size);
    if (version == 0 || size != stated || sum != checksum(bytes, size))
        return FAIL(error, ERROR_INVALID, "the baked file is damaged: its checksum doesn't match");
    return true;
}

/* Moves `file` past its next section, and returns that section's tag, or NULL after a fault. */
static const char *next_section(Codec *file, Codec *section)
{
    uint64_t size = 0;
    const char *tag = codec_block(file, NULL, SECTION_TAG_SIZE);
    codec_u64(file, &size);
    *section = (Codec){.reading = true, .next = codec_block(file, NULL, size), .left = size};
    return file->fault ? NULL : tag;
}

static bool is_optional(const char *tag)
{
    return tag[0] >= 'a' && tag[0] <= 'z';
}

static bool may_be_absent(const FileSection *section)
{
    return section->is_needed || is_optional(section->tag);
}

static bool has_tag(const FileSection *section, const char *tag)
{
    return section->tag && memcmp(tag, section->tag, SECTION_TAG_SIZE) == 0;
}

/* Sections come in the table's order. Among them may be ones that this release can do without,
 * whose tags start in lower case. */
static bool read_sections(Codec *file, Level *level, Error *error)
{
    const FileSection *expected = LEVEL_SECTIONS;
    while (file->left > 0) {
        Codec section;
        const char *tag = next_section(file, &section);
        if (!tag)
            return FAIL(error, ERROR_INVALID, "the baked file is damaged: %s", file->fault);
        const FileSection *found = expected;
        while (found->tag && may_be_absent(found) && !has_tag(found, tag))
            found++;
        if (!has_tag(found, tag) && is_optional(tag))
            continue;
        if (!has_tag(found, tag))
            return FAIL(error, ERROR_INVALID,
                        "the baked file has a section that needs a newer release");
        expected = found;
        expected->code(&section, level);
        codec_require(&section, section.left == 0, "it is too long");
        if (section.fault)
            return FAIL(error, ERROR_INVALID, "the baked file is damaged: section %s: %s",
                        expected->tag, section.fault);
        expected++;
    }
    return !expected->tag || FAIL(error, ERROR_INVALID,
                                  "the baked file is damaged: it has no section %s", expected->tag);
}

bool level_decode(const void *bytes, size_t size, Level *level, Error *error)
{
    if (!check_header(bytes, size, error))
        return false;
    Codec file = {.reading = true, .next = bytes, .left = size};
    codec_block(&file, NULL, HEADER_SIZE);
    return read_sections(&file, level, error) && space_index(&level->ground, error);
}

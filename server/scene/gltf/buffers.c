#include "scene/gltf/buffers.h"

#include <meshoptimizer.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/named_file.h"

/* The first byte of attributes in version 1 of meshoptimizer's format. */
#define MESHOPT_VERSION_1 0xa1

static bool decode_data_uri(Gltf *gltf, const char *uri, Bytes *data)
{
    const char *digits = strstr(uri, ";base64,");
    size_t room = digits ? strlen(digits) : 0;
    uint8_t *bytes = gltf_allocate(gltf, room, 1);
    if (!bytes)
        return false;
    int size = digits ? b64_pton(digits + strlen(";base64,"), bytes, room) : -1;
    *data = (Bytes){bytes, (size_t)size};
    return size >= 0 || FAIL(gltf->error, ERROR_INVALID, "its \"uri\" is not valid base64");
}

static void unescape(const char *from, char *to)
{
    for (; *from; to++) {
        bool is_escape = *from == '%' && strspn(from + 1, "0123456789abcdefABCDEF") >= 2;
        *to = (char)(is_escape ? strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from);
        from += is_escape ? 3 : 1;
    }
}

static char *read_beside(Gltf *gltf, const char *name, size_t *size)
{
    char *path = named_file_find(gltf->path, name, gltf->error);
    char *bytes = path ? file_read(path, GLTF_MAX_BYTES, size, gltf->error) : NULL;
    free(path);
    return bytes;
}

/* Some writers don't escape a name, so one with a percent sign is also tried as it is. */
static bool read_uri(Gltf *gltf, const char *uri, Bytes *data)
{
    char *name = gltf_allocate(gltf, strlen(uri), 1);
    if (!name)
        return false;
    unescape(uri, name);
    char *bytes = read_beside(gltf, uri, &data->size);
    bytes = bytes ? bytes : read_beside(gltf, name, &data->size);
    data->bytes = (uint8_t *)bytes;
    return bytes && gltf_keep(gltf, bytes);
}

static bool read_buffer(Gltf *gltf, const GltfItem *buffer, Bytes *data)
{
    const char *uri = NULL;
    if (!json_get_string(buffer->json, "uri", &uri, gltf->error))
        return false;
    if (uri)
        return (strncmp(uri, "data:", 5) == 0 ? decode_data_uri : read_uri)(gltf, uri, data);
    *data = gltf->binary;
    return (data->bytes && buffer == gltf->buffers.items) ||
           FAIL(gltf->error, ERROR_INVALID, "\"uri\" is missing");
}

/* The part of a buffer that an object's "buffer", "byteOffset" and "byteLength" give. */
static bool read_slice(Gltf *gltf, const cJSON *object, Bytes *slice)
{
    size_t offset = 0, length = 0;
    GltfItem *buffer = gltf_item(gltf, gltf_member(object, "buffer"), "buffer", &gltf->buffers);
    if (!buffer || !gltf_get_size(gltf, object, "byteOffset", &offset) ||
        !gltf_get_size(gltf, object, "byteLength", &length))
        return false;
    if (!buffer->made) {
        Bytes *data = gltf_allocate(gltf, 1, sizeof *data);
        if (!data || !read_buffer(gltf, buffer, data))
            return gltf_fail_in(gltf, &gltf->buffers, buffer);
        buffer->made = data;
    }
    const Bytes *whole = buffer->made;
    if (offset + length > whole->size)
        return FAIL(gltf->error, ERROR_INVALID,
                    "its buffer is cut short: it has %zu bytes, and this view ends at %zu",
                    whole->size, offset + length);
    *slice = (Bytes){whole->bytes + offset, length};
    return true;
}

typedef struct {
    const char *mode, *filter;
    size_t count, stride;
} Packing;

typedef int Decoder(void *to, size_t count, size_t stride, const uint8_t *from, size_t size);
typedef void Filter(void *bytes, size_t count, size_t stride);

/* meshoptimizer asserts these conditions, so it must not see a view that breaks them. */
static Decoder *decoder_for(const Packing *packing)
{
    size_t stride = packing->stride;
    if (strcmp(packing->mode, "ATTRIBUTES") == 0)
        return stride > 0 && stride <= 256 && stride % 4 == 0 ? meshopt_decodeVertexBuffer : NULL;
    if (stride != 2 && stride != 4)
        return NULL;
    if (strcmp(packing->mode, "TRIANGLES") == 0)
        return packing->count % 3 == 0 ? meshopt_decodeIndexBuffer : NULL;
    return strcmp(packing->mode, "INDICES") == 0 ? meshopt_decodeIndexSequence : NULL;
}

static Filter *filter_for(const Packing *packing)
{
    size_t stride = packing->stride;
    if (strcmp(packing->filter, "OCTAHEDRAL") == 0)
        return stride == 4 || stride == 8 ? meshopt_decodeFilterOct : NULL;
    if (strcmp(packing->filter, "QUATERNION") == 0)
        return stride == 8 ? meshopt_decodeFilterQuat : NULL;
    return strcmp(packing->filter, "EXPONENTIAL") == 0 && stride % 4 == 0 ? meshopt_decodeFilterExp
                                                                          : NULL;
}

static bool unpack(Gltf *gltf, const cJSON *object, Bytes *data)
{
    Packing packing = {.mode = "", .filter = "NONE"};
    Bytes packed = {0};
    if (!json_get_string(object, "mode", &packing.mode, gltf->error) ||
        !json_get_string(object, "filter", &packing.filter, gltf->error) ||
        !gltf_get_size(gltf, object, "count", &packing.count) ||
        !gltf_get_size(gltf, object, "byteStride", &packing.stride) ||
        !read_slice(gltf, object, &packed))
        return false;
    Decoder *decode = decoder_for(&packing);
    Filter *filter = filter_for(&packing);
    if (!decode || (!filter && strcmp(packing.filter, "NONE") != 0))
        return FAIL(gltf->error, ERROR_INVALID,
                    "meshopt has no mode \"%.20s\" with the filter \"%.20s\" for %zu items of %zu "
                    "bytes",
                    packing.mode, packing.filter, packing.count, packing.stride);
    uint8_t *bytes = gltf_allocate(gltf, packing.count, packing.stride);
    if (!bytes)
        return false;
    int status = decode(bytes, packing.count, packing.stride, packed.bytes, packed.size);
    if (status == -1 && packed.size > 0 && packed.bytes[0] == MESHOPT_VERSION_1)
        return FAIL(gltf->error, ERROR_INVALID,
                    "it uses version 1 of KHR_meshopt_compression, which this system's "
                    "meshoptimizer is too old for; compress it with EXT_meshopt_compression");
    if (status != 0)
        return FAIL(gltf->error, ERROR_INVALID, "its meshopt data is damaged");
    if (filter)
        filter(bytes, packing.count, packing.stride);
    *data = (Bytes){bytes, packing.count * packing.stride};
    return true;
}

static bool read_view(Gltf *gltf, const cJSON *object, GltfView *view)
{
    const cJSON *packed = gltf_extension(object, "EXT_meshopt_compression");
    packed = packed ? packed : gltf_extension(object, "KHR_meshopt_compression");
    return gltf_get_size(gltf, object, "byteStride", &view->stride) &&
           (packed ? unpack(gltf, packed, &view->data) : read_slice(gltf, object, &view->data));
}

const GltfView *gltf_view(Gltf *gltf, const cJSON *object)
{
    GltfItem *item = gltf_item(gltf, gltf_member(object, "bufferView"), "bufferView", &gltf->views);
    if (!item || item->made)
        return item ? item->made : NULL;
    GltfView *view = gltf_allocate(gltf, 1, sizeof *view);
    if (view && read_view(gltf, item->json, view))
        item->made = view;
    else
        gltf_fail_in(gltf, &gltf->views, item);
    return item->made;
}

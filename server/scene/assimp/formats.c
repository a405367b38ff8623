#include "scene/assimp/formats.h"

#include <minizip/unzip.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "scene/assimp/checks.h"

#define INCH 0.0254
#define FOOT 0.3048

/* A unit such as 0.01 may reach us as a float. Its first digits are what the file said. */
static Transform scaling(double unit)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", unit);
    unit = strtod(digits, NULL);
    return transform_scaling(vec3(unit, unit, unit));
}

static void apply(Import *import, Transform transform)
{
    import->root = transform_compose(&transform, import->root);
}

static double header_number(const Import *import, const char *key, double usual)
{
    const struct aiMetadata *data = import->imported->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (strcmp(data->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return usual;
}

/* The header names the file's axes that point right, up and to the viewer, and gives its unit in
 * centimetres. The root has no transform of its own: what assimp puts there differs by version. */
static bool orient_fbx(Import *import)
{
    static const char *const keys[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    bool is_z_up = header_number(import, "UpAxis", 1) == 2;
    Axes own = {0};
    for (uint8_t inner = 0; inner < 3; inner++) {
        int outer = (int)clamp(header_number(import, keys[inner][0], inner), 0, 2);
        own.from[outer] = inner;
        own.sign[outer] = header_number(import, keys[inner][1], 1) < 0 ? -1 : 1;
    }
    /* Some writers say only which axis is up, and the usual front then collides with it. */
    import->axes = is_z_up ? SCENE_Z_UP : SCENE_Y_UP;
    import->axes.own = own = axes_are_valid(own) ? own : import->axes.own;
    import->root = scaling(header_number(import, "UnitScaleFactor", 1) / 100);
    for (int outer = 0; outer < 3; outer++)
        if (axes_mirror(own) && own.from[outer] == 2) {
            import->root.m[outer][outer] *= -1;
            import->axes.own.sign[outer] = (int8_t)-own.sign[outer];
        }
    return true;
}

/* assimp puts the file's unit in the root, with a quarter turn if Z is up, which is undone here. */
static bool orient_collada(Import *import)
{
    if (import->root.m[0][0] == 0)
        return true;
    import->axes = import->root.m[1][2] > 0 ? SCENE_Z_UP : SCENE_Y_UP;
    import->root = scaling(import->root.m[0][0]);
    return true;
}

static bool orient_z_up(Import *import)
{
    import->axes = SCENE_Z_UP;
    return true;
}

/* assimp has turned a Z-up file so that Y is up. Its world keeps Y up, but `--up` speaks of the
 * file's own axes, so the turn is undone here and made again with the other files'. */
static bool orient_turned(Import *import)
{
    apply(import,
          transform_from_columns(vec3(1, 0, 0), vec3(0, 0, 1), vec3(0, -1, 0), vec3(0, 0, 0)));
    import->axes.own = AXES_Z_UP;
    return true;
}

static bool orient_dxf(Import *import)
{
    static const double metres[] = {1,    INCH, FOOT,       1609.344,   1e-3,     1e-2,
                                    1,    1e3,  INCH / 1e6, INCH / 1e3, 3 * FOOT, 1e-10,
                                    1e-9, 1e-6, 0.1,        10,         100};
    char *place = strstr(import->bytes, "$INSUNITS");
    if (place && strtol(place + strlen("$INSUNITS"), &place, 10) == 70) {
        unsigned long unit = strtoul(place, NULL, 10);
        if (unit >= COUNT_OF(metres))
            return FAIL(import->error, ERROR_INVALID, "its unit, $INSUNITS %lu, is unknown", unit);
        apply(import, scaling(metres[unit]));
    }
    return orient_turned(import);
}

static bool orient_x3d(Import *import)
{
    for (const char *tag = import->bytes; (tag = strstr(tag, "<unit")); tag++) {
        const char *kind = xml_attribute(tag, "category"),
                   *factor = xml_attribute(tag, "conversionFactor");
        if (kind && factor && strncmp(kind, "length", strlen("length")) == 0)
            apply(import, scaling(strtod(factor, NULL)));
    }
    return true;
}

/* A 3MF file is a zip archive, whose models all have one unit. */
static bool read_start_of_model(const char *path, char *text, unsigned size)
{
    unzFile zip = unzOpen64(path);
    int length = 0;
    for (int status = zip ? unzGoToFirstFile(zip) : UNZ_ERRNO; status == UNZ_OK && length <= 0;
         status = unzGoToNextFile(zip)) {
        char name[256] = "";
        unzGetCurrentFileInfo64(zip, NULL, name, sizeof name - 1, NULL, 0, NULL, 0);
        if (strcasecmp(file_extension(name), "model") == 0 && unzOpenCurrentFile(zip) == UNZ_OK)
            length = unzReadCurrentFile(zip, text, size - 1);
    }
    unzClose(zip);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static bool orient_3mf(Import *import)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                 {"inch", INCH},   {"foot", FOOT},       {"meter", 1}};
    char text[1 << 16];
    const char *tag =
        read_start_of_model(import->path, text, sizeof text) ? strstr(text, "<model") : NULL;
    const char *unit = tag ? xml_attribute(tag, "unit") : NULL;
    for (size_t i = 0; tag && i < COUNT_OF(units); i++)
        if (strncmp(unit ? unit : "millimeter", units[i].name, strlen(units[i].name)) == 0) {
            apply(import, scaling(units[i].metres));
            return orient_z_up(import);
        }
    return FAIL(import->error, ERROR_INVALID, "its model's \"unit\" is none that 3MF has");
}

static const AssimpFormat FORMATS[] = {
    {"fbx", .may_be_empty = true, .orient = orient_fbx},
    {"dae", .is_text = true, .may_be_empty = true, .check = check_collada,
     .orient = orient_collada},
    {"ply", .check = check_ply},
    {"stl", .check = check_stl},
    {"3ds", .orient = orient_turned},
    {"3mf", .orient = orient_3mf},
    {"ac", .is_text = true},
    {"ase", .is_text = true, .orient = orient_turned},
    {.extension = "b3d"},
    {"dxf", .ending = "EOF", .check = check_dxf, .orient = orient_dxf},
    {"ifc", .is_text = true, .ending = "END-ISO-10303-21", .orient = orient_turned},
    {.extension = "lwo"},
    {.extension = "ms3d"},
    {"off", .is_text = true},
    {"smd", .is_text = true, .ending = "end", .orient = orient_z_up},
    {.extension = "x"},
    {"x3d", .is_text = true, .check = check_x3d, .orient = orient_x3d},
};

const AssimpFormat *assimp_format(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(extension, FORMATS[i].extension) == 0)
            return &FORMATS[i];
    return NULL;
}

const char *assimp_extension(size_t number)
{
    return number < COUNT_OF(FORMATS) ? FORMATS[number].extension : NULL;
}

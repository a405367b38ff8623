/* One ramp in every format that is read, each in the format's own unit, axes and winding. */
#include <criterion/criterion.h>
#include <endian.h>
#include <limits.h>
#include <minizip/zip.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "scene/formats.h"
#include "scene/isolation.h"
#include "tests/support/gltf_files.h"

TestSuite(formats, .fini = level_files_remove);

/* With Y up it has the corners (0, 0, 0), (0, 0, 3) and (2, 0.5, 0). */
static const float Y_UP[] = {0, 0, 0, 0, 0, 3, 2, 0.5F, 0};
static const float Z_UP[] = {0, 0, 0, 0, -3, 0, 2, 0, 0.5F};
static const float LEFT_HANDED[] = {0, 0, 0, 2, 0.5F, 0, 0, 0, -3};

static struct {
    uint8_t bytes[1024];
    size_t size;
} binary;

static void put(const void *bytes, size_t size)
{
    memcpy(binary.bytes + binary.size, bytes, size);
    binary.size += size;
}

#define PUT(Type, ...) put((const Type[]){__VA_ARGS__}, sizeof((const Type[]){__VA_ARGS__}))

/* Puts a chunk's tag, and room for a size that end_chunk fills in. */
static size_t begin_chunk(const char *tag, size_t tag_size)
{
    put(tag, tag_size);
    PUT(uint32_t, 0);
    return binary.size;
}

static void end_chunk(size_t start, size_t header, bool is_big_endian)
{
    uint32_t size = (uint32_t)(binary.size - start + header);
    size = is_big_endian ? htobe32(size) : size;
    memcpy(binary.bytes + start - 4, &size, 4);
}

static const char *write_binary(const char *name)
{
    const char *path = level_bytes(name, binary.bytes, binary.size);
    binary.size = 0;
    return path;
}

static const char *write_3ds(const char *name)
{
    size_t open[4] = {begin_chunk("\x4d\x4d", 2)};
    open[1] = begin_chunk("\x3d\x3d", 2);
    open[2] = begin_chunk("\x00\x40", 2);
    put("Ramp", 5);
    open[3] = begin_chunk("\x00\x41", 2);
    size_t vertices = begin_chunk("\x10\x41", 2);
    PUT(uint16_t, 3);
    put(Z_UP, sizeof Z_UP);
    end_chunk(vertices, 6, false);
    size_t faces = begin_chunk("\x20\x41", 2);
    PUT(uint16_t, 1, 0, 1, 2, 0);
    end_chunk(faces, 6, false);
    for (size_t i = 0; i < COUNT_OF(open); i++)
        end_chunk(open[i], 6, false);
    return write_binary(name);
}

static const char *write_b3d(const char *name)
{
    size_t open[3] = {begin_chunk("BB3D", 4)};
    PUT(int32_t, 1);
    open[1] = begin_chunk("NODE", 4);
    put("Ramp", 5);
    PUT(float, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0);
    open[2] = begin_chunk("MESH", 4);
    PUT(int32_t, -1);
    size_t vertices = begin_chunk("VRTS", 4);
    PUT(int32_t, 0, 0, 0);
    put(LEFT_HANDED, sizeof LEFT_HANDED);
    end_chunk(vertices, 0, false);
    size_t faces = begin_chunk("TRIS", 4);
    PUT(int32_t, -1, 0, 1, 2);
    end_chunk(faces, 0, false);
    for (size_t i = 0; i < COUNT_OF(open); i++)
        end_chunk(open[i], 0, false);
    return write_binary(name);
}

static const char *write_lwo(const char *name)
{
    size_t form = begin_chunk("FORM", 4);
    put("LWO2LAYR\0\0\0\22", 12);
    put((char[18]){0}, 18); /* its number, flags, pivot and name */
    size_t vertices = begin_chunk("PNTS", 4);
    for (size_t i = 0; i < COUNT_OF(LEFT_HANDED); i++) {
        uint32_t bits;
        memcpy(&bits, &LEFT_HANDED[i], 4);
        PUT(uint32_t, htobe32(bits));
    }
    end_chunk(vertices, 0, true);
    size_t faces = begin_chunk("POLS", 4);
    put("FACE\0\3\0\0\0\1\0\2", 12);
    end_chunk(faces, 0, true);
    end_chunk(form, 0, true);
    return write_binary(name);
}

static const char *write_ms3d(const char *name)
{
    put("MS3D000000\4\0\0\0\3\0", 16);
    for (size_t i = 0; i < 3; i++) {
        PUT(uint8_t, 0);
        put(&Y_UP[3 * i], 12);
        PUT(uint8_t, 0xff, 1);
    }
    PUT(uint16_t, 1, 0, 0, 1, 2);
    put((char[62]){0}, 62); /* normals, texture coordinates and groups */
    PUT(uint16_t, 1);
    put((char[33]){0, 'R'}, 33);
    put("\1\0\0\0\xff\0\0", 7); /* its one triangle, and no materials */
    put((char[14]){0}, 14);     /* no animation */
    return write_binary(name);
}

static void zip_text(zipFile zip, const char *name, const char *text)
{
    cr_assert(zipOpenNewFileInZip(zip, name, NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 6) ==
                  ZIP_OK &&
              zipWriteInFileInZip(zip, requoted(text), (unsigned)strlen(text)) == ZIP_OK &&
              zipCloseFileInZip(zip) == ZIP_OK);
}

static const char *write_3mf_in(const char *name, const char *unit, double metres)
{
    char model[1024];
    snprintf(
        model, sizeof model,
        "<?xml version='1.0'?><model xml:lang='en' %s><resources><object id='1' type='model'>"
        "<mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='0' y='%f' z='0'/><vertex x='%f' "
        "y='0' z='%f'/></vertices><triangles><triangle v1='0' v2='1' v3='2'/></triangles>"
        "</mesh></object></resources><build><item objectid='1'/></build></model>",
        unit, -3 / metres, 2 / metres, 0.5 / metres);
    zipFile zip = zipOpen(level_path(name), APPEND_STATUS_CREATE);
    zip_text(zip, "_rels/.rels",
             "<Relationships><Relationship Id='a' Target='/3D/3dmodel.model' Type='http://schemas."
             "microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>");
    zip_text(zip, "3D/3dmodel.model", model);
    zipClose(zip, NULL);
    return level_path(name);
}

static const char *write_3mf(const char *name)
{
    return write_3mf_in(name, "", 0.001);
}

static const char *write_gltf(const char *name)
{
    gltf_add(Y_UP, sizeof Y_UP, FLOATS "'type': 'VEC3', 'count': 3");
    return gltf_write(name, "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': "
                            "{'POSITION': 0}}]}]");
}

/* The formats that are not text. The others are in tests/fixtures/formats. */
static const struct {
    const char *extension;
    const char *(*write)(const char *name);
} WRITERS[] = {{"gltf", write_gltf}, {"glb", write_gltf}, {"3ds", write_3ds},  {"3mf", write_3mf},
               {"b3d", write_b3d},   {"lwo", write_lwo},  {"ms3d", write_ms3d}};

static const char *ramp_as(const char *extension)
{
    char name[32], fixture[64];
    snprintf(name, sizeof name, "ramp.%s", extension);
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++)
        if (strcmp(extension, WRITERS[i].extension) == 0)
            return WRITERS[i].write(name);
    snprintf(fixture, sizeof fixture, "tests/fixtures/formats/%s", name);
    return level_text(name, file_text(fixture));
}

/* Checks it in Footing's own axes, and gives the axis that is up in its world. */
static char expect_ramp(const char *path, LevelOptions options)
{
    Level *level = level_expect(path, options);
    Box box = level->survey.bounds;
    cr_expect(vec3_length(box.min) < 1e-5 && vec3_distance(box.max, vec3(2, 0.5, 3)) < 1e-5,
              "%s: (%g, %g, %g) to (%g, %g, %g)", path, box.min.x, box.min.y, box.min.z, box.max.x,
              box.max.y, box.max.z);
    const Plan *plan = &level->ground.plan;
    cr_expect(plan->surfaces.count == 1 && !plan->surfaces.items[0].underside, "%s faces down",
              path);
    char up = level_is_z_up(level) ? 'z' : 'y';
    level_release(level);
    return up;
}

Test(formats, each_gives_the_ramp_upright_and_in_metres)
{
    for (size_t i = 0; scene_extension(i); i++)
        expect_ramp(ramp_as(scene_extension(i)), PLAIN);
}

Test(formats, the_manual_lists_just_those_that_are_read)
{
    char *table = strstr(file_text("docs/levels.md"), "\n| Extension | Unit |");
    cr_assert(table);
    *strstr(table, "\n\n") = '\0';
    size_t listed = 0, count = 0;
    for (char *line; (line = strsep(&table, "\n"));) {
        char *cell = strtok_r(line, "|", &line);
        for (; cell && (cell = strstr(cell, "`.")); cell++, listed++) {
            char extension[16] = "";
            sscanf(cell, "`.%15[^`]", extension);
            bool is_read = strstr("png r16 raw", extension) && strlen(extension) == 3;
            for (count = 0; scene_extension(count); count++)
                is_read |= strcmp(extension, scene_extension(count)) == 0;
            cr_expect(is_read, ".%s isn't read", extension);
        }
    }
    cr_expect_eq(listed, count + 3);
}

Test(formats, up_speaks_of_the_files_own_axes)
{
    const char *z_up[] = {"3ds", "ase", "dxf", "ifc", "3mf", "smd", "fbx", "dae", "ogex"};
    for (size_t i = 0; i < COUNT_OF(z_up); i++) {
        const char *path = ramp_as(z_up[i]);
        cr_expect_eq(expect_ramp(path, PLAIN), i < 4 ? 'y' : 'z', "%s", path);
        cr_expect_eq(expect_ramp(path, (LevelOptions){.up = 'z'}), 'z');
        level_expect_bounds(level_expect(path, (LevelOptions){.up = 'y'}), vec3(0, -3, 0),
                            vec3(2, 0, 0.5), 1e-5);
    }
}

Test(formats, a_3mf_file_has_its_own_unit)
{
    expect_ramp(write_3mf_in("a.3mf", "unit='inch'", 0.0254), PLAIN);
    expect_ramp(write_3mf_in("b.3mf", "unit = 'meter'", 1), PLAIN);
    expect_ramp(write_3mf_in("c.3mf", "\n\tunit='micron'", 1e-6), PLAIN);
    level_expect_refusal(write_3mf_in("d.3mf", "unit='cubit'", 1), PLAIN, "\"unit\"");
}

/* `right`, `up` and `front` are the file's axes, from 1 to 3, or their negatives. */
static const char *write_fbx(int right, int up, int front)
{
    const int axes[] = {right, up, front};
    const char *const names[] = {"Coord", "Up", "Front"};
    char text[2048], *end = text;
    end += sprintf(
        end, "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
             "GlobalSettings: {\nProperties70: {\nP: 'UnitScaleFactor', 'double', '', '',100\n");
    double corners[9];
    for (int i = 0; i < 3; i++) {
        int axis = abs(axes[i]) - 1, sign = axes[i] < 0 ? -1 : 1;
        end += sprintf(end, "P: '%sAxis', 'int', '', '',%d\nP: '%sAxisSign', 'int', '', '',%d\n",
                       names[i], axis, names[i], sign);
        for (int k = 0; k < 3; k++)
            corners[3 * k + axis] = (double)sign * Y_UP[3 * k + i];
    }
    bool is_left_handed = ((abs(up) - abs(right) + 3) % 3 == 1) != (right * up * front > 0);
    end +=
        sprintf(end, "}\n}\nObjects: {\nGeometry: 1, 'Geometry::', 'Mesh' {\nVertices: *9 {\na: ");
    for (int i = 0; i < 9; i++)
        end += sprintf(end, "%s%g", i ? "," : "", corners[i]);
    sprintf(
        end,
        "\n}\nPolygonVertexIndex: *3 {\na: %s\n}\n}\nModel: 2, 'Model::Ramp', 'Mesh' {\nVersion: "
        "232\n}\n}\nConnections: {\nC: 'OO',2,0\nC: 'OO',1,2\n}\n",
        is_left_handed ? "0,2,-2" : "0,1,-3");
    return level_json("a.fbx", text);
}

Test(formats, an_fbx_file_is_turned_as_its_header_says_in_all_48_ways)
{
    for (int right = -3; right <= 3; right++)
        for (int up = -3; up <= 3; up++) {
            if (!right || !up || abs(right) == abs(up))
                continue;
            int front = 6 - abs(right) - abs(up);
            cr_expect_eq(expect_ramp(write_fbx(right, up, front), PLAIN), abs(up) == 3 ? 'z' : 'y');
            expect_ramp(write_fbx(right, up, -front), (LevelOptions){.up = up == 3 ? 'z' : 0});
        }
}

static const char *edited(const char *extension, const char *old, const char *new)
{
    const char *path = ramp_as(extension), *text = file_text(path), *place = strstr(text, old);
    cr_assert(place);
    FILE *file = fopen(path, "w");
    fprintf(file, "%.*s%s%s", (int)(place - text), text, new, place + strlen(old));
    fclose(file);
    return path;
}

Test(formats, what_would_be_read_only_in_part_is_refused_with_what_to_export)
{
    level_expect_refusal(level_text("a.blend", "BLENDER-v304"), PLAIN, "as glTF");
    level_expect_refusal(
        edited("dae", "</triangles>",
               "</triangles><polygons><ph><p>0 1 2</p><h>0 1 2</h></ph></polygons>"),
        PLAIN, "line 12, column 115: a polygon with a hole isn't read; export it as");
    level_expect_refusal(edited("dxf", "0\n3DFACE", "0\n3DSOLID\n0\n3DFACE"), PLAIN, "a solid");
    level_expect_refusal(edited("dxf", "0\nENDSEC\n0\nEOF\n", ""), PLAIN, "cut short");
    level_expect_refusal(edited("smd", "0 2 0 0.5 0 0 1 0 0\nend\n", ""), PLAIN, "cut short");
    level_expect_refusal(edited("ifc", "END-ISO-10303-21;", ""), PLAIN, "cut short");
    expect_ramp(edited("dxf", "3DFACE\n", "3DFACE  \r\n"), PLAIN);
    level_expect_refusal(edited("dae", "</node>", "<instance_node url='b.dae#a'/></node>"), PLAIN,
                         "in another file");
    level_expect_refusal(edited("x3d", "<Shape>", "<Inline url='b.x3d'/><Shape>"), PLAIN,
                         "in another file");
    level_expect_refusal(edited("obj", "f 1", "surf 0 1 0 1 1 2 3\nf 1"), PLAIN, "as polygons");
}

Test(formats, instances_of_instances_are_refused_before_they_fill_the_memory)
{
    if (IS_SANITIZED)
        cr_skip_test("the sanitizers allow no limit on memory");
    char nodes[4096] = "</node></visual_scene></library_visual_scenes><library_nodes>";
    for (int depth = 0; depth < 9; depth++) {
        sprintf(nodes + strlen(nodes), "<node id='n%d'>", depth);
        for (int i = 0; i < 10; i++)
            sprintf(nodes + strlen(nodes), "<instance_node url='#n%d'/>", depth + 1);
        sprintf(nodes + strlen(nodes), "</node>");
    }
    char text[sizeof nodes + 256];
    snprintf(text, sizeof text,
             "<instance_node url='#n0'/>%s<node id='n9'/></library_nodes>"
             "<library_visual_scenes><visual_scene id='other'><node>",
             nodes);
    level_expect_refusal(edited("dae", "<instance_geometry url=\"#ramp\"/>", requoted(text)), PLAIN,
                         "expands to more than the 25");
}

/* 4 by 3 samples, which rise to the east and, more steeply, to the south. */
static const char *write_raw(const char *name, bool is_big_endian)
{
    uint16_t samples[12];
    for (int i = 0; i < 12; i++) {
        uint16_t height = (uint16_t)(100 * (i % 4) + 1000 * (i / 4));
        samples[i] = is_big_endian ? htobe16(height) : height;
    }
    return level_bytes(name, samples, sizeof samples);
}

static void expect_heights(const char *keys, double east)
{
    char text[256];
    snprintf(text, sizeof text, "{'landscape': [{'cell': 2, 'height': 65.535, %s}]}", keys);
    Level *level = level_expect(level_json("a.json", text), PLAIN);
    cr_expect_float_eq(level_ray(level, vec3(5 * east, 9, 1), vec3(5 * east, -1, 1)), 8.25, 1e-6);
    level_expect_bounds(level, vec3(lesser(0, 6 * east), 0, 0), vec3(greater(0, 6 * east), 2.3, 4),
                        1e-6);
}

Test(formats, a_raw_heightmap_is_the_same_ground_as_a_png)
{
    size_t size = 24;
    char *samples = file_read(write_raw("a.R16", false), size, &size, &(Error){0});
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 4, .height = 3, .format = PNG_FORMAT_LINEAR_Y};
    cr_assert(png_image_write_to_file(&image, level_path("a.png"), 0, samples, 0, NULL));
    free(samples);
    write_raw("mac.raw", true);
    expect_heights("'file': 'a.png'", 1);
    expect_heights("'file': 'a.R16', 'columns': 4", 1);
    expect_heights("'file': 'mac.raw', 'columns': 4, 'byte_order': 'big'", 1);
    expect_heights("'file': 'a.R16', 'columns': 4, 'mirror': true", -1);
}

Test(formats, a_raw_heightmap_whose_shape_or_byte_order_is_in_doubt_is_refused)
{
    level_expect_refusal(write_raw("oblong.r16", false), PLAIN, "give its \"columns\"");
    level_expect_refusal(level_bytes("bytes.raw", (char[33 * 33]){0}, (size_t)33 * 33), PLAIN,
                         "with 16 bits");
    uint16_t hill[33 * 33];
    for (int i = 0; i < 33 * 33; i++)
        hill[i] = htobe16((uint16_t)(20000 + 9000 * sin(i % 33 / 9.0) * cos(floor(i / 33.0) / 7)));
    level_expect_refusal(level_bytes("mac.raw", hill, sizeof hill), PLAIN, "Mac order");
    for (int i = 0; i < 33 * 33; i++)
        hill[i] = be16toh(hill[i]) & 0xff00;
    level_release(level_expect(level_bytes("terraces.raw", hill, sizeof hill), PLAIN));
    level_expect_refusal(level_bytes("lfs.raw", (char[128]){"version https://git-lfs.github"}, 128),
                         PLAIN, "git lfs pull");
}

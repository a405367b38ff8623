/* Files as Windows, macOS and editors save them, through every way of loading one. */
#include <png.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/file.h"
#include "scene/source_text.h"
#include "tests/support/admin_port.h"

/* On the disk its accents are separate characters, as macOS has them; in files they are not. */
#define FOLDER "Mes e\xcc\x81te\xcc\x81s"
#define FOLDER_AS_NAMED "mes étés"
#define LFS_POINTER "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"

/* Each sample is the triangle of CORNERS, or for the heightmap two that have its bounds. */
#define BOUNDS "'bounds': {'min': [0, 0, 0], 'max': [2, 1, 2]}"
static const float CORNERS[] = {0, 0, 0, 0, 0, 2, 2, 1, 0};

#define OBJ "mtllib mes matières.MTL\nusemtl Chêne\nv 0 0 0\nv 0 0 2\nv 2 1 0\nf 1 2 \\\n3\n"
#define OGEX                                                                                       \
    "Metric (key = 'up') {string {'y'}}\n// été\nGeometryNode {ObjectRef {ref {$a}}}\n"          \
    "GeometryObject $a {Mesh {VertexArray (attrib = 'position')\n"                                 \
    "{float[3] {{0, 0, 0}, {0, 0, 2}, {2, 1, 0}}}}}\n"
#define GLTF(uri)                                                                                  \
    "{'asset': {'version': '2.0'},\n'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': "   \
    "0}],\n'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],\n'accessors': "          \
    "[{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],\n'bufferViews': "     \
    "[{'buffer': 0, 'byteLength': 36}],\n'buffers': [{" uri "'byteLength': 36}]}\n"

TestSuite(saved_files, .fini = daemon_finish);

static FILE *create(const char *name)
{
    mkdir(daemon_file(FOLDER, NULL), 0700);
    FILE *file = fopen(daemon_file(name, NULL), "wb");
    cr_assert(file, "can't write %s", name);
    return file;
}

static void put_text(FILE *file, const char *text, const char *line_end)
{
    for (; *text; text++)
        if (*text == '\n')
            fputs(line_end, file);
        else
            fputc(*text == '\'' ? '"' : *text, file);
}

static const char *save_as_notepad(const char *name, const char *text)
{
    FILE *file = create(name);
    fputs(BYTE_ORDER_MARK, file);
    put_text(file, text, "\r\n");
    fclose(file);
    return daemon_file(name, NULL);
}

static const char *save_as_utf16(const char *name, const char *text)
{
    FILE *file = create(name);
    fputs("\xff\xfe", file);
    for (; *text; text++)
        fwrite((char[]){*text, 0}, 1, 2, file);
    fclose(file);
    return daemon_file(name, NULL);
}

static const char *save_copy(const char *name, const char *before, const char *source)
{
    size_t size;
    char *bytes = file_read(source, 1 << 20, &size, &(Error){0});
    cr_assert(bytes);
    FILE *file = create(name);
    fputs(before, file);
    fwrite(bytes, 1, size, file);
    fclose(file);
    free(bytes);
    return daemon_file(name, NULL);
}

static void save_binaries(void)
{
    FILE *file = create(FOLDER "/Sommets 1.BIN");
    fwrite(CORNERS, sizeof CORNERS, 1, file);
    fclose(file);

    const uint32_t json_size = 512, size = 28 + json_size + sizeof CORNERS;
    file = create(FOLDER "/glb é.GLB");
    fwrite((uint32_t[]){0x46546c67, 2, size, json_size, 0x4e4f534a}, 4, 5, file);
    put_text(file, GLTF(""), "\r\n");
    fprintf(file, "%*s", (int)(20 + json_size - ftell(file)), "");
    fwrite((uint32_t[]){sizeof CORNERS, 0x4e4942}, 4, 2, file);
    fwrite(CORNERS, sizeof CORNERS, 1, file);
    fclose(file);

    png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2};
    cr_assert(png_image_write_to_file(&image, daemon_file(FOLDER "/Côte.PNG", NULL), 0,
                                      (png_byte[]){0, 255, 0, 0}, 0, NULL));
}

static const struct {
    const char *name, *text;
} SAMPLES[] = {
    {"obj é.OBJ", OBJ},
    {"ogex é.OGEX", OGEX},
    {"glb é.GLB", NULL},
    {"gltf é.GLTF", GLTF("'uri': 'Sommets 1.BIN', ")},
    {"escaped é.Gltf", GLTF("'uri': '..%5Cmes%20%C3%A9t%C3%A9s%5Csommets%201.bin', ")},
    {"level é.JSON", "{\n'level': [{'file': '..\\\\" FOLDER_AS_NAMED "\\\\OBJ É.obj'}]\n}\n"},
    {"land é.Json", "{\n'landscape': [{'file': '.\\\\côte.png', 'cell': 2, 'height': 1}]\n}\n"},
};

static void save_samples(void)
{
    save_binaries();
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        char name[128];
        snprintf(name, sizeof name, FOLDER "/%s", SAMPLES[i].name);
        if (SAMPLES[i].text)
            save_as_notepad(name, SAMPLES[i].text);
    }
}

static void expect_the_sample(const char *world)
{
    char keys[128];
    snprintf(keys, sizeof keys, "{'world': '%s'}", world);
    ASSERT_JSON(admin_json(200, "POST /v1/rpc/world.get", keys), "{" BOUNDS "}");
}

Test(saved_files, load_through_inspect_bake_and_the_admin_port)
{
    save_samples();
    SERVE("--worlds-dir", daemon_file(".", NULL), daemon_yard());
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        char name[128], source[256];
        snprintf(name, sizeof name, FOLDER "/%s", SAMPLES[i].name);
        const char *path = daemon_file(name, NULL), *baked = daemon_file(FOLDER "/É.FOOTING", NULL);
        cr_assert(FOOTING("inspect", path) == 0 && FOOTING("bake", path, "-o", baked) == 0, "%s",
                  name);
        const char *files[] = {SAMPLES[i].name, "é.footing"};
        for (size_t j = 0; j < COUNT_OF(files); j++) {
            snprintf(source, sizeof source, "{'file': '" FOLDER_AS_NAMED "\\\\%s'}", files[j]);
            admin_json(200, "PUT /v1/worlds/sample", source);
            expect_the_sample("sample");
        }
    }
    ASSERT_JSON(admin_json(400, "PUT /v1/worlds/sample", "{'file': 'a\\\\..\\\\..\\\\b.obj'}"),
                "{'message': 'must be a path within'}");
}

Test(saved_files, load_through_a_configuration)
{
    save_samples();
    char text[1024] = "{\n'data_dir': '" FOLDER "\\\\Données',\n'worlds': [\n";
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "'" FOLDER_AS_NAMED "\\\\%s'%s\n",
                 SAMPLES[i].name, i + 1 < COUNT_OF(SAMPLES) ? "," : "]}");
    SERVE("--config", save_as_notepad("Réglages 1.JSON", text));
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        snprintf(text, sizeof text, "%.*s", (int)strcspn(SAMPLES[i].name, "."), SAMPLES[i].name);
        expect_the_sample(text);
    }
    cr_assert_eq(stat(daemon_file(FOLDER "/Données/state.db", NULL), &(struct stat){0}), 0);
}

Test(saved_files, a_world_is_named_as_the_configuration_writes_its_file)
{
    save_as_notepad("Keep.OBJ", OBJ);
    SERVE("--config", save_as_notepad("footing.json", "{'worlds': ['.\\\\keep.obj']}"));
    expect_the_sample("keep");
}

/* Each run has the log to itself. */
static void expect_refusal(const char *command, const char *path, const char *cause)
{
    daemon_file("log", "");
    int status =
        strcmp(command, "--config") == 0 ? FOOTING("serve", command, path) : FOOTING(command, path);
    cr_expect(status == 1 && daemon_logged(cause), "%s was not refused for \"%s\"", path, cause);
}

Test(saved_files, utf16_gives_the_same_level)
{
    static const char *const names[] = {"ramp.obj", "ramp.ogex", "ramp.dae", "ramp.x3d"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char fixture[64];
        snprintf(fixture, sizeof fixture, "tests/fixtures/formats/%s", names[i]);
        daemon_file("log", "");
        cr_expect(FOOTING("inspect", save_as_utf16(names[i], file_text(fixture))) == 0 &&
                      daemon_logged("1 floors"),
                  "%s", daemon_log());
    }
    save_as_notepad("keep.obj", OBJ);
    save_as_utf16("keep.json", requoted("{'level': [{'file': 'keep.obj'}]}"));
    SERVE("--config", save_as_utf16("footing.json", requoted("{'worlds': ['keep.json']}")));
    expect_the_sample("keep");
}

Test(saved_files, a_file_that_was_mangled_is_refused_with_the_cause)
{
    expect_refusal("inspect", daemon_file("a.glb", LFS_POINTER), "git lfs pull");
    daemon_file("a.png", LFS_POINTER);
    expect_refusal("inspect",
                   daemon_file("a.json", "{'landscape': [{'file': 'a.png', 'cell': 1, "
                                         "'height': 1}]}"),
                   "git lfs pull");
    expect_refusal("inspect", daemon_file("a.gltf", "{'nodes': [0,\n]}"), "line 2, column");
    expect_refusal("inspect",
                   save_copy("a.footing", BYTE_ORDER_MARK, "tests/fixtures/porch.v1.footing"),
                   "saved as text");
    const char *recording = "tests/fixtures/yard.v1.recording";
    expect_refusal("replay", save_copy("a.recording", BYTE_ORDER_MARK, recording), "saved as text");
    cr_expect_eq(FOOTING("replay", save_copy(FOLDER "/Partie 1.RECORDING", "", recording)), 0);
}

Test(saved_files, a_path_that_leads_nowhere_is_refused_with_the_cause)
{
    static const struct {
        const char *path, *cause;
    } cases[] = {
        {"'maps\\keep.obj'", "line 1, column 26"},
        {"'maps\\town.obj'", "write each \\ as /"},
        {"“keep.obj”", "line 1, column 21: not valid JSON"},
        {"'C:\\\\maps\\\\keep.obj'", "Windows drive"},
        {"'KEEP.obj'", "could be"},
        {"'Tower.obj'", "Tower.obj: No such file"},
    };
    daemon_file("keep.obj", OBJ);
    daemon_file("Keep.obj", OBJ);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[128];
        snprintf(text, sizeof text, "{'level': [{'file': %s}]}", cases[i].path);
        expect_refusal("inspect", daemon_file("a.json", text), cases[i].cause);
    }
}

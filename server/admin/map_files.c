#include "admin/map_files.h"

#include <string.h>

#include "base/array.h"

#define FILES(X)                                                                                   \
    X("/", index, html)                                                                            \
    X("/map/style.css", style, css)                                                                \
    X("/map/api.js", api, js)                                                                      \
    X("/map/camera.js", camera, js)                                                                \
    X("/map/dom.js", dom, js)                                                                      \
    X("/map/dossier.js", dossier, js)                                                              \
    X("/map/feed.js", feed, js)                                                                    \
    X("/map/figures.js", figures, js)                                                              \
    X("/map/main.js", main, js)                                                                    \
    X("/map/painter.js", painter, js)                                                              \
    X("/map/palette.js", palette, js)                                                              \
    X("/map/panel.js", panel, js)                                                                  \
    X("/map/pen.js", pen, js)                                                                      \
    X("/map/player.js", player, js)                                                                \
    X("/map/scene.js", scene, js)                                                                  \
    X("/map/tiles.js", tiles, js)

/* The assembler reads each file, from the repository's root, into a string. */
#define EMBED(path, name, ending)                                                                  \
    __asm__(".pushsection .rodata\n.global page_text_" #name "\npage_text_" #name ":\n"            \
            ".incbin \"server/admin/map/" #name "." #ending "\"\n.byte 0\n.popsection");           \
    extern const char page_text_##name[];
FILES(EMBED)

static const char TYPE_html[] = "text/html; charset=utf-8";
static const char TYPE_css[] = "text/css; charset=utf-8";
static const char TYPE_js[] = "text/javascript; charset=utf-8";

struct PageFile {
    const char *path, *type, *text;
};

#define ROW(path, name, ending) {path, TYPE_##ending, page_text_##name},
static const PageFile PAGE_FILES[] = {FILES(ROW)};

static const char POLICY[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

const PageFile *page_find(const char *verb, const char *path)
{
    if (strcmp(verb, "GET") != 0 && strcmp(verb, "HEAD") != 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(PAGE_FILES); i++)
        if (strcmp(path, PAGE_FILES[i].path) == 0)
            return &PAGE_FILES[i];
    return NULL;
}

enum MHD_Result page_send(struct MHD_Connection *connection, const PageFile *file)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(
        strlen(file->text), (void *)file->text, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, file->type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-cache");
    MHD_add_response_header(response, "Content-Security-Policy", POLICY);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    enum MHD_Result queued = MHD_queue_response(connection, MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return queued;
}

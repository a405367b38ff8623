#include "admin/responders.h"

/* The assembler reads the file, from the repository's root, into a string. */
__asm__(".pushsection .rodata\n.global openapi_text\nopenapi_text:\n"
        ".incbin \"protocol/openapi.json\"\n.byte 0\n.popsection");
extern const char openapi_text[];

bool get_openapi(Request *request)
{
    request->content = strdup(openapi_text);
    return request->content || FAIL_MEMORY(&request->error);
}

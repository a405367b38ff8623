/* All that libfooting needs of zlib. */
#ifndef FOOTING_WASM_ZLIB_H
#define FOOTING_WASM_ZLIB_H

#include <stddef.h>

unsigned long crc32_z(unsigned long crc, const unsigned char *bytes, size_t size);

#endif

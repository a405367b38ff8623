#include "scene/heightmap.h"

#include <byteswap.h>
#include <endian.h>
#include <png.h>
#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "scene/mishap.h"

/* Every kind of pixel is read as red, green and blue of 16 bits each. */
#define PIXEL_BYTES 6

/* A raw file is taken to be in the wrong byte order if the other is this many times smoother. */
#define SMOOTHER 4

static bool has_extension(const char *path, const char *extension)
{
    return strcasecmp(file_extension(path), extension) == 0;
}

bool heightmap_is_named(const char *path)
{
    return has_extension(path, "png") || has_extension(path, "r16") || has_extension(path, "raw");
}

static bool make_samples(Field *field, size_t columns, size_t rows, Error *error)
{
    bool is_small = columns < 2 || rows < 2;
    if (is_small || columns > MAX_FIELD_SIDE || rows > MAX_FIELD_SIDE)
        return FAIL(error, is_small ? ERROR_INVALID : ERROR_LIMIT,
                    "is %zu x %zu pixels, but a heightmap's sides must be 2 to %d", columns, rows,
                    MAX_FIELD_SIDE);
    field->columns = (uint32_t)columns;
    field->rows = (uint32_t)rows;
    field->samples = calloc(columns * rows, sizeof *field->samples);
    return field->samples || FAIL_MEMORY(error);
}

static void on_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), ERROR_INVALID, "is not a whole PNG image: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

/* Rec. 709's weights, which leave a grey exactly as it is. libpng's own would apply gamma. */
static uint16_t brightness(const png_byte *pixel)
{
    return (uint16_t)((2126U * png_get_uint_16(pixel) + 7152U * png_get_uint_16(pixel + 2) +
                       722U * png_get_uint_16(pixel + 4) + 5000) /
                      10000);
}

/* Reads every so many pixels of every so many rows. */
static void read_pass(png_structp png, Field *field, uint32_t left, uint32_t top, uint32_t across,
                      uint32_t down)
{
    png_byte pixels[PIXEL_BYTES * MAX_FIELD_SIDE];
    for (uint32_t row = top; row < field->rows && left < field->columns; row += down) {
        png_read_row(png, pixels, NULL);
        const png_byte *pixel = pixels;
        for (uint32_t column = left; column < field->columns;
             column += across, pixel += PIXEL_BYTES)
            field->samples[row * field->columns + column] = brightness(pixel);
    }
}

static bool read_image(png_structp png, png_infop info, Field *field, Error *error)
{
    png_read_info(png, info);
    if (!make_samples(field, png_get_image_width(png, info), png_get_image_height(png, info),
                      error))
        return false;
    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_strip_alpha(png);
    png_read_update_info(png, info);
    if (png_get_interlace_type(png, info) == PNG_INTERLACE_NONE)
        read_pass(png, field, 0, 0, 1, 1);
    else
        for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++)
            read_pass(png, field, PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass),
                      PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass));
    png_read_end(png, NULL);
    return true;
}

static bool read_guarded(png_structp png, png_infop info, FILE *stream, Field *field, Error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    return read_image(png, info, field, error);
}

static bool read_png(FILE *stream, const HeightmapKeys *keys, Field *field, Error *error)
{
    if (keys->columns || keys->byte_order)
        return FAIL(error, ERROR_INVALID, "\"columns\" and \"byte_order\" are only for a raw file");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool ok = info ? read_guarded(png, info, stream, field, error) : FAIL_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

/* Ground that is read in the wrong order is noise. One whose low bytes are all alike was made from
 * 8 bits, and is smoother the wrong way round. */
static bool looks_swapped(const Field *field)
{
    const uint16_t *samples = field->samples;
    double roughness = 0, swapped = 0;
    bool low_bytes_differ = false;
    for (size_t i = 1; i < (size_t)field->columns * field->rows; i++) {
        roughness += abs(samples[i] - samples[i - 1]);
        swapped += abs(bswap_16(samples[i]) - bswap_16(samples[i - 1]));
        low_bytes_differ |= (uint8_t)samples[i] != (uint8_t)samples[0];
    }
    return low_bytes_differ && swapped * SMOOTHER < roughness;
}

/* It has no header, so only its size tells its shape. */
static bool read_raw(FILE *stream, size_t size, const HeightmapKeys *keys, Field *field,
                     Error *error)
{
    size_t count = size / sizeof(uint16_t);
    size_t columns = keys->columns ? (size_t)keys->columns : (size_t)sqrt((double)count);
    size_t rows = keys->columns ? count / columns : columns;
    if (columns * rows * sizeof(uint16_t) != size)
        return FAIL(
            error, ERROR_INVALID,
            "its %zu bytes are not %s 16-bit samples; export it with 16 bits, and unless it "
            "is square give its \"columns\" in a manifest",
            size, keys->columns ? "whole rows of" : "a square of");
    if (!make_samples(field, columns, rows, error))
        return false;
    if (fread(field->samples, sizeof(uint16_t), count, stream) != count)
        return FAIL(error, ERROR_SYSTEM, "reading failed");
    for (uint16_t *sample = field->samples; sample < field->samples + count; sample++)
        *sample = keys->byte_order == 'b' ? be16toh(*sample) : le16toh(*sample);
    return keys->byte_order || !looks_swapped(field) ||
           FAIL(error, ERROR_INVALID,
                "seems to have its bytes in Mac order; export it in Windows order, or give "
                "\"byte_order\": \"big\" or \"little\" in a manifest");
}

static void reverse_rows(Field *field)
{
    for (size_t row = 0; row < field->rows; row++) {
        uint16_t *left = field->samples + row * field->columns, *right = left + field->columns - 1;
        for (; left < right; left++, right--) {
            uint16_t sample = *left;
            *left = *right;
            *right = sample;
        }
    }
}

bool heightmap_read(const char *path, const HeightmapKeys *keys, Field *field, Error *error)
{
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    bool ok = !mishap_explain(path, error) &&
              (has_extension(path, "png") ? read_png(stream, keys, field, error)
                                          : read_raw(stream, size, keys, field, error));
    fclose(stream);
    if (!ok)
        error_prefix(error, "%s", path);
    else if (keys->mirror)
        reverse_rows(field);
    return ok;
}

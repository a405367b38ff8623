#include "scene/heightmap.h"

#include <png.h>
#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "scene/mishap.h"

/* Every kind of pixel is read as red, green and blue of 16 bits each. */
#define PIXEL_BYTES 6

bool heightmap_is_named(const char *path)
{
    return strcasecmp(file_extension(path), "png") == 0;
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
    field->columns = png_get_image_width(png, info);
    field->rows = png_get_image_height(png, info);
    bool is_small = field->columns < 2 || field->rows < 2;
    if (is_small || field->columns > MAX_FIELD_SIDE || field->rows > MAX_FIELD_SIDE)
        return FAIL(error, is_small ? ERROR_INVALID : ERROR_LIMIT,
                    "is %u x %u pixels, but a heightmap's sides must be 2 to %d", field->columns,
                    field->rows, MAX_FIELD_SIDE);
    field->samples = calloc((size_t)field->columns * field->rows, sizeof *field->samples);
    if (!field->samples)
        return FAIL_MEMORY(error);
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

bool heightmap_read(const char *path, Field *field, Error *error)
{
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool ok = info ? read_guarded(png, info, stream, field, error) : FAIL_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
    if (!ok) {
        mishap_explain(path, error);
        error_prefix(error, "%s", path);
    }
    return ok;
}

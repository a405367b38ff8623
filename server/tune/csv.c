#include "tune/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static bool is_blank(const CsvReader *reader, char c)
{
    return (c == ' ' || c == '\t') && c != reader->separator;
}

/* Copies what the quotes hold to `out`, and returns its end. NULL if they never close. */
static char *unquote(CsvReader *reader, char *out)
{
    for (reader->at++; *reader->at; reader->at++) {
        if (*reader->at == '"' && *++reader->at != '"')
            return out;
        reader->lines += *reader->at == '\n';
        *out++ = *reader->at;
    }
    return NULL;
}

/* Leaves the reader on what ends the cell, and returns the end of its text, or NULL. */
static char *read_cell(CsvReader *reader, char **cell)
{
    while (is_blank(reader, *reader->at))
        reader->at++;
    char *end = *cell = reader->at;
    if (*reader->at == '"' && !(end = unquote(reader, end)))
        return NULL;
    while (*reader->at != reader->separator && !is_line_end(*reader->at))
        *end++ = *reader->at++;
    while (*cell < end && is_blank(reader, **cell))
        ++*cell;
    while (end > *cell && is_blank(reader, end[-1]))
        end--;
    return end;
}

bool csv_read_row(CsvReader *reader, CsvRow *row, Error *error)
{
    row->count = 0;
    row->line = ++reader->lines;
    for (size_t column = 0;; column++) {
        char *cell, *end = read_cell(reader, &cell);
        if (!end)
            return FAIL(error, ERROR_INVALID, "line %zu: a quote is never closed", row->line);
        if (end > cell && column >= MAX_CSV_COLUMNS)
            return FAIL(error, ERROR_INVALID, "line %zu has more than %d columns", row->line,
                        MAX_CSV_COLUMNS);
        char ending = *reader->at;
        reader->at += (ending != '\0') + (ending == '\r' && reader->at[1] == '\n');
        *end = '\0';
        if (column < MAX_CSV_COLUMNS)
            row->cells[column] = cell;
        if (*cell)
            row->count = column + 1;
        if (is_line_end(ending))
            return true;
    }
}

bool csv_number(const char *cell, double *number)
{
    /* Spreadsheets write this sign in Swedish and Finnish, among others. */
    static const char MINUS[] = "\u2212";
    bool is_negated = strncmp(cell, MINUS, strlen(MINUS)) == 0;
    cell += is_negated ? strlen(MINUS) : 0;
    char text[64] = "-", *end;
    size_t size = strlen(cell);
    if (size == 0 || size + 1 >= sizeof text || strspn(cell, "0123456789+-.,eE") != size)
        return false;
    memcpy(text + is_negated, cell, size + 1);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    *number = strtod(text, &end);
    return !*end && isfinite(*number);
}

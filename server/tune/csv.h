/* Splits the text of a CSV file into rows of cells, in place. The cells point into that text. */
#ifndef FOOTING_TUNE_CSV_H
#define FOOTING_TUNE_CSV_H

#include <stddef.h>

#include "base/error.h"

#define MAX_CSV_COLUMNS 256

typedef struct {
    char *at; /* the rest of the text, which ends with a NUL */
    char separator;
    size_t lines; /* that have been read */
} CsvReader;

typedef struct {
    char *cells[MAX_CSV_COLUMNS]; /* without their quotes, or the spaces around them */
    size_t count;                 /* up to the last that isn't empty */
    size_t line;                  /* on which it starts */
} CsvRow;

/* Reads the row at `at`. An error names its line. */
bool csv_read_row(CsvReader *reader, CsvRow *row, Error *error);
/* False unless all of the cell is one finite number, with a decimal point or a decimal comma. */
bool csv_number(const char *cell, double *number);

#endif

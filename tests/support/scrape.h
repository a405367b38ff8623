/* The served daemon's metrics. The text lasts until the next call. */
#ifndef FOOTING_TESTS_SCRAPE_H
#define FOOTING_TESTS_SCRAPE_H

const char *scrape(void);
/* Of a series that must exist, named without the leading "footing_". */
double scrape_value(const char *series);

#endif

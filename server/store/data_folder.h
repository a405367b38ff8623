/* The journal's usual backend: an SQLite file in a folder of its own. What it opens is whole. */
#ifndef FOOTING_STORE_DATA_FOLDER_H
#define FOOTING_STORE_DATA_FOLDER_H

#include "store/journal.h"

/* The folder must exist. State that is damaged, newer or in use is refused, and left as it is. With
 * `salvage`, damaged state is set aside instead and its sound records kept, as `error` then tells.
 */
JournalBackend *data_folder_open(const char *path, bool salvage, Error *error);

#endif

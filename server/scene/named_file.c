#include "scene/named_file.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unistd.h>
#include <unistr.h>

#include "base/file.h"

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

char *named_file_place(const char *from, const char *name, Error *error)
{
    char *path = file_beside(from, name);
    if (!path) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    if (!exists(path))
        for (char *at = path + strlen(path) - strlen(name); (at = strchr(at, '\\'));)
            *at = '/';
    return path;
}

static bool is_utf8(const char *text)
{
    return !u8_check((const uint8_t *)text, strlen(text));
}

static bool is_alike(const char *a, const char *b)
{
    int order;
    return is_utf8(a) && is_utf8(b) &&
           u8_casecmp((const uint8_t *)a, strlen(a), (const uint8_t *)b, strlen(b), NULL,
                      UNINORM_NFD, &order) == 0 &&
           order == 0;
}

/* Replaces the last part of a path that doesn't exist with the one that is like it, if any. */
static bool respell(char path[PATH_MAX], size_t folder_length, Error *error)
{
    char folder[PATH_MAX + 1], found[NAME_MAX + 1] = "";
    snprintf(folder, sizeof folder, "%.*s.", (int)folder_length, path);
    DIR *entries = opendir(folder);
    if (!entries)
        return true;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(entries));) {
        if (!is_alike(entry->d_name, path + folder_length))
            continue;
        ok = !*found || FAIL(error, ERROR_INVALID,
                             "\"%s\" could be \"%s\" or \"%s\"; write it as one of them is written",
                             path + folder_length, found, entry->d_name);
        snprintf(found, sizeof found, "%s", entry->d_name);
    }
    closedir(entries);
    if (*found)
        snprintf(path + folder_length, PATH_MAX - folder_length, "%s", found);
    return ok;
}

/* Builds `path` from the parts of `written` that follow its first `known` bytes. */
static bool follow(const char *written, size_t known, char path[PATH_MAX], Error *error)
{
    snprintf(path, PATH_MAX, "%.*s", (int)known, written);
    for (const char *part = written + known; *part;) {
        size_t start = strlen(path), length = *part == '/' ? 1 : strcspn(part, "/");
        snprintf(path + start, PATH_MAX - start, "%.*s", (int)length, part);
        if (!exists(path) && !respell(path, start, error))
            return false;
        part += length;
    }
    return true;
}

static bool check_missing(const char *name, Error *error)
{
    if (strpbrk(name, "\b\f\n\r\t"))
        return FAIL(error, ERROR_INVALID,
                    "a path has a control character; in JSON, write each \\ as / or \\\\");
    if (isalpha((unsigned char)name[0]) && name[1] == ':' && name[2] && strchr("/\\", name[2]))
        return FAIL(error, ERROR_NOT_FOUND, "%s: is on a Windows drive; give a relative path",
                    name);
    return true;
}

char *named_file_find(const char *from, const char *name, Error *error)
{
    char *written = named_file_place(from, name, error), found[PATH_MAX];
    if (!written || exists(written) || strlen(written) >= sizeof found)
        return written;
    bool ok = follow(written, strlen(written) - strlen(name), found, error);
    if (ok && !exists(found) && check_missing(name, error))
        return written;
    free(written);
    if (!ok || !exists(found))
        return NULL;
    char *path = strdup(found);
    if (!path)
        (void)FAIL_MEMORY(error);
    return path;
}

#include "cli/state_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>
#include <zlib.h>

#include "base/file.h"

static void sync_parent(const char *path)
{
    char *parent = file_beside(path, ".");
    int descriptor = parent ? open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    free(parent);
}

bool folder_make(const char *path, mode_t mode, Error *error)
{
    char part[PATH_MAX];
    struct stat status;
    for (size_t end = 0; path[end];) {
        end += strspn(path + end, "/");
        end += strcspn(path + end, "/");
        snprintf(part, sizeof part, "%.*s", (int)end, path);
        if (stat(part, &status) == 0)
            continue;
        if (mkdir(part, mode) != 0 && errno != EEXIST)
            return FAIL(error, ERROR_SYSTEM, "can't create the folder %.800s: %s", path,
                        strerror(errno));
        sync_parent(part);
    }
    return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
           FAIL(error, ERROR_INVALID, "%.800s is not a folder", path);
}

/* Nobody could come back to a port that was picked at random. */
static bool is_a_tests(const Config *config)
{
    char text[ADDRESS_TEXT_SIZE];
    const Address *address = endpoints_first(&config->endpoints);
    address_format(address, text);
    return config->manual_clock ||
           (!address_is_unix(address) && strcmp(strrchr(text, ':'), ":0") == 0);
}

/* As 127.0.0.1_7400; or a socket's name, and a checksum of the folder that it is in. */
static void name_for(const Address *address, char name[ADDRESS_TEXT_SIZE + 16])
{
    address_format(address, name);
    if (address_is_unix(address)) {
        const char *socket = address->local.sun_path;
        char *beside = file_beside(socket, "."), folder[PATH_MAX] = "";
        if (!beside || !realpath(beside, folder))
            *folder = '\0';
        free(beside);
        snprintf(name, ADDRESS_TEXT_SIZE + 16, "%s_%08lx", basename(socket),
                 crc32_z(0, (const Bytef *)folder, strlen(folder)));
    }
    for (char *at = name; (at = strpbrk(at, ":[]"));)
        *at = '_';
}

static bool find_usual(const Config *config, char path[PATH_MAX], Error *error)
{
    const char *state = getenv("XDG_STATE_HOME");
    char home[PATH_MAX / 2] = "", name[ADDRESS_TEXT_SIZE + 16];
    bool is_set = state && *state == '/';
    if (!is_set && (uv_os_homedir(home, &(size_t){sizeof home}) != 0 || *home != '/'))
        return FAIL(error, ERROR_INVALID, "neither XDG_STATE_HOME nor HOME is an absolute path");
    name_for(endpoints_first(&config->endpoints), name);
    snprintf(path, PATH_MAX, "%s%s/footing/%s", home, is_set ? state : "/.local/state", name);
    return true;
}

bool state_folder_make(const Config *config, char path[PATH_MAX], Error *error)
{
    *path = '\0';
    if (config->saves_nothing || (!config->data_dir && is_a_tests(config)))
        return true;
    if (config->data_dir) {
        snprintf(path, PATH_MAX, "%s", config->data_dir);
        return folder_make(config->data_dir, 0777, error);
    }
    if (find_usual(config, path, error) && folder_make(path, 0700, error))
        return true;
    error_prefix(error, "state can't be saved in its usual place, so give --data-dir or --no-save");
    return false;
}

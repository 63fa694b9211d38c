// The parts of a path.
#include <sys/stat.h>

#include "base/file.h"

bool path_stays_inside(const char *path)
{
    char *closed = xformat("/%s/", path);
    bool inside = closed[1] != '/' && !strstr(closed, "/../");
    free(closed);
    return inside;
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

size_t path_levels_up(const char *path)
{
    size_t levels = 0;
    for (; text_starts_with(path, "../"); path += 3) {
        levels++;
    }
    return levels;
}

char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || strcmp(folder, ".") == 0) {
        return xformat("%s", name);
    }
    return xformat("%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? xstrndup(path, slash == path ? 1 : slash - path) : xformat(".");
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *path_stem(const char *path)
{
    const char *name = path_name(path);
    return xstrndup(name, path_extension(path) - name);
}

// Whether "path/.." is the folder that holds `path`.
static bool can_step_back(const char *folder, const char *path)
{
    char *full = folder ? path_join(folder, path) : NULL;
    struct stat status;
    bool is_link = full && lstat(full, &status) == 0 && S_ISLNK(status.st_mode);
    free(full);
    return !is_link && *path && strcmp(path_name(path), "..") != 0;
}

char *path_normal(const char *folder, const char *path)
{
    struct text normal = {0};
    size_t root = *path == '/';
    text_add_bytes(&normal, path, root);
    for (const char *part = path; *(part += strspn(part, "/"));) {
        size_t length = strcspn(part, "/");
        if (length == 2 && text_starts_with(part, "..") && can_step_back(folder, normal.data)) {
            size_t name_at = path_name(normal.data) - normal.data;
            normal.length = name_at > root ? name_at - 1 : root;
            normal.data[normal.length] = '\0';
        } else if (length != 1 || *part != '.') {
            text_add(&normal, normal.length > root ? "/" : "");
            text_add_bytes(&normal, part, length);
        }
        part += length;
    }
    text_add(&normal, normal.length ? "" : ".");
    return text_take(&normal);
}

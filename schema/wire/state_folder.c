#include "schema/wire/state_folder.h"

#include "base/file.h"

bool state_folder_prepare(const char *state, struct error *err)
{
    char *data = path_join(state, STATE_DATA);
    char *mark = path_join(data, "made-by-tune");
    char *files = path_join(state, STATE_FILES);
    bool ok = folder_make(data, 0700, err);
    if (ok && !file_exists(mark)) {
        ok = folder_is_empty(data)
                 ? file_write(mark, "", 0, 0600, err)
                 : error_input(err, "tune did not make '%s': move it, or choose another --state",
                               data);
    }
    ok = ok && folder_make(files, 0700, err);
    free(files);
    free(mark);
    free(data);
    return ok;
}

// Jobs that the first release left unfinished have theirs in "files", which is only ever read.
char *state_folder_file(const char *state, const struct digest *file)
{
    char *path = xformat("%s/" STATE_FILES "/%s", state, digest_hex(file).text);
    if (file_exists(path)) {
        return path;
    }
    free(path);
    return xformat("%s/files/%s", state, digest_hex(file).text);
}

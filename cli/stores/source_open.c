#include <dirent.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/file.h"
#include "base/shortage.h"
#include "cli/remote.h"
#include "cli/stores/source.h"
#include "results/lookup/lookup.h"

static bool copy_from_start(int from, int to)
{
    off_t offset = 0;
    ssize_t sent;
    do {
        sent = sendfile(to, from, &offset, 1 << 30);
    } while (sent > 0);
    return sent == 0;
}

// SQLite needs a name. The file has one only for this moment, and not during the transfer.
static struct store *open_copy(int fetched, struct error *err)
{
    char *path = path_join(folder_with_room(folder_temporary(), lseek(fetched, 0, SEEK_END)),
                           "tune-store-XXXXXX");
    int fd = mkstemp(path);
    struct store *store = NULL;
    if (fd >= 0 && copy_from_start(fetched, fd) && close(fd) == 0) {
        store = store_open(path, STORE_READ, err);
    } else {
        error_set_errno(err, ERROR_FAILED, "write the server's results to '%s'", path);
    }
    unlink(path);
    free(path);
    return store;
}

static struct store *fetch_store(struct link *link, const struct request *extract,
                                 struct error *err)
{
    int fd = memfd_create("tune-store", MFD_CLOEXEC);
    if (fd < 0) {
        error_set_errno(err, ERROR_FAILED, "make room for the server's results");
        return NULL;
    }
    struct reply reply;
    bool fetched = remote_call(link, extract, &reply, err) &&
                   link_fetch(link, &reply.file, fd, err) == LINK_OK;
    struct store *store = fetched ? open_copy(fd, err) : NULL;
    reply_clear(&reply);
    close(fd);
    return store;
}

struct store *source_open(const struct arguments *args, char *const *kernels, size_t kernel_count,
                          struct error *err)
{
    if (!arguments_exclude(args, "db", "join", err)) {
        return NULL;
    }
    if (!arguments_has(args, "join")) {
        return store_open(source_path(args), STORE_READ, err);
    }
    const struct request extract = {.kind = REQUEST_EXTRACT,
                                    .names = {(char **)kernels, kernel_count}};
    struct link *link = remote_open(args, err);
    struct store *store = link ? fetch_store(link, &extract, err) : NULL;
    link_free(link);
    return store;
}

static void suggest_store(const char *path, struct error *err)
{
    char *folder = path_folder(path);
    struct strings stores = {0};
    struct suggestion suggestion = {.typed = path_name(path)};
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (text_ends_with(entry->d_name, ".db") || text_ends_with(entry->d_name, ".snapshot")) {
            strings_add(&stores, entry->d_name);
            suggestion_offer(&suggestion, stores.items[stores.count - 1]);
        }
    }
    error_append(err, "%s", suggestion_text(&suggestion).text);
    if (listing) {
        closedir(listing);
    }
    strings_clear(&stores);
    free(folder);
}

struct store *source_open_for_lookup(const struct arguments *args, char *const *kernels,
                                     size_t kernel_count, struct error *err)
{
    if (arguments_has(args, "join")) {
        return source_open(args, kernels, kernel_count, err);
    }
    struct store *store = lookup_open_store(source_path(args), err);
    if (!store && err->kind == ERROR_NO_ANSWER) {
        suggest_store(source_path(args), err);
    }
    return store;
}

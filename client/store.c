// The store that a client reads: a file, or a copy from the server.
#include <dirent.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/file.h"
#include "base/shortage.h"
#include "client/private_farm.h"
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

static struct store *fetch_store(struct client *client, const struct request *extract,
                                 struct error *err)
{
    int fd = memfd_create("tune-store", MFD_CLOEXEC);
    if (fd < 0) {
        error_set_errno(err, ERROR_FAILED, "make room for the server's results");
        return NULL;
    }
    struct reply reply;
    bool fetched = client_call(client, extract, &reply, err) &&
                   link_fetch(client->link, &reply.file, fd, err) == LINK_OK;
    struct store *store = fetched ? open_copy(fd, err) : NULL;
    reply_clear(&reply);
    close(fd);
    return store;
}

static const char *store_path(const struct client *client)
{
    const char *path = client->farm ? private_farm_store(client->farm) : client->options.store;
    return path ? path : "";
}

struct store *client_open_store(struct client *client, char *const *kernels, size_t kernel_count,
                                struct error *err)
{
    const struct request extract = {.kind = REQUEST_EXTRACT,
                                    .names = {(char **)kernels, kernel_count}};
    return client->options.token ? fetch_store(client, &extract, err)
                                 : store_open(store_path(client), STORE_READ, err);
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

struct store *client_open_store_for_lookup(struct client *client, char *const *kernels,
                                           size_t kernel_count, struct error *err)
{
    if (client->options.token) {
        return client_open_store(client, kernels, kernel_count, err);
    }
    struct store *store = lookup_open_store(store_path(client), err);
    if (!store && err->kind == ERROR_NO_ANSWER) {
        suggest_store(store_path(client), err);
    }
    return store;
}

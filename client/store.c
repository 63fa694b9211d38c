// The store that a client reads: a file, or a copy from the server.
#include <dirent.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "client/state.h"
#include "results/lookup/lookup.h"
#include "schema/records/shortage.h"

// SQLite needs a name. The file has one only for this moment, and not during the transfer.
static struct store *open_copy(int fetched, struct error *err)
{
    off_t size = lseek(fetched, 0, SEEK_END);
    char *path = xformat("%s/tune-store-%" PRIx64, folder_with_room(folder_temporary(), size),
                         token_new_nonce());
    bool ok = file_copy_part(fetched, 0, size, path, 0600, err) ||
              error_wrap(err, "keep the server's results");
    struct store *store = ok ? store_open(path, STORE_READ, err) : NULL;
    unlink(path);
    free(path);
    return store;
}

static struct store *fetch_store(struct client *client, char *const *kernels, size_t kernel_count,
                                 struct error *err)
{
    const struct request extract = {REQUEST_EXTRACT, .names = {(char **)kernels, kernel_count}};
    int fd = memfd_create("tune-store", MFD_CLOEXEC);
    if (fd < 0) {
        error_set_errno(err, ERROR_FAILED, "make room for the server's results");
        return NULL;
    }
    struct reply reply;
    bool fetched = client_call(client, &extract, &reply, err) &&
                   link_fetch(client->link, &reply.file, fd, err) == LINK_OK;
    struct store *store = fetched ? open_copy(fd, err) : NULL;
    reply_clear(&reply);
    close(fd);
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

struct store *client_open_store(struct client *client, char *const *kernels, size_t kernel_count,
                                bool for_lookup, struct error *err)
{
    if (client->options.token) {
        return fetch_store(client, kernels, kernel_count, err);
    }
    const char *path = client->store ? client->store : "";
    struct store *store =
        for_lookup ? lookup_open_store(path, err) : store_open(path, STORE_READ, err);
    if (!store && err->kind == ERROR_NO_ANSWER) {
        suggest_store(path, err);
    }
    return store;
}

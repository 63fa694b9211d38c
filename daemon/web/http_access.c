#include "daemon/web/http_access.h"

#include <errno.h>
#include <limits.h>
#include <netdb.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text_file.h"
#include "schema/wire/token.h"

enum {
    LARGEST_FILE = 4096,
    SHORTEST_SECRET = 16,
    NEW_SECRET_LENGTH = 48,
};

static const char blanks[] = " \t\r\n";
static const char secret_letters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~+/=";

// The only word of a file, to be freed. Editors add blank lines.
static char *read_word(const char *path, struct error *err)
{
    struct text text = {0};
    char *word = NULL;
    if (text_file_read(path, LARGEST_FILE, &text, err)) {
        const char *start = text.data + strspn(text.data, blanks);
        size_t length = strcspn(start, blanks);
        bool is_alone = start[length + strspn(start + length, blanks)] == '\0';
        word = xstrndup(start, is_alone ? length : 0);
    }
    text_clear(&text);
    return word;
}

static bool write_line(const char *path, const char *first, const char *second, struct error *err)
{
    char *line = xformat("%s%s\n", first, second);
    bool ok = file_write(path, line, strlen(line), 0600, err);
    free(line);
    return ok;
}

static char *find_secret(const char *path, struct error *err)
{
    if (!file_exists(path)) {
        struct token random;
        token_new_secret(&random);
        const struct digest digest = token_secret_digest(random.secret);
        return xstrndup(digest_hex(&digest).text, NEW_SECRET_LENGTH);
    }
    char *secret = read_word(path, err);
    if (secret && (strlen(secret) < SHORTEST_SECRET || secret[strspn(secret, secret_letters)])) {
        error_set(err, ERROR_INPUT,
                  "'%s' must hold one word of at least %d ASCII letters and digits, in UTF-8; "
                  "remove it to get a new one",
                  path, SHORTEST_SECRET);
        free(secret);
        return NULL;
    }
    return secret;
}

static int listen_at(const struct addrinfo *place)
{
    int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
                    bind(fd, place->ai_addr, place->ai_addrlen) != 0 || listen(fd, SOMAXCONN))) {
        int cause = errno;
        close(fd);
        errno = cause;
        return -1;
    }
    return fd;
}

// Anyone may reach a wildcard address by the machine's name.
static char *url_of(int fd, const char *address, int host_length)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char number[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    char name[HOST_NAME_MAX + 1] = "";
    getsockname(fd, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, number, sizeof number, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bool is_wildcard = strcmp(number, "0.0.0.0") == 0 || strcmp(number, "::") == 0;
    if (is_wildcard && gethostname(name, sizeof name) == 0) {
        return xformat("http://%s:%s/", name, port);
    }
    return xformat("http://%.*s:%s/", host_length, address, port);
}

static bool listen_on(struct http_access *http_access, const char *address, struct error *err)
{
    int length = address_host_length(address);
    if (length <= 0) {
        return error_input(err, "--dashboard takes HOST:PORT or off, not '%.80s'", address);
    }
    bool is_bracketed = address[0] == '[';
    char *host = xstrndup(address + is_bracketed, length - 2 * is_bracketed);
    struct addrinfo *places = NULL;
    int status = getaddrinfo(host, address + length + 1,
                             &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    free(host);
    if (status != 0) {
        return error_input(err, "--dashboard %s: %s", address, gai_strerror(status));
    }
    for (const struct addrinfo *place = places; place && http_access->socket < 0;
         place = place->ai_next) {
        http_access->socket = listen_at(place);
    }
    bool ok = http_access->socket >= 0 || error_errno(err, "serve the dashboard on %s", address);
    freeaddrinfo(places);
    http_access->url = ok ? url_of(http_access->socket, address, length) : NULL;
    return ok;
}

// Bookmarks and Prometheus's settings outlast a restart.
static bool listen_as_before(struct http_access *http_access, const char *url_path,
                             struct error *err)
{
    char *url = read_word(url_path, err);
    const char *colon = url ? strrchr(url, ':') : NULL;
    char *address = xformat("127.0.0.1:%ld", colon ? strtol(colon + 1, NULL, 10) : 0);
    bool ok = listen_on(http_access, address, err) || listen_on(http_access, "127.0.0.1:0", err);
    free(address);
    free(url);
    return ok;
}

static bool may_write_url(const char *path, struct error *err)
{
    struct stat status;
    char *url = file_exists(path) ? read_word(path, err) : NULL;
    bool ok = !file_exists(path) || (stat(path, &status) == 0 && status.st_size == 0) ||
              (url && strstr(url, "#token=")) ||
              error_input(err, "tune did not write '%s': move it, or choose another --state", path);
    free(url);
    return ok;
}

bool http_access_open(struct http_access *http_access, const char *folder, const char *address,
                      struct error *err)
{
    *http_access = (struct http_access){.socket = -1};
    char *token_path = path_join(folder, "dashboard.token");
    char *url_path = path_join(folder, "dashboard.url");
    char *secret = find_secret(token_path, err);
    char *fragment = xformat("#token=%s", secret ? secret : "");
    bool ok = secret && may_write_url(url_path, err) &&
              (address ? listen_on(http_access, address, err)
                       : listen_as_before(http_access, url_path, err)) &&
              write_line(token_path, secret, "", err) &&
              write_line(url_path, http_access->url, fragment, err);
    http_access->secret = token_secret_digest(secret);
    if (!ok && http_access->socket >= 0) {
        close(http_access->socket);
        free(http_access->url);
        *http_access = (struct http_access){.socket = -1};
    }
    free(fragment);
    free(secret);
    free(url_path);
    free(token_path);
    return ok;
}

// Digests are compared, so the time that it takes tells nothing about the secret.
bool http_access_admits(const struct http_access *http_access, const char *authorization)
{
    static const char scheme[] = "Bearer ";
    if (!authorization || strncasecmp(authorization, scheme, strlen(scheme)) != 0) {
        return false;
    }
    const struct digest offered = token_secret_digest(authorization + strlen(scheme));
    return digest_equal(&offered, &http_access->secret);
}

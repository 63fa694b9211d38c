#include "daemon/web/web.h"

#include <microhttpd.h>
#include <stdio.h>

#include "base/file.h"
#include "daemon/web/http_access.h"
#include "daemon/web/results.h"
#include "daemon/web/status_page.h"
#include "results/report/page.h"

enum {
    MOST_CONNECTIONS = 128,
    IDLE_CONNECTION_S = 15,
};

static const char plain_type[] = "text/plain; charset=utf-8";
static const char json_type[] = "application/json";

struct web {
    const char *folder;
    struct http_access http_access;
    struct status_pages *status_pages;
    struct results *results;
    struct MHD_Daemon *daemon;
};

struct response {
    unsigned status;
    const char *type;
    char *body; // Owned. May be null.
    const char *header;
    char value[32]; // Of that header.
};

static struct response refuse(unsigned status, const char *why)
{
    return (struct response){status, plain_type, .body = xformat("%s\n", why)};
}

// It holds no data, and asks for the token itself.
static struct response serve_page(struct web *web, struct MHD_Connection *connection)
{
    (void)web;
    (void)connection;
    struct text page = {0};
    page_write(NULL, &page);
    return (struct response){MHD_HTTP_OK, "text/html; charset=utf-8", .body = text_take(&page)};
}

static struct response serve_status(struct web *web, enum status_page_kind kind, const char *type)
{
    char *text = status_pages_fetch(web->status_pages, kind);
    bool is_well = text && (kind != STATUS_PAGE_HEALTH || strcmp(text, "ok\n") == 0);
    return text ? (struct response){is_well ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE, type,
                                    .body = text}
                : refuse(MHD_HTTP_SERVICE_UNAVAILABLE, "not answering");
}

static struct response serve_results(struct web *web, struct MHD_Connection *connection)
{
    const char *task = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "task");
    const struct results_query query = {
        .kernel = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "kernel"),
        .task = task ? strtoll(task, NULL, 10) : 0,
        .held = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "If-None-Match"),
    };
    struct results_answer answer;
    struct error err;
    if (!results_fetch(web->results, &query, &answer, &err)) {
        return refuse(MHD_HTTP_INTERNAL_SERVER_ERROR, err.message);
    }
    struct response response = {answer.json ? MHD_HTTP_OK : MHD_HTTP_NOT_MODIFIED, json_type,
                                answer.json, .header = "ETag"};
    snprintf(response.value, sizeof response.value, "%s", answer.tag);
    return response;
}

static const struct route {
    const char *path;
    bool needs_token;
    struct response (*serve)(struct web *web, struct MHD_Connection *connection);
    enum status_page_kind kind; // With the next, what is served if there is no function.
    const char *type;
} routes[] = {
    {"/", false, .serve = serve_page},
    {"/results", true, .serve = serve_results},
    {"/health", false, NULL, STATUS_PAGE_HEALTH, plain_type},
    {"/farm", true, NULL, STATUS_PAGE_FARM, json_type},
    {"/metrics", true, NULL, STATUS_PAGE_METRICS, "text/plain; version=0.0.4; charset=utf-8"},
};

static struct response respond(struct web *web, struct MHD_Connection *connection, const char *path)
{
    const char *authorization =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Authorization");
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        if (strcmp(route->path, path) != 0) {
            continue;
        }
        if (route->needs_token && !http_access_admits(&web->http_access, authorization)) {
            return (struct response){MHD_HTTP_UNAUTHORIZED, plain_type,
                                     xstrdup("this needs the secret in dashboard.token\n"),
                                     "WWW-Authenticate", "Bearer"};
        }
        return route->serve ? route->serve(web, connection)
                            : serve_status(web, route->kind, route->type);
    }
    return refuse(MHD_HTTP_NOT_FOUND, "there is no such page");
}

static enum MHD_Result send_response(struct MHD_Connection *connection, struct response response)
{
    struct MHD_Response *message = MHD_create_response_from_buffer_with_free_callback(
        response.body ? strlen(response.body) : 0, response.body, free);
    if (!message) {
        free(response.body);
        return MHD_NO;
    }
    MHD_add_response_header(message, "Content-Type", response.type);
    MHD_add_response_header(message, "Cache-Control", "no-store");
    MHD_add_response_header(message, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(message, "X-Frame-Options", "DENY");
    if (response.header) {
        MHD_add_response_header(message, response.header, response.value);
    }
    enum MHD_Result result = MHD_queue_response(connection, response.status, message);
    MHD_destroy_response(message);
    return result;
}

// An answer at the first call, which has only the headers, also closes the connection.
static enum MHD_Result on_request(void *web, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **seen)
{
    (void)version;
    (void)upload;
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        return send_response(connection,
                             (struct response){MHD_HTTP_METHOD_NOT_ALLOWED, plain_type,
                                               xstrdup("it is read-only\n"), "Allow", "GET, HEAD"});
    }
    if (!*seen) {
        *seen = web;
        return MHD_YES;
    }
    return *upload_size > 0 ? MHD_NO : send_response(connection, respond(web, connection, path));
}

struct web *web_start(struct farm farm, struct error *err)
{
    struct http_access http_access;
    const char *folder = farm.services->options->state;
    if (!http_access_open(&http_access, folder, farm.services->options->dashboard, err)) {
        return NULL;
    }
    struct web *web = xcalloc(1, sizeof *web);
    *web = (struct web){folder, http_access, status_pages_new(farm), results_new(folder), NULL};
    web->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        on_request, web, MHD_OPTION_LISTEN_SOCKET, http_access.socket, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_CONNECTION_S,
        MHD_OPTION_END);
    if (!web->daemon) {
        error_set_errno(err, ERROR_FAILED, "serve the dashboard at %s", http_access.url);
        web_stop(web);
        return NULL;
    }
    return web;
}

void web_announce(const struct web *web)
{
    char *path = path_join(web->folder, "dashboard.url");
    printf("The dashboard is at %s; for a link with its token, see\n  %s\n", web->http_access.url,
           path);
    fflush(stdout);
    free(path);
}

void web_stop(struct web *web)
{
    if (!web) {
        return;
    }
    status_pages_end(web->status_pages);
    if (web->daemon) {
        MHD_stop_daemon(web->daemon);
    }
    status_pages_free(web->status_pages);
    results_free(web->results);
    free(web->http_access.url);
    free(web);
}

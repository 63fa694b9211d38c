// A file beside the store that names the configuration being checked, so that one which kills the
// process is not run again. It need not outlast a power cut, and so costs no commit.
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "client/session/state.h"

enum {
    LARGEST_MARKER = 1 << 20
};

static bool blame(struct tune_session *session, const char *json)
{
    const struct outcome crash = {OUTCOME_CRASH, .message = "the process ended while it ran"};
    uint32_t *config = space_config_new(session->space);
    bool is_valid = json && space_allows_json(session->space, json, config);
    if (is_valid) {
        session_judge(session, session_trial(session, config), &crash);
    }
    free(config);
    return !is_valid || session_save(session);
}

bool session_open_marker(struct tune_session *session)
{
    char *path = xformat("%s-running-%" PRId64, session->path, session->task.id);
    struct text left = {0};
    bool ok =
        !file_read(path, LARGEST_MARKER, &left, &(struct error){0}) || blame(session, left.data);
    text_clear(&left);
    session->marker_path = path;
    session->marker = ok ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    return ok && (session->marker >= 0 || error_errno(&session->error, "write '%s'", path));
}

// A failure only loses the protection.
void session_mark(struct tune_session *session, const struct session_trial *trial)
{
    if (ftruncate(session->marker, 0) == 0 && trial) {
        file_write_all(session->marker, trial->json, strlen(trial->json));
    }
}

void session_remove_marker(struct tune_session *session)
{
    if (session->marker_path && session->marker >= 0) {
        unlink(session->marker_path);
        close(session->marker);
    }
    xstrset(&session->marker_path, NULL);
}

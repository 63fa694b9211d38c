#include "cli/follow.h"

#include <signal.h>

#include "base/clock.h"
#include "cli/progress.h"

enum {
    REPLY_MS = PROTOCOL_POLL_MS + 5000,
    REDIAL_MS = 250,
    GIVE_UP_MS = 3000, // On a server that is away, once we have been asked to stop.
};

// A signal handler can reach nothing else.
static struct link *volatile interruptible;
static volatile sig_atomic_t interrupted;

static void on_interrupt(int number)
{
    (void)number;
    interrupted = true;
    link_interrupt(interruptible);
}

// A second signal ends the program at once. Null puts the usual handling back.
static void catch_interrupts(struct link *link)
{
    const struct sigaction action = {.sa_handler = link ? on_interrupt : SIG_DFL,
                                     .sa_flags = SA_RESETHAND};
    interruptible = link ? link : interruptible;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

struct follower {
    struct farm *farm;
    struct progress_display display;
    struct job_status *status;
    int64_t job;
    bool cancelled;
    bool away;           // The server is.
    uint64_t give_up_at; // 0 unless it is away and we have been interrupted.
};

static void note_absence(struct follower *follower, bool away, const struct error *why)
{
    if (away != follower->away && !farm_is_private(follower->farm)) {
        progress_say(&follower->display, "%s%s", away ? why->message : "the server is back",
                     away ? "; the job is safe there, and this keeps trying" : "");
    }
    follower->away = away;
}

static bool ask_once(struct follower *follower, struct error *err)
{
    struct link *link = farm_link(follower->farm);
    bool cancelling = interrupted && !follower->cancelled;
    const struct request request = {.kind = cancelling ? REQUEST_CANCEL : REQUEST_WATCH,
                                    .job_id = follower->job,
                                    .revision = follower->away ? 0 : follower->status->revision};
    struct reply reply;
    enum link_result result = link_call(link, &request, &reply, REPLY_MS, err);
    if (cancelling && result == LINK_OK) {
        follower->cancelled = true;
        progress_say(&follower->display, "stopping; Ctrl-C again leaves at once");
    }
    if (result == LINK_OK && reply.job_count == 1) {
        note_absence(follower, false, NULL);
        job_status_clear(follower->status);
        *follower->status = reply.jobs[0];
        reply.job_count = 0;
        progress_show(&follower->display, follower->status);
    } else if (result == LINK_BROKEN && (cancelling || !interrupted || follower->cancelled)) {
        note_absence(follower, true, err);
        link_pause(link, REDIAL_MS);
    }
    reply_clear(&reply);
    return result == LINK_OK || result == LINK_BROKEN;
}

static bool keeps_trying(struct follower *follower, struct error *err)
{
    if (!interrupted || !follower->away) {
        follower->give_up_at = 0;
        return true;
    }
    follower->give_up_at =
        follower->give_up_at ? follower->give_up_at : clock_now_ms() + GIVE_UP_MS;
    long long job = (long long)follower->job;
    return clock_now_ms() < follower->give_up_at ||
           error_failed(err,
                        "the server is away, so job %lld %s cancelled. Once it is back, run `tune "
                        "cancel %lld` with the same --join",
                        job, follower->cancelled ? "may not have been" : "was not", job);
}

bool follow_job(struct farm *farm, int64_t job, enum follow_manner manner, struct job_status *out,
                struct error *err)
{
    *out = (struct job_status){0};
    struct follower follower = {farm, progress_begin(manner == FOLLOW_QUIETLY), out, .job = job};
    if (manner != FOLLOW_AS_WATCHER) {
        catch_interrupts(farm_link(farm));
    }
    bool ok = true;
    while (ok && out->state < JOB_DONE) {
        ok = farm_tend(farm, err) && ask_once(&follower, err) && keeps_trying(&follower, err);
    }
    catch_interrupts(NULL);
    progress_end(&follower.display);
    return ok;
}

bool follow_verdict(const struct job_status *status, struct error *err)
{
    enum error_kind kind = status->error_kind == ERROR_INPUT ? ERROR_INPUT : ERROR_FAILED;
    if (status->error) {
        error_set(err, kind, "%s", status->error);
        return false;
    }
    for (size_t i = 0; i < status->task_count; i++) {
        const struct task_status *task = &status->tasks[i];
        if (task->error || task->counts[OUTCOME_OK] == 0) {
            char *title = progress_title(task, job_has_several_devices(status));
            error_set(err, kind, "%s: %s", title,
                      task->error ? task->error : "stopped before any trial was ok");
            free(title);
            return false;
        }
    }
    return status->task_count > 0 || error_failed(err, "stopped before any task had started");
}

// Follows a job to its end, and cancels it.
#include "base/clock.h"
#include "client/private_farm.h"
#include "schema/records/shape.h"

enum {
    REPLY_MS = PROTOCOL_POLL_MS + 5000,
    REDIAL_MS = 250,
    GIVE_UP_MS = 3000, // On a server that is away, once we have been asked to stop.
};

struct follower {
    struct client *client;
    int64_t job;
    struct job_status *status;
    size_t notes; // How many of the job's have been passed on.
    bool interrupted;
    bool cancelled;
    bool away;           // The server is.
    uint64_t give_up_at; // 0 unless it is away and we have been interrupted.
};

static void note_absence(struct follower *follower, bool away, const struct error *why)
{
    if (away != follower->away && !follower->client->farm) {
        client_note(follower->client, "%s%s", away ? why->message : "the server is back",
                    away ? "; the job is safe there, and this keeps trying" : "");
    }
    follower->away = away;
}

static void take_status(struct follower *follower, struct reply *reply)
{
    struct job_status *status = follower->status;
    job_status_clear(status);
    *status = reply->jobs[0];
    reply->job_count = 0;
    note_absence(follower, false, NULL);
    for (; follower->notes < status->notes.count; follower->notes++) {
        client_note(follower->client, "%s", status->notes.items[follower->notes]);
    }
    client_notify(follower->client, (struct client_event){CLIENT_PROGRESS, .status = status});
}

static bool ask_once(struct follower *follower, struct error *err)
{
    struct link *link = follower->client->link;
    bool cancelling = follower->interrupted && !follower->cancelled;
    const struct request request = {.kind = cancelling ? REQUEST_CANCEL : REQUEST_WATCH,
                                    .job_id = follower->job,
                                    .revision = follower->away ? 0 : follower->status->revision};
    struct reply reply;
    enum link_result result = link_call(link, &request, &reply, REPLY_MS, err);
    if (result == LINK_OK && cancelling) {
        follower->cancelled = true;
        client_notify(follower->client, (struct client_event){.kind = CLIENT_CANCELLING});
    } else if (result == LINK_OK && reply.job_count == 1) {
        take_status(follower, &reply);
    } else if (link_was_interrupted(link)) {
        follower->interrupted = true;
    } else if (result == LINK_BROKEN) {
        note_absence(follower, true, err);
        follower->interrupted |= !link_pause(link, REDIAL_MS);
    }
    reply_clear(&reply);
    return result == LINK_OK || result == LINK_BROKEN;
}

static bool keeps_trying(struct follower *follower, struct error *err)
{
    if (!follower->interrupted || !follower->away) {
        follower->give_up_at = 0;
        return true;
    }
    follower->give_up_at =
        follower->give_up_at ? follower->give_up_at : clock_now_ms() + GIVE_UP_MS;
    long long job = (long long)follower->job;
    return clock_now_ms() < follower->give_up_at ||
           error_failed(err,
                        "the server is unreachable, so job %lld %s cancelled. Once it is back, run "
                        "`tune cancel %lld` with the same --join",
                        job, follower->cancelled ? "may not have been" : "was not", job);
}

bool client_follow(struct client *client, int64_t job, struct job_status *out, struct error *err)
{
    *out = (struct job_status){0};
    struct follower follower = {client, job, .status = out};
    client_notify(client, (struct client_event){.kind = CLIENT_FOLLOWING});
    bool ok = true;
    while (ok && out->state < JOB_DONE) {
        ok = private_farm_supervise(client->farm, err) && ask_once(&follower, err) &&
             keeps_trying(&follower, err);
    }
    client_notify(client, (struct client_event){.kind = CLIENT_FOLLOWED});
    return ok;
}

bool client_cancel(struct client *client, int64_t job, struct error *err)
{
    return client_tell(client, &(struct request){REQUEST_CANCEL, .job_id = job}, err);
}

bool client_await_stop(struct client *client, int64_t job, struct error *err)
{
    struct request request = {REQUEST_WATCH, .job_id = job};
    bool ok = true;
    for (bool goes_on = true; goes_on;) {
        struct reply reply;
        ok = client_call(client, &request, &reply, err);
        goes_on = ok && reply.job_count == 1 && reply.jobs[0].state < JOB_DONE &&
                  !reply.jobs[0].waiting_for;
        request.revision = goes_on ? reply.jobs[0].revision : 0;
        reply_clear(&reply);
    }
    return ok;
}

char *task_title(const struct task_status *task, const struct job_status *job)
{
    bool with_device = false;
    for (size_t i = 0; job && i < job->task_count; i++) {
        with_device = with_device || strcmp(job->tasks[i].device, task->device) != 0;
    }
    char *sizes = task->shared_shapes ? xformat("over %zu shapes", (size_t)task->shared_shapes)
                                      : shape_json_text(task->shape);
    char *title = xformat("%s%s%s%s%s", task->kernel, *sizes ? " " : "", sizes,
                          with_device ? " on " : "", with_device ? task->device : "");
    free(sizes);
    return title;
}

bool job_succeeded(const struct job_status *status, struct error *err)
{
    enum error_kind kind = status->error_kind == ERROR_INPUT ? ERROR_INPUT : ERROR_FAILED;
    if (status->error) {
        error_set(err, kind, "%s", status->error);
        return false;
    }
    for (size_t i = 0; i < status->task_count; i++) {
        const struct task_status *task = &status->tasks[i];
        if (task->error || task->counts[OUTCOME_OK] == 0) {
            char *title = task_title(task, status);
            error_set(err, kind, "%s: %s", title,
                      task->error ? task->error : "stopped before any trial was ok");
            free(title);
            return false;
        }
    }
    return status->task_count > 0 || error_failed(err, "stopped before any task had started");
}

// The jobs and workers that the dashboard lists.
#include "daemon/web/status_page.h"
#include "results/report/stream.h"

enum {
    FINISHED_LISTED = 8,
    MOST_JOBS = 100,
    MOST_TASKS = 20, // Of a job.
};

static void write_task(const struct task_status *task, struct text *out)
{
    stream_open(out, NULL, '{');
    stream_count(out, "task", task->id);
    stream_text(out, "kernel", task->kernel);
    stream_raw(out, "shape", task->shape);
    stream_text(out, "device", task->device);
    stream_count(out, "trials", outcome_counts_total(task->counts));
    stream_number(out, "best", task->counts[OUTCOME_OK] ? task->best_cost : NAN);
    stream_text(out, "objective", task->objective.name);
    stream_bool(out, "maximize", task->objective.maximize);
    stream_text(out, "error", task->error);
    stream_close(out, '}');
}

static void write_job(struct job_status job, struct text *out)
{
    stream_open(out, NULL, '{');
    stream_count(out, "job", job.id);
    stream_text(out, "state", job_state_name(job.state));
    stream_text(out, "owner", job.owner);
    stream_count(out, "limit", job.trials);
    stream_number(out, "elapsed_s", job.elapsed_s);
    stream_owned(out, "waiting_for", job.waiting_for);
    stream_text(out, "error", job.error);
    stream_count(out, "task_count", job.task_count);
    stream_open(out, "tasks", '[');
    for (size_t i = 0; i < job.task_count && i < MOST_TASKS; i++) {
        write_task(&job.tasks[i], out);
    }
    stream_close(out, ']');
    stream_close(out, '}');
}

// Newest first. Returns how many there are.
static size_t write_jobs(const struct farm *farm, bool finished, size_t most, struct text *out)
{
    size_t count = 0;
    for (size_t i = jobs_count(farm->jobs); i-- > 0;) {
        if ((jobs_status(farm->jobs, i)->state >= JOB_DONE) == finished && count++ < most) {
            write_job(jobs_view(farm->jobs, i), out);
        }
    }
    return count;
}

static void write_workers(const struct farm *farm, struct text *out)
{
    size_t count = 0;
    struct worker_status *workers = roster_view(farm->roster, &count);
    for (size_t i = 0; i < count; i++) {
        stream_open(out, NULL, '{');
        stream_text(out, "name", workers[i].name);
        stream_text(out, "device", workers[i].device);
        stream_text(out, "state", workers[i].state);
        stream_count(out, "trials", workers[i].trials);
        stream_rounded(out, "pace", workers[i].pace, 3);
        stream_count(out, "silent_s", (uint64_t)workers[i].silent_s);
        stream_close(out, '}');
    }
    free(workers);
}

void status_page_write_farm(const struct farm *farm, struct text *out)
{
    stream_open(out, NULL, '{');
    stream_text(out, "trouble", farm->services->trouble);
    stream_count(out, "now_ms", uv_now(&farm->services->loop));
    stream_count(out, "trials", outcome_counts_total(farm->services->trial_counts));
    stream_open(out, "jobs", '[');
    size_t unfinished = write_jobs(farm, false, MOST_JOBS, out);
    write_jobs(farm, true, FINISHED_LISTED, out);
    stream_close(out, ']');
    stream_count(out, "unfinished", unfinished);
    stream_open(out, "workers", '[');
    write_workers(farm, out);
    stream_close(out, ']');
    stream_close(out, '}');
}

// The jobs and workers that the dashboard lists.
#include "base/json_writer.h"
#include "daemon/web/status_page.h"

enum {
    FINISHED_LISTED = 8,
    MOST_JOBS = 100,
    MOST_TASKS = 20, // Of a job.
};

static void write_task(const struct task_status *task, struct text *out)
{
    json_open(out, NULL, '{');
    json_put_integer(out, "task", task->id);
    json_put_text(out, "kernel", task->kernel);
    json_put_raw(out, "shape", task->shape);
    json_put_text(out, "device", task->device);
    json_put_integer(out, "trials", outcome_counts_total(task->counts));
    json_put_number(out, "best", task->best_config ? task->best_cost : NAN);
    json_put_text(out, "objective", task->objective.name);
    json_put_bool(out, "maximize", task->objective.maximize);
    json_put_text(out, "error", task->error);
    json_close(out, '}');
}

static void write_job(struct job_status job, struct text *out)
{
    json_open(out, NULL, '{');
    json_put_integer(out, "job", job.id);
    json_put_text(out, "state", job_state_name(job.state));
    json_put_text(out, "owner", job.owner);
    json_put_integer(out, "limit", job.trials);
    json_put_number(out, "elapsed_s", job.elapsed_s);
    json_put_owned(out, "waiting_for", job.waiting_for);
    json_put_text(out, "error", job.error);
    json_put_integer(out, "task_count", job.task_count);
    json_open(out, "tasks", '[');
    for (size_t i = 0; i < job.task_count && i < MOST_TASKS; i++) {
        write_task(&job.tasks[i], out);
    }
    json_close(out, ']');
    json_close(out, '}');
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
        json_open(out, NULL, '{');
        json_put_text(out, "name", workers[i].name);
        json_put_text(out, "device", workers[i].device);
        json_put_text(out, "state", workers[i].state);
        json_put_integer(out, "trials", workers[i].trials);
        json_put_rounded(out, "pace", workers[i].pace, 3);
        json_put_integer(out, "silent_s", (uint64_t)workers[i].silent_s);
        json_close(out, '}');
    }
    free(workers);
}

void status_page_write_farm(const struct farm *farm, struct text *out)
{
    json_open(out, NULL, '{');
    json_put_text(out, "trouble", farm->services->trouble);
    json_put_integer(out, "now_ms", uv_now(&farm->services->loop));
    json_put_integer(out, "trials", outcome_counts_total(farm->services->trial_counts));
    json_open(out, "jobs", '[');
    size_t unfinished = write_jobs(farm, false, MOST_JOBS, out);
    write_jobs(farm, true, FINISHED_LISTED, out);
    json_close(out, ']');
    json_put_integer(out, "unfinished", unfinished);
    json_open(out, "workers", '[');
    write_workers(farm, out);
    json_close(out, ']');
    json_close(out, '}');
}

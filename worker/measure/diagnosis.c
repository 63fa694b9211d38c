#include "worker/measure/diagnosis.h"

#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "schema/records/shortage.h"

static double phase_limit_ns(const struct child_state *state)
{
    return (double)(state->deadline_ns - state->phase_start_ns);
}

bool diagnosis_finds_stall(const struct child_ending *ending)
{
    double run_ns = phase_limit_ns(ending->state);
    return turn_excuse_ns(&ending->state->usage, &ending->usage, run_ns, false) > 0.4 * run_ns;
}

static void quote_stream(const struct text *stream, struct text *out)
{
    const size_t QUOTED = 1000;
    size_t start = stream->length > QUOTED ? stream->length - QUOTED : 0;
    text_add(out, start ? "..." : "");
    text_add_printable(out, stream->length ? stream->data + start : "");
    text_add(out, stream->length && !text_ends_with(stream->data, "\n") ? "\n" : "");
}

void diagnosis_quote(const struct text *output, const struct text *errors, struct text *out)
{
    if (output->length || errors->length) {
        text_add(out, "\nIt printed:\n");
        quote_stream(output, out);
        quote_stream(errors, out);
        out->data[--out->length] = '\0';
    }
}

// Adds the last of what the pipe holds, which is the first 64 kB that the candidate printed.
static void append_output(int pipe, struct error *why)
{
    const size_t MOST = 1 << 20;
    struct text output = {0};
    char chunk[16384];
    for (ssize_t got; output.length < MOST && (got = read(pipe, chunk, sizeof chunk)) > 0;) {
        text_add_bytes(&output, chunk, (size_t)got);
    }
    while (output.length > 0 && output.data[output.length - 1] == '\n') {
        output.data[--output.length] = '\0';
    }
    struct text shown = {0};
    diagnosis_quote(&output, &(struct text){0}, &shown);
    error_append(why, "%s", shown.data ? shown.data : "");
    text_clear(&shown);
    text_clear(&output);
}

static void explain_bad_access(const struct child_ending *ending, struct error *why)
{
    const uintptr_t NULL_REACH = 1 << 20;
    const uintptr_t STACK_REACH = 1 << 30;
    uintptr_t address = ending->state->fault_address;
    if (binding_explain_fault(ending->binding, address, why)) {
        return;
    }
    if (address < NULL_REACH) {
        error_set(why, ERROR_INPUT,
                  "it used a null pointer, as malloc() gives above the worker's memory limit, or "
                  "a wild or misaligned one");
    } else if (ending->state->stack_top - address < STACK_REACH) {
        error_set(why, ERROR_INPUT,
                  "it overflowed its stack; put large arrays in an arg with \"role\": \"scratch\"");
    } else {
        error_set(why, ERROR_INPUT, "it used memory that is in none of its args");
    }
}

static void explain_crash(const struct child_ending *ending, struct error *why)
{
    int signal = ending->state->signal;
    if (signal == SIGSEGV || signal == SIGBUS) {
        explain_bad_access(ending, why);
        error_prefix(why, "%s (SIG%s)", strsignal(signal), sigabbrev_np(signal));
    } else if (signal || WIFSIGNALED(ending->status)) {
        signal = signal ? signal : WTERMSIG(ending->status);
        const char *name = sigabbrev_np(signal);
        error_set(why, ERROR_INPUT, "%s (SIG%s)%s", strsignal(signal), name ? name : "RT",
                  signal == SIGILL ? ": it hit a trap, or an instruction that this processor lacks"
                                   : "");
    } else {
        error_set(why, ERROR_INPUT, "it exited with status %d, and has to return",
                  WEXITSTATUS(ending->status));
    }
    if (ending->state->signal && ending->state->was_denied) {
        error_append(why, "\nThe last error before that was: Permission denied");
    }
}

static enum outcome_status explain_deadline(const struct child_state *state, struct error *why)
{
    struct short_text limit = duration_text(phase_limit_ns(state));
    switch (state->phase) {
    case PHASE_RUNNING_TO_CUTOFF:
        error_set(why, ERROR_INPUT, "stopped after %s, far behind the best", limit.text);
        return OUTCOME_SLOW;
    case PHASE_BUILDING:
        error_set(why, ERROR_INPUT, "the build exceeded \"build_timeout\" (%s)", limit.text);
        return OUTCOME_BUILD_ERROR;
    case PHASE_JUDGING:
        error_set(why, ERROR_INPUT,
                  "the check was still running after %s; if it needs longer, raise the spec's "
                  "\"timeout\"",
                  limit.text);
        return OUTCOME_WRONG;
    case PHASE_RUNNING:
    case PHASE_LOADING:
        error_set(why, ERROR_INPUT,
                  "it was still %s after %s; if it needs longer, raise the spec's \"timeout\"",
                  state->phase == PHASE_LOADING ? "loading" : "running", limit.text);
        return OUTCOME_TIMEOUT;
    default:
        error_set(why, ERROR_FAILED, "the measuring process stalled for %s", limit.text);
        return OUTCOME_TIMEOUT;
    }
}

// `why` is an input error if the candidate is to blame.
static enum outcome_status explain(const struct child_ending *ending, struct error *why)
{
    const struct child_state *state = ending->state;
    int signal = WIFSIGNALED(ending->status) ? WTERMSIG(ending->status) : 0;
    if (state->phase == PHASE_FAILED) {
        error_set(why, state->failure.kind, "%.3000s", state->failure.message);
        return state->status;
    }
    if (signal == SIGKILL && state->deadline_ns && clock_now_ns() >= state->deadline_ns) {
        return explain_deadline(state, why);
    }
    if (WIFSTOPPED(ending->status)) {
        error_set(why, ERROR_FAILED, "the measuring process was stopped from outside");
    } else if (signal == SIGKILL || signal == SIGINT || signal == SIGHUP) {
        error_set(why, ERROR_FAILED,
                  "the measuring process was killed from outside, perhaps for lack of memory");
    } else if (state->phase == PHASE_PREPARING) {
        error_set(why, ERROR_FAILED, "the measuring process ended before it loaded the candidate");
    } else if (state->phase == PHASE_JUDGING) {
        explain_crash(ending, why);
        error_prefix(why, "the check failed");
        return OUTCOME_WRONG;
    } else {
        explain_crash(ending, why);
    }
    return OUTCOME_CRASH;
}

bool diagnose_child(const struct child_ending *ending, struct outcome *out, struct error *err)
{
    enum outcome_status status = explain(ending, err);
    if (err->kind != ERROR_INPUT) {
        return false;
    }
    out->status = status;
    if (status == OUTCOME_SLOW) {
        out->time_ns = phase_limit_ns(ending->state);
    } else if (!WIFSTOPPED(ending->status)) { // A driver's compiler prints what its log holds.
        append_output(ending->output, err);
        error_append(err, "%s", shortage_of_disk(folder_temporary()));
    }
    outcome_set_message(out, err->message);
    return true;
}

#include "client/replay.h"

bool replay_hint(struct search *search, const struct space *space, const struct recording *prior,
                 uint64_t source)
{
    uint32_t *config = space_config_new(space);
    bool fitted = false;
    for (size_t i = 0; i < prior->row_count; i++) {
        const struct recording_row *row = &prior->rows[i];
        if (space_config_fit(space, row->config, config)) {
            search_hint(search, source, config, row->status, row->cost);
            fitted = true;
        }
    }
    free(config);
    return fitted;
}

struct replayer {
    struct search *search;
    const struct recording *recording;
    struct replay_limits limits;
    uint32_t **asked; // Those from `replay.count` on are pending.
    size_t asked_count;
    struct replay replay;
};

// Why it may ask no more, or null.
static char *stop_reason(const struct replayer *replayer)
{
    if (replayer->asked_count == replayer->recording->row_count) {
        return xstrdup("every valid configuration was measured");
    }
    if (replayer->limits.trials) {
        return replayer->asked_count < replayer->limits.trials
                   ? NULL
                   : xformat("reached %zu trials", replayer->limits.trials);
    }
    struct outlook outlook = search_outlook(replayer->search);
    return outlook.converged ? xstrdup(outlook.reason) : NULL;
}

static void ask_for_more(struct replayer *replayer)
{
    struct replay *replay = &replayer->replay;
    while (replayer->asked_count - replay->count < replayer->limits.in_flight &&
           !replay->stop_reason && !(replay->stop_reason = stop_reason(replayer))) {
        uint32_t *config = space_config_new(replayer->recording->space);
        bool promising;
        if (search_ask(replayer->search, config, &promising) != ASK_READY) {
            free(config);
            return;
        }
        *ARRAY_PUSH(replayer->asked, replayer->asked_count) = config;
    }
}

static void measure_oldest(struct replayer *replayer)
{
    struct replay *replay = &replayer->replay;
    uint32_t *config = replayer->asked[replay->count];
    const struct recording_row *row = recording_find(replayer->recording, config);
    search_tell(replayer->search, config, row->status, row->cost);
    free(config);
    *ARRAY_PUSH(replay->trials, replay->count) = row;
    if (row->status == OUTCOME_OK && (!replay->best || row->cost < replay->best->cost)) {
        replay->best = row;
        replay->best_at = replay->count;
    }
}

struct replay replay_run(struct search *search, const struct recording *recording,
                         struct replay_limits limits)
{
    struct replayer replayer = {.search = search, .recording = recording, .limits = limits};
    ask_for_more(&replayer);
    while (replayer.replay.count < replayer.asked_count) {
        measure_oldest(&replayer);
        ask_for_more(&replayer);
    }
    free(replayer.asked);
    return replayer.replay;
}

void replay_clear(struct replay *replay)
{
    free(replay->trials);
    free(replay->stop_reason);
    *replay = (struct replay){0};
}

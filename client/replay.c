#include "client/replay.h"

bool replay_hint(struct search *search, const struct space *space, const struct recording *prior,
                 uint64_t source)
{
    uint32_t *config = space_config_new(space);
    bool fitted = false;
    for (size_t i = 0; i < prior->row_count; i++) {
        const struct recording_row *row = &prior->rows[i];
        if (space_config_fit(space, row->config, config)) {
            search_hint(search, source, config, row->status, row->time_ns);
            fitted = true;
        }
    }
    free(config);
    return fitted;
}

struct player {
    struct search *search;
    const struct recording *recording;
    struct replay_limits limits;
    uint32_t **asked; // Those from `replay.count` on are pending.
    size_t asked_count;
    struct replay replay;
};

// Why it may ask no more, or null.
static char *stop_reason(const struct player *player)
{
    if (player->asked_count == player->recording->row_count) {
        return xstrdup("every valid configuration was measured");
    }
    if (player->limits.trials) {
        return player->asked_count < player->limits.trials
                   ? NULL
                   : xformat("reached %zu trials", player->limits.trials);
    }
    struct outlook outlook = search_outlook(player->search);
    return outlook.converged ? xstrdup(outlook.reason) : NULL;
}

static void fill_flight(struct player *player)
{
    struct replay *replay = &player->replay;
    while (player->asked_count - replay->count < player->limits.in_flight && !replay->stop_reason &&
           !(replay->stop_reason = stop_reason(player))) {
        uint32_t *config = space_config_new(player->recording->space);
        bool promising;
        if (search_ask(player->search, config, &promising) != ASK_READY) {
            free(config);
            return;
        }
        *ARRAY_PUSH(player->asked, player->asked_count) = config;
    }
}

static void measure_oldest(struct player *player)
{
    struct replay *replay = &player->replay;
    uint32_t *config = player->asked[replay->count];
    const struct recording_row *row = recording_find(player->recording, config);
    search_tell(player->search, config, row->status, row->time_ns);
    free(config);
    *ARRAY_PUSH(replay->trials, replay->count) = row;
    if (row->status == OUTCOME_OK && (!replay->best || row->time_ns < replay->best->time_ns)) {
        replay->best = row;
        replay->best_at = replay->count;
    }
}

struct replay replay_run(struct search *search, const struct recording *recording,
                         struct replay_limits limits)
{
    struct player player = {.search = search, .recording = recording, .limits = limits};
    fill_flight(&player);
    while (player.replay.count < player.asked_count) {
        measure_oldest(&player);
        fill_flight(&player);
    }
    free(player.asked);
    return player.replay;
}

void replay_clear(struct replay *replay)
{
    free(replay->trials);
    free(replay->stop_reason);
    *replay = (struct replay){0};
}

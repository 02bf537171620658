/* Checking that a recording is of the bench that is to replay it. */
#include "base/error.h"
#include "checkpoint/format.h"
#include "codec/decode.h"
#include "codec/json.h"
#include "os/maths.h"
#include "recording/digest.h"
#include "recording/player.h"
#include "type/type.h"

#include <inttypes.h>
#include <stdlib.h>

static tac_status expect_record(tac__player *player, unsigned kind) {
    tac_status status = tac__player_next(player);
    if (status == TAC_IDLE)
        return tac__error_set(&player->error, TAC_ERR_FORMAT,
                              "it ends before its bench is described");
    if (!status && player->kind != kind)
        return tac__player_refuse_record(player, "it is out of place");
    return status;
}

tac_status tac__player_blame_maths(tac__player *player) {
    tac_error cause = player->error;
    if (player->tape.version == 1 || player->maths == tac__maths_probe())
        return cause.status;
    return tac__error_set(&player->error, cause.status,
                          "%s; it was made with other maths, where functions such as sin and pow "
                          "round differently",
                          cause.message);
}

static tac_status check_machine(tac__player *player) {
    tac__cbor_reader *items = &player->items;
    if (expect_record(player, TAC__MACHINE_RECORD))
        return player->error.status;
    if (!tac__cbor_get_resolution(items, &player->digits) ||
        !tac__cbor_get_unsigned(items, &player->maths) || !tac__cbor_finish(items))
        return tac__player_blame_record(player);
    return TAC_OK;
}

#define refuse_bench(player, ...) \
    tac__error_set(&(player)->error, TAC_ERR_STATE, "it is of another bench: " __VA_ARGS__)

static tac_status check_model(tac__player *player, tac__digester *digester, tac__model *model) {
    static const char *const differences[TAC__DIGEST_PARTS] = {
        [TAC__DIGEST_WIRING] = "has other ports or connections",
        [TAC__DIGEST_FAULTS] = "has other faults on its connections",
        [TAC__DIGEST_STATE] = "starts with other parameters or state",
        [TAC__DIGEST_PENDING] = "starts with other events pending",
    };
    tac__span path;
    tac__span type;
    if (!tac__cbor_get_span(&player->items, &path) || !tac__cbor_get_span(&player->items, &type))
        return tac__player_blame_record(player);
    if (!tac__span_is(path, model->path) || !tac__span_is(type, model->class_->spec.name))
        return refuse_bench(player, "it has %s (%s) in place of %s (%s)", tac__span_text(path).text,
                            tac__span_text(type).text, model->path, model->class_->spec.name);
    uint64_t hashes[TAC__DIGEST_PARTS];
    if (!tac__digest_model(digester, model, hashes))
        return tac__player_no_memory(player);
    for (tac__digest_part i = 0; i < TAC__DIGEST_PARTS; i++) {
        uint64_t recorded;
        if (!tac__cbor_get_unsigned(&player->items, &recorded))
            return tac__player_blame_record(player);
        if (recorded == hashes[i])
            continue;
        if (player->tape.version > 1 ||
            !tac__may_be_redescribed(model->class_, (tac__digest_part)i)) {
            refuse_bench(player, "%s %s", model->path, differences[i]);
            return tac__player_blame_maths(player);
        }
        if (!player->report.unchecked)
            player->report.unchecked = model->path;
        player->has_other_hashes |= i == TAC__DIGEST_STATE || model->class_->former_names;
    }
    return tac__cbor_finish(&player->items) ? TAC_OK : tac__player_blame_record(player);
}

/* Compares the two as text, since that is what the user needs in order to set it. */
static tac_status compare_parameter(tac__player *player, const tac_field *field,
                                    const void *recorded) {
    tac__buffer then = {0};
    tac__buffer now = {0};
    tac__json_add_value(&then, field->type, recorded);
    tac__json_add_value(&now, field->type, tac__field_of(field, player->parameters.value));
    if (!tac__buffer_text(&then) || !tac__buffer_text(&now))
        tac__player_no_memory(player);
    else if (strcmp(then.data, now.data) != 0)
        refuse_bench(player, "its parameter %s is %.100s, not %.100s", field->name, then.data,
                     now.data);
    tac__buffer_free(&then);
    tac__buffer_free(&now);
    return player->error.status;
}

static tac_status check_parameter(tac__player *player, const tac_field *field) {
    void *recorded = calloc(1, field->type->size);
    if (!recorded)
        return tac__player_no_memory(player);
    tac_status status = tac__cbor_get_value(&player->items, field->type, recorded)
                            ? compare_parameter(player, field, recorded)
                            : tac__player_blame_record(player);
    tac__value_release(field->type, recorded);
    free(recorded);
    return status;
}

static tac_status check_members(tac__player *player, tac__span recorded) {
    const char *now = player->parameters.members ? player->parameters.members : "";
    if (tac__span_is(recorded, now))
        return TAC_OK;
    if (!recorded.size)
        recorded = (tac__span){"nothing", strlen("nothing")};
    return refuse_bench(player, "by path it sets %.*s, and this run sets %.400s",
                        (int)TAC__MIN(recorded.size, 400), recorded.data, *now ? now : "nothing");
}

/* Only those that both have are compared, since a program may gain and lose parameters. */
static tac_status check_parameters(tac__player *player) {
    size_t count = 0;
    tac__span name;
    tac__span members = {"", 0};
    tac__cbor_get_map(&player->items, &count);
    for (size_t i = 0; i < count && tac__cbor_get_span(&player->items, &name); i++) {
        const tac_type *own = player->parameters.type;
        const tac_field *field = own ? tac__field_named(own->fields, own->count, name) : NULL;
        if (tac__span_is(name, TAC__MEMBERS_KEY))
            tac__cbor_get_span(&player->items, &members);
        else if (!field)
            tac__cbor_skip(&player->items);
        else if (check_parameter(player, field))
            return player->error.status;
    }
    return !player->items.failed && tac__cbor_finish(&player->items)
               ? check_members(player, members)
               : tac__player_blame_record(player);
}

static tac_status check_settings(tac__player *player) {
    const tac_sim *sim = player->sim;
    tac__cbor_reader *items = &player->items;
    tac_time start;
    uint64_t seed;
    uint64_t replication;
    uint64_t models;
    if (!tac__cbor_get_time(items, player->digits, &start) ||
        !tac__cbor_get_unsigned(items, &seed) || !tac__cbor_get_unsigned(items, &replication) ||
        !tac__cbor_get_unsigned(items, &models))
        return tac__player_blame_record(player);
    if (check_parameters(player))
        return player->error.status;
    if (models != sim->bench.models.count)
        return refuse_bench(player, "its number of models is %" PRIu64 ", not %zu", models,
                            sim->bench.models.count);
    if (seed != sim->config.seed || replication != sim->config.replication)
        return refuse_bench(player, "it has the seed %" PRIu64 " and the replication %" PRIu64,
                            seed, replication);
    if (start != tac_now(sim))
        return refuse_bench(player, "it starts at %s", tac_time_text(start).text);
    return TAC_OK;
}

tac_status tac__player_check_bench(tac__player *player) {
    const tac__bench *bench = &player->sim->bench;
    bool is_first_version = player->tape.version == 1;
    if (is_first_version)
        player->digits = TAC__NANOSECOND_DIGITS;
    tac_status status = is_first_version ? TAC_OK : check_machine(player);
    if (!status)
        status = expect_record(player, TAC__BENCH_RECORD);
    if (!status)
        status = check_settings(player);
    tac__digester digester;
    tac__digester_open(&digester, player->sim, !is_first_version);
    digester.saver.digits = player->digits;
    for (size_t i = 0; !status && i < bench->models.count; i++) {
        status = expect_record(player, TAC__MODEL_RECORD);
        if (!status)
            status = check_model(player, &digester, bench->models.items[i]);
    }
    tac__digester_close(&digester);
    return status;
}

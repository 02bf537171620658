/* The input is the body of a checkpoint of either version, which is given a true frame and
 * checksum. It is refused and changes nothing, or it gives a simulation that can be saved, restored
 * and run. `tactus show` and `tactus diff` take it too. */
#include "checkpoint/contents.h"
#include "checkpoint/format.h"
#include "shop.h"

#include <stdlib.h>

static void require(bool truth) {
    if (!truth)
        abort();
}

static tac_bytes saved(tac_sim *sim) {
    tac_bytes checkpoint;
    require(tac_save_bytes(sim, &checkpoint) == TAC_OK);
    return checkpoint;
}

static void require_saves_as(tac_sim *sim, tac_bytes *expected) {
    tac_bytes actual = saved(sim);
    require(actual.size == expected->size && memcmp(actual.data, expected->data, actual.size) == 0);
    tac_bytes_release(&actual);
    tac_bytes_release(expected);
}

static void go_on(tac_sim *sim) {
    tac_bytes accepted = saved(sim);
    for (int i = 0; i < 12 && tac_step(sim) == TAC_OK; i++)
        continue;
    if (*tac_sim_error(sim) == '\0') {
        require(tac_restore_bytes(sim, accepted.data, accepted.size) == TAC_OK);
        require_saves_as(sim, &accepted);
    }
    tac_bytes_release(&accepted);
}

static bool go_on_comparing(tac__comparison *comparison, const char *name, const char *first,
                            const char *second) {
    (void)comparison;
    require(name && (first || second));
    return true;
}

static size_t count_differences(const tac__buffer *first, const tac__buffer *second) {
    tac__comparison comparison = {.found = go_on_comparing};
    tac_error error = {0};
    require(tac__checkpoints_compare(&comparison, first, second, &error) == !error.status);
    return comparison.count;
}

static void look_into(const tac__buffer *checkpoint, tac_bytes sound) {
    tac__buffer labelled = {0};
    tac__buffer other = {0};
    tac__buffer json = {0};
    tac_error error = {0};
    require(tac__checkpoint_label((tac__span){tac_bytes_text(sound), sound.size}, &other, &error));
    if (tac__checkpoint_label((tac__span){checkpoint->data, checkpoint->size}, &labelled, &error)) {
        tac__cbor_reader whole = tac__cbor_open(labelled.data, labelled.size, &error);
        require(tac__json_add_cbor(&json, &whole, true) == !error.status);
        require(count_differences(&labelled, &labelled) == 0);
        count_differences(&labelled, &other);
    }
    tac__buffer_free(&json);
    tac__buffer_free(&other);
    tac__buffer_free(&labelled);
}

static tac__buffer frame(const uint8_t *body, size_t size) {
    enum { START_OF_VERSION_1 = 0x84, VERSION_FROM_END = 10 };
    tac__buffer framed = {0};
    tac__frame_begin(&framed);
    if (size && body[0] == START_OF_VERSION_1)
        framed.data[framed.size - VERSION_FROM_END] = 1;
    tac__buffer_add(&framed, body, size);
    tac__frame_end(&framed);
    return framed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac__buffer framed = frame(data, size);
    Shop shop = shop_at((ShopPlan){.is_reversed = size % 2}, TAC_SECONDS(2));
    tac_bytes before = saved(shop.sim);
    look_into(&framed, before);
    tac_restore_options options = {.allows_changes = size % 4 >= 2};
    if (tac_restore_bytes_with(shop.sim, framed.data, framed.size, &options) == TAC_OK)
        go_on(shop.sim);
    else
        require_saves_as(shop.sim, &before);
    tac_bytes_release(&before);
    tac_sim_free(shop.sim);
    tac__buffer_free(&framed);
    return 0;
}

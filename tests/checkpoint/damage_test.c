/* A file of version 1 is read for ever, and none that is damaged changes anything. */
#include "checkpoint/format.h"
#include "saved.h"
#include "shop.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { VERSION_AT = 22, BODY_AT = 32, CHECKSUM_SIZE = 9 };

static const ShopPlan usual = {0};
static tac__buffer kept;
static Shop shop;
static tac_bytes before;

static int open_shop(__attribute__((unused)) void **fixture) {
    shop = shop_at(usual, TAC_SECONDS(4));
    before = saved(shop.sim);
    return tac__checkpoint_read(KEPT_FILE, &kept);
}

static int close_shop(__attribute__((unused)) void **fixture) {
    tac_sim_free(shop.sim);
    tac_bytes_release(&before);
    tac__buffer_free(&kept);
    return 0;
}

static void assert_unchanged(void) {
    assert_saves_as(shop.sim, before);
    assert_int_equal(tac_sink_count(&shop.answers), 2);
}

TEST(version_1_is_still_read) {
    assert_done(shop.sim, tac_restore(shop.sim, KEPT_FILE));
    assert_int_equal(tac_now(shop.sim), SHOP_SAVED_AT);
    assert_done(shop.sim, tac_run_until(shop.sim, SHOP_CLOSES_AT));
    tac_bytes uninterrupted = shop_saved_at(usual, SHOP_CLOSES_AT);
    assert_saves_as(shop.sim, uninterrupted);
    tac_bytes_release(&uninterrupted);
}

TEST(version_2_is_still_written) {
    tac__buffer second = {0};
    assert_int_equal(tac__checkpoint_read(KEPT_VERSION_2, &second), 0);
    tac_bytes fresh = shop_saved_at(usual, SHOP_SAVED_AT);
    assert_int_equal(fresh.size, second.size);
    assert_memory_equal(fresh.data, second.data, second.size);
    tac_bytes_release(&fresh);
    tac__buffer_free(&second);
}

TEST(a_later_version_is_refused) {
    kept.data[VERSION_AT] = 3;
    assert_refused(shop.sim, tac_restore_bytes(shop.sim, kept.data, kept.size), TAC_ERR_FORMAT,
                   "it has format version 3, and this library reads up to version 2");
}

TEST(every_truncation_is_refused) {
    assert_refused(shop.sim, tac_restore_bytes(shop.sim, NULL, 0), TAC_ERR_FORMAT, "it is empty");
    for (size_t size = 1; size < kept.size; size++) {
        tac_bytes start; /* of its exact size, so that reading past it is caught */
        tac_bytes_new(&start, kept.data, size);
        assert_refused(shop.sim, restore(shop.sim, start), TAC_ERR_FORMAT, "it is truncated");
        tac_bytes_release(&start);
    }
    assert_unchanged();
}

static const char *cause_for_damage_at(size_t offset) {
    if (offset < VERSION_AT)
        return "it is not a Tactus checkpoint";
    if (offset == VERSION_AT)
        return "it "; /* has another version, or is corrupt */
    return offset < BODY_AT ? "it is " : "its checksum does not match";
}

TEST(every_flipped_bit_is_refused) {
    for (size_t bit = 0; bit < 8 * kept.size; bit++) {
        uint8_t *byte = (uint8_t *)kept.data + bit / 8;
        *byte ^= (uint8_t)(1 << bit % 8);
        assert_refused(shop.sim, tac_restore_bytes(shop.sim, kept.data, kept.size), TAC_ERR_FORMAT,
                       cause_for_damage_at(bit / 8));
        *byte ^= (uint8_t)(1 << bit % 8);
    }
    tac__buffer_add_char(&kept, '\n');
    assert_refused(shop.sim, tac_restore_bytes(shop.sim, kept.data, kept.size), TAC_ERR_FORMAT,
                   "it goes on past");
    assert_unchanged();
}

/* Restores the kept file with some bytes replaced, and a checksum that hides it. */
static tac_status restore_forged(size_t offset, const void *bytes, size_t size) {
    tac__buffer forged = {0};
    tac__buffer_add(&forged, kept.data, kept.size - CHECKSUM_SIZE);
    memcpy(forged.data + offset, bytes, size);
    tac__frame_end(&forged);
    tac_status status = tac_restore_bytes(shop.sim, forged.data, forged.size);
    tac__buffer_free(&forged);
    return status;
}

TEST(damage_behind_a_true_checksum_is_refused_or_harmless) {
    size_t refusals = 0;
    for (size_t offset = BODY_AT; offset < kept.size - CHECKSUM_SIZE; offset++) {
        const uint8_t byte = (uint8_t)kept.data[offset];
        const uint8_t others[] = {(uint8_t)(byte + 1), byte ^ 0x20, 0xF6};
        for (size_t i = 0; i < sizeof others; i++) {
            if (restore_forged(offset, &others[i], 1) == TAC_OK) {
                assert_done(shop.sim, tac_step(shop.sim));
                assert_done(shop.sim, restore(shop.sim, before));
                continue;
            }
            refusals++;
            assert_saves_as(shop.sim, before);
        }
    }
    assert_true(refusals > kept.size);
}

/* Replaces the first `old` with `new`, of the same length. */
#define assert_forgery(old, new, status, cause)                                                   \
    do {                                                                                          \
        static_assert(sizeof(old) == sizeof(new), "the lengths differ");                          \
        const char *found = memmem(kept.data, kept.size, old, sizeof(old) - 1);                   \
        assert_non_null(found);                                                                   \
        assert_refused(shop.sim,                                                                  \
                       restore_forged((size_t)(found - kept.data), new, sizeof(new) - 1), status, \
                       cause);                                                                    \
    } while (0)

TEST(a_mismatch_is_named) {
    assert_forgery("mill.shed", "mill.shop", TAC_ERR_NAME,
                   "it has a model \"mill.shop\", which this bench lacks");
    assert_forgery("Shed", "Barn", TAC_ERR_TYPE,
                   "mill.shed: it was saved as a Barn, and is a Shed");
    assert_forgery("motto", "lotto", TAC_ERR_TYPE, "mill: the member motto was not saved");
    assert_forgery("level", "bevel", TAC_ERR_NAME, "mill: the port level was not saved");
    assert_forgery("beat", "meat", TAC_ERR_NAME, "pending on mill.meat, which is no such port");
    assert_forgery("Fine", "Wine", TAC_ERR_NAME,
                   "the value \"sacks\": Sack.quality: \"Wine\" is not one of COARSE, Fine");
    assert_forgery("deliveries", "liberators", TAC_ERR_TYPE, "mill: the value \"account\"");
    assert_forgery("\xFB\x40\x08", "\xFB\x40\x10", TAC_ERR_FORMAT, "out of step with its period");
    assert_forgery("\xFB\x40\x08", "\xFB\x7F\xF8", TAC_ERR_FORMAT, "a rate is above 0 Hz");
    assert_forgery("\x1A\x95\x02", "\x1A\xA5\x02", TAC_ERR_FORMAT, "pending in the past");
    assert_unchanged();
}

/* The system kills a process that writes past its limit on the size of files. */
static int save_and_be_killed(const char *path) {
    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){before.size / 2, before.size / 2});
        _exit(tac_save(shop.sim, path));
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

TEST(a_kill_in_mid_write_leaves_the_old_file) {
    char folder[] = "killed-XXXXXX";
    assert_int_equal(chdir(mkdtemp(folder)), 0);
    assert_int_equal(tac__file_replace("old", kept.data, kept.size), 0);
    assert_int_equal(save_and_be_killed("old"), SIGXFSZ);
    assert_done(shop.sim, tac_restore(shop.sim, "old"));
    assert_int_equal(tac_now(shop.sim), SHOP_SAVED_AT);

    uv_fs_t listing;
    uv_dirent_t draft;
    assert_int_equal(remove("old"), 0);
    assert_int_equal(uv_fs_scandir(NULL, &listing, ".", 0, NULL), 1);
    while (uv_fs_scandir_next(&listing, &draft) == 0) {
        assert_contains(draft.name, ".tactus-");
        assert_int_equal(remove(draft.name), 0);
    }
    uv_fs_req_cleanup(&listing);
    assert_false(chdir("..") || remove(folder));
}

#define WITH_SHOP(test) cmocka_unit_test_setup_teardown(test, open_shop, close_shop)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SHOP(version_1_is_still_read),
        WITH_SHOP(version_2_is_still_written),
        WITH_SHOP(a_later_version_is_refused),
        WITH_SHOP(every_truncation_is_refused),
        WITH_SHOP(every_flipped_bit_is_refused),
        WITH_SHOP(damage_behind_a_true_checksum_is_refused_or_harmless),
        WITH_SHOP(a_mismatch_is_named),
        WITH_SHOP(a_kill_in_mid_write_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

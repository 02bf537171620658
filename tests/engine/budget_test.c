/* The bytes in pending events and untaken values count against max_pending_bytes. */
#include "engine/stage.h"

enum { FRAME = 64 << 10, LIMIT = 4 << 20, FRAMES_IN_LIMIT = LIMIT / FRAME };

typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(tac_bytes) in;
    TAC_OUTPUT(tac_bytes) out;
    tac_bytes still; /* if not empty, it is sent in place of a new frame */
    int frames;
} Camera;

TAC_HANDLER(Camera, tick) {
    static const char pixels[FRAME];
    self->frames++;
    tac_send(&self->out, self->still.size ? self->still : tac_bytes_of(self, pixels, FRAME));
}

TAC_HANDLER(Camera, in, tac_bytes frame) {}

TAC_MODEL(Camera, TAC_PORTS(tick, in, out));

static TAC_FIFO(tac_bytes) film;

static Camera *start_camera(void) {
    restart((tac_config){.max_pending_bytes = LIMIT});
    Camera *camera = tac_add(sim, Camera, "camera");
    tac_schedule(&camera->tick, tac_every(1));
    return camera;
}

static void assert_stopped_near_the_limit(const Camera *camera) {
    assert_status(tac_run_until(sim, 1000), TAC_ERR_LIMIT);
    assert_contains(tac_sim_error(sim), "max_pending_bytes");
    assert_in_range(camera->frames, FRAMES_IN_LIMIT - 8, FRAMES_IN_LIMIT * 5 / 4);
}

TEST(untaken_bytes_are_limited) {
    Camera *camera = start_camera();
    tac_watch(&camera->out, &film);
    assert_stopped_near_the_limit(camera);
}

TEST(bytes_in_flight_are_limited) {
    Camera *camera = start_camera();
    tac_set_latency(tac_connect(&camera->out, &camera->in), TAC_DAYS(1));
    assert_stopped_near_the_limit(camera);
}

TEST(bytes_that_have_arrived_or_been_taken_no_longer_count) {
    Camera *camera = start_camera();
    tac_watch(&camera->out, &film);
    tac_set_latency(tac_connect(&camera->out, &camera->in), 10);
    for (int reel = 0; reel < 20; reel++) {
        assert_status(tac_run_for(sim, FRAMES_IN_LIMIT / 2), TAC_DEADLINE);
        while (tac_take(&film, NULL)) {
        }
    }
}

TEST(a_buffer_that_many_values_share_counts_once) {
    static const char pixels[FRAME];
    Camera *camera = start_camera();
    camera->still = tac_bytes_of(sim, pixels, FRAME);
    tac_watch(&camera->out, &film);
    tac_set_latency(tac_connect(&camera->out, &camera->in), TAC_DAYS(1));
    assert_status(tac_run_until(sim, 1000), TAC_DEADLINE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(untaken_bytes_are_limited),
        STAGED(bytes_in_flight_are_limited),
        STAGED(bytes_that_have_arrived_or_been_taken_no_longer_count),
        STAGED(a_buffer_that_many_values_share_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Replays any bytes. A damaged record would not get past its checksum, so unless the input starts
 * as a file does, it is taken as a version and then records that each follow a byte with their
 * size, and those are framed. */
#include "recording/ledger.h"
#include "recording/player.h"

#include <stdlib.h>

static void frame(tac__tape_writer *writer, const uint8_t *data, size_t size) {
    tac__tape_add_signature(writer);
    if (size)
        writer->out.data[writer->out.size - 1] = (char)data[0];
    for (size_t at = 1; at < size && data[at] < size - at; at += 1U + data[at]) {
        tac__buffer_add(tac__tape_begin(writer), data + at + 1, data[at]);
        tac__tape_end(writer);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac__tape_writer writer = {0};
    if (size && data[0] == 0x89)
        tac__buffer_add(&writer.out, data, size);
    else
        frame(&writer, data, size);
    Books books = open_books(&(tac_config){.threads = 1});
    tac__player player = {.sim = books.sim, .path = "the input"};
    player.tape.file = fmemopen(writer.out.data, writer.out.size, "rb");
    tac_status status = tac__player_open(&player);
    if (!status)
        status = tac__player_run(&player, 1000);
    if (status != TAC_DEADLINE && (status >= 0 || !*tac_sim_error(books.sim)))
        abort();
    tac_sim_free(books.sim);
    tac__player_close(&player);
    tac__buffer_free(&writer.out);
    return 0;
}

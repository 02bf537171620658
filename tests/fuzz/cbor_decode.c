/* Any input is refused with no leak, or gives a value that survives another trip through CBOR. */
#include "codec/cbor_writer.h"
#include "codec/decode.h"
#include "codec/json.h"
#include "described.h"
#include "library/value.h"

#include <stdlib.h>
#include <tactus/list.h>

TAC_LIST(Octets, uint8_t);
TAC_LIST(Rows, Octets);
TAC_LIST(Commands, Command);

typedef struct {
    Rows rows;
    Commands commands;
} Lists;
TAC_STRUCT(Lists, (rows, Rows), (commands, Commands));

static void check_trip(const tac_type *type, const void *value) {
    tac__buffer cbor = {0};
    tac__cbor_add_value(&cbor, type, value, NULL);
    tac_error error;
    tac__cbor_reader reader = tac__cbor_open(cbor.data, cbor.size, &error);
    void *copy = tac__value_new(type);
    if (!tac__cbor_get_value(&reader, type, copy) || !tac__cbor_finish(&reader))
        abort();
    tac__buffer before = {0};
    tac__buffer after = {0};
    tac__json_add_value(&before, type, value);
    tac__json_add_value(&after, type, copy);
    if (strcmp(tac__buffer_text(&before), tac__buffer_text(&after)) != 0)
        abort();
    tac__value_free(type, copy);
    tac__buffer_free(&cbor);
    tac__buffer_free(&before);
    tac__buffer_free(&after);
}

static void decode_as(const tac_type *type, const uint8_t *data, size_t size) {
    tac_error error;
    void *value = tac__value_new(type);
    tac_date epoch = {-5, 7};
    if (tac__cbor_decode_payload(data, size, type, value, &epoch, &error) == TAC_OK)
        check_trip(type, value);

    tac__cbor_reader reader = tac__cbor_open(data, size, &error);
    tac__cbor_reader skipper = reader;
    bool skipped = tac__cbor_skip(&skipper);
    if (tac__cbor_get_value(&reader, type, value)) {
        if (!skipped || skipper.at != reader.at)
            abort();
        check_trip(type, value);
    }
    tac__value_free(type, value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    decode_as(TAC_TYPE(Packet), data, size);
    decode_as(TAC_TYPE(Lists), data, size);
    return 0;
}

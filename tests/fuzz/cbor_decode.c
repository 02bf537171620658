/* Any input is refused with no leak, or gives a value that survives another trip through CBOR. */
#include "codec/cbor_writer.h"
#include "codec/decode.h"
#include "codec/json.h"
#include "described.h"
#include "type/type.h"

#include <stdlib.h>

static void check_trip(const Packet *packet) {
    tac__buffer cbor = {0};
    tac__cbor_add_value(&cbor, TAC_TYPE(Packet), packet, NULL);
    tac_error error;
    tac__cbor_reader reader = tac__cbor_open(cbor.data, cbor.size, &error);
    Packet copy = {0};
    if (!tac__cbor_get_value(&reader, TAC_TYPE(Packet), &copy) || !tac__cbor_finish(&reader))
        abort();
    tac__buffer before = {0};
    tac__buffer after = {0};
    tac__json_add_value(&before, TAC_TYPE(Packet), packet);
    tac__json_add_value(&after, TAC_TYPE(Packet), &copy);
    if (strcmp(tac__buffer_text(&before), tac__buffer_text(&after)) != 0)
        abort();
    tac__value_release(TAC_TYPE(Packet), &copy);
    tac__buffer_free(&cbor);
    tac__buffer_free(&before);
    tac__buffer_free(&after);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac_error error;
    Packet packet = {0};
    tac_date epoch = {-5, 7};
    if (tac__cbor_decode_payload(data, size, TAC_TYPE(Packet), &packet, &epoch, &error) == TAC_OK)
        check_trip(&packet);

    tac__cbor_reader reader = tac__cbor_open(data, size, &error);
    tac__cbor_reader skipper = reader;
    bool skipped = tac__cbor_skip(&skipper);
    if (tac__cbor_get_value(&reader, TAC_TYPE(Packet), &packet)) {
        if (!skipped || skipper.at != reader.at)
            abort();
        check_trip(&packet);
    }
    tac__value_release(TAC_TYPE(Packet), &packet);
    return 0;
}

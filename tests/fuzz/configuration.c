/* Any configuration from a client is refused in valid UTF-8, or sets the parameters with no leak.
 */
#include "codec/utf8.h"
#include "described.h"
#include "remote/argument.h"
#include "type/type.h"

#include <stdlib.h>

/* The first `count` fields stand for a program's parameters. One alone is read in its own way. */
static void configure(ProtobufCBinaryData input, size_t count) {
    tac_type parameters = *TAC_TYPE(Packet);
    parameters.count = count;
    Packet packet = {0};
    tac__refusal why;
    if (!tac__read_configuration(input, count ? &parameters : NULL, &packet, &why) &&
        !tac__utf8_is_valid(why.message, strlen(why.message)))
        abort();
    tac__value_release(TAC_TYPE(Packet), &packet);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ProtobufCBinaryData input = {size, (uint8_t *)data};
    configure(input, 0);
    configure(input, 1);
    configure(input, TAC_TYPE(Packet)->count);
    return 0;
}

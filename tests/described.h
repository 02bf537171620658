/* A type of every kind, for the tests of whatever reads descriptions. */
#ifndef TACTUS_TESTS_DESCRIBED_H
#define TACTUS_TESTS_DESCRIBED_H

#include <tactus/type.h>

typedef enum { EMPTY, WET, SUNK = -3 } Level;
TAC_ENUM(Level, EMPTY, (WET, "NotEmpty"), SUNK);

typedef struct {
    double x, y, z;
} Vec3;
TAC_STRUCT(Vec3, x, y, z);

typedef struct {
    bool present;
    tac_bytes value;
} MaybeBytes;
TAC_OPTIONAL(MaybeBytes, present, value);

typedef enum { STOP, SPEED, GO_TO, UPLOAD } Verb;
TAC_ENUM(Verb, (STOP, "Stop"), (SPEED, "Speed"), (GO_TO, "GoTo"), (UPLOAD, "Upload"));

typedef struct {
    Verb verb;
    union {
        float speed;
        Vec3 target;
        tac_bytes image;
    } as;
} Command;
TAC_UNION(Command, (verb, Verb), STOP, (SPEED, as.speed), (GO_TO, (as.target, Vec3)),
          (UPLOAD, as.image));

typedef struct {
    uint8_t id;
    int16_t grid[2][2];
    char label[6];
    tac_time sent;
    tac_duration waits[2];
    Level level;
    bool urgent;
    tac_key key;
    MaybeBytes note;
    Command commands[2];
    tac_bytes body;
} Packet;
TAC_STRUCT(Packet, id, grid, label, (sent, tac_time), (waits, tac_duration), (level, Level), urgent,
           key, (note, MaybeBytes), (commands, Command), body);

typedef struct {
    alignas(32) float lanes[8];
} Wide;
TAC_PLAIN(Wide);

/* Something in every field. The caller releases its three references to bytes. */
static inline Packet sample_packet(void) {
    Packet packet = {.id = 7,
                     .grid = {{1, -2}, {3, 4}},
                     .label = "hi",
                     .sent = TAC_MS(1500),
                     .waits = {-1, 0},
                     .level = WET,
                     .urgent = true,
                     .key = {2, 9},
                     .note = {.present = true},
                     .commands = {{GO_TO, {.target = {0.5, -0.0, 1e100}}}, {.verb = UPLOAD}}};
    tac_bytes_new(&packet.note.value, "n", 1);
    tac_bytes_new(&packet.commands[1].as.image, "\x00\xff", 2);
    tac_bytes_new(&packet.body, "body", 4);
    return packet;
}

#endif

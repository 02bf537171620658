#include "base/memory.h"
#include "check.h"
#include "remote/mock.h"
#include "remote/wire.h"

#include <time.h>

#define BYTES(literal) literal, sizeof(literal) - 1
#define HI "\x0a\x02hi"
#define HI_REPLY ":status=200 content-type=application/grpc data=00000000040a026869 grpc-status=0 "
#define FORTY_THOUSAND "\x08\xc0\xb8\x02"

static mock owner;
static wire client;

static int open_session(TAC__UNUSED void **fixture) {
    mock_init(&owner, (tac__service_limits)TAC__SERVICE_LIMITS);
    wire_open(&client, &owner.service);
    return 0;
}

static int close_session(TAC__UNUSED void **fixture) {
    wire_close(&client);
    mock_release(&owner);
    return owner.service.held_bytes != 0 || owner.started != owner.written + owner.unwritten;
}

static void cancel(uint32_t stream) {
    wire_number(&client, NGHTTP2_RST_STREAM, stream, NGHTTP2_CANCEL);
}

static void assert_answers(wire *caller, uint32_t stream) {
    wire_call(caller, stream, "Echo", BYTES(HI));
    assert_string_equal(wire_read(caller), HI_REPLY);
}

/* Sends the first `frames` frames of a request of 1 MiB. */
static void upload(wire *caller, uint32_t stream, int frames) {
    static const uint8_t zeros[WIRE_FRAME_BYTES];
    wire_begin(caller, stream, "Echo");
    wire_frame(caller, NGHTTP2_DATA, 0, stream, BYTES("\0\0\x10\0\0"));
    while (frames--)
        wire_frame(caller, NGHTTP2_DATA, 0, stream, zeros, sizeof zeros);
}

TEST(input_may_be_cut_anywhere) {
    for (client.piece = 1; client.piece < 12; client.piece++)
        assert_answers(&client, 2 * (uint32_t)client.piece + 1);
    wire_begin(&client, 101, "Echo");
    for (size_t i = 0; i < 9; i++)
        wire_frame(&client, NGHTTP2_DATA, 0, 101, &("\0\0\0\0\4" HI)[i], 1);
    wire_frame(&client, NGHTTP2_DATA, NGHTTP2_FLAG_END_STREAM, 101, "", 0);
    assert_string_equal(wire_read(&client), HI_REPLY);
}

TEST(a_later_answer_wakes_the_writer) {
    wire_call(&client, 1, "Wait", BYTES(HI));
    assert_string_equal(wire_read(&client), "");
    assert_int_equal(client.wakes, 0);
    mock_release(&owner);
    assert_int_equal(client.wakes, 1);
    assert_string_equal(wire_read(&client), HI_REPLY);
}

TEST(a_malformed_request_is_refused_with_its_cause) {
    static const struct {
        const char *body;
        size_t size;
        const char *error;
    } cases[] = {
        {BYTES(""), "=13 grpc-message=the request ends before its message does"},
        {BYTES("\0\0\0"), "=13 grpc-message=the request ends before its message does"},
        {BYTES("\0\0\0\0\5" HI), "=13 grpc-message=the request ends before its message does"},
        {BYTES("\0\0\0\0\0\0\0\0\0\0"), "=13 grpc-message=the request has more than one message"},
        {BYTES("\1\0\0\0\4" HI), "=12 grpc-message=compressed requests are not supported"},
        {BYTES("\0\0\0\0\2\x0a\x7f"), "=13 grpc-message=the request is not a valid simulation.v1."},
        {BYTES("\0\xff\xff\xff\xff"), "=8 grpc-message=the request has 4294967295 bytes, and the"},
    };
    for (uint32_t i = 0; i < TAC__LENGTH(cases); i++) {
        wire_begin(&client, 2 * i + 1, "Echo");
        wire_frame(&client, NGHTTP2_DATA, NGHTTP2_FLAG_END_STREAM, 2 * i + 1, cases[i].body,
                   cases[i].size);
        assert_contains(wire_read(&client), cases[i].error);
    }
    assert_int_equal(owner.started, 0);
    assert_answers(&client, 101);
}

TEST(an_oversized_request_is_stopped_at_its_prefix) {
    owner.service.limits.request_bytes = 4;
    assert_answers(&client, 1);
    wire_begin(&client, 3, "Echo");
    wire_frame(&client, NGHTTP2_DATA, 0, 3, BYTES("\0\0\0\0\5"));
    assert_contains(wire_read(&client), "has 5 bytes, and the limit is 4 reset=NO_ERROR");
}

TEST(only_known_grpc_methods_are_served) {
    wire_call(&client, 1, "Ech", BYTES(HI));
    assert_contains(wire_read(&client), "=12 grpc-message=there is no method /simulation.v1.Sim");
    wire_headers(&client, 3, "GET", "Echo", "application/grpc");
    assert_contains(wire_read(&client), ":status=415");
    wire_headers(&client, 5, "POST", "Echo", "text/plain");
    assert_contains(wire_read(&client), ":status=415");
    assert_int_equal(owner.started, 0);
}

TEST(an_error_message_stays_text) {
    wire_call(&client, 1, "Refuse", BYTES("\x12\x09 5% \r\n\xc3\xa9 "));
    assert_contains(wire_read(&client), "=14 grpc-message=%205%25 %0D%0A%C3%A9%20 ");
    assert_int_equal(owner.unwritten, 1);
}

TEST(headers_that_expand_past_the_limit_reset_the_stream) {
    uint8_t block[600] = {0x83, 0x86, 0x84, 0x40, 1, 'x', 1, 'y'};
    memset(block + 8, 0xbe, sizeof block - 8); /* each byte repeats the field x: y */
    wire_frame(&client, NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS, 1, block, sizeof block);
    assert_string_equal(wire_read(&client), "reset=ENHANCE_YOUR_CALM ");
    assert_answers(&client, 3);
}

TEST(a_reply_is_written_only_once_the_socket_has_it) {
    owner.service.limits.written_bytes = 0;
    wire_call(&client, 1, "Echo", BYTES(HI));
    assert_true(tac__session_output(client.session).len > 0);
    assert_int_equal(owner.written + owner.unwritten, 0);
    tac__session_written(client.session);
    assert_int_equal(owner.written, 1);
}

TEST(a_reply_is_unwritten_wherever_a_cancellation_overtakes_it) {
    wire_call(&client, 1, "Wait", BYTES(HI));
    cancel(1);
    assert_int_equal(owner.unwritten, 1);

    wire_call(&client, 3, "Echo", BYTES(HI));
    cancel(3);
    assert_int_equal(owner.unwritten, 2);

    wire_call(&client, 5, "Echo", BYTES(HI));
    tac__session_output(client.session);
    cancel(5);
    assert_int_equal(owner.unwritten, 3);

    wire_call(&client, 7, "Inflate", BYTES("\x08\x80\x80\x08")); /* twice the client's window */
    assert_contains(wire_read(&client), "data=0000020004");
    cancel(7);
    assert_int_equal(owner.unwritten, 4);
    assert_int_equal(owner.written, 0);
    assert_int_equal(owner.cancelled, 1);
}

TEST(a_cancellation_may_cross_one_of_the_latest_replies) {
    for (uint32_t stream = 1; stream < 2000; stream += 2)
        assert_answers(&client, stream);
    assert_in_range(owner.service.held_bytes, 1, owner.service.limits.written_bytes);
    cancel(1);
    wire_number(&client, NGHTTP2_RST_STREAM, 1999, NGHTTP2_NO_ERROR);
    assert_int_equal(owner.unwritten, 0);
    cancel(1901);
    cancel(1901);
    assert_int_equal(owner.unwritten, 1);
}

TEST(a_held_call_outlives_its_connection) {
    wire other;
    wire_open(&other, &owner.service);
    wire_call(&other, 1, "Hold", BYTES(HI));
    wire_close(&other);
    assert_int_equal(owner.cancelled, 1);
    assert_int_equal(owner.unwritten, 0);
    assert_true(owner.service.held_bytes > 0);
    mock_release(&owner);
    assert_int_equal(owner.unwritten, 1);
    assert_int_equal(owner.service.held_bytes, 0);
}

TEST(calls_do_not_start_while_too_much_is_unread) {
    owner.service.limits.unread_bytes = 30000;
    wire_call(&client, 1, "Inflate", BYTES(FORTY_THOUSAND));
    wire_call(&client, 3, "Echo", BYTES(HI));
    assert_int_equal(owner.started, 1);
    assert_contains(wire_read(&client), "has left 40009 bytes of replies unread");
    assert_answers(&client, 5);
}

TEST(a_reply_with_no_room_is_an_error_and_unwritten) {
    owner.service.limits.connection_bytes = 30000;
    wire_call(&client, 1, "Inflate", BYTES(FORTY_THOUSAND));
    assert_contains(wire_read(&client), "=8 grpc-message=no room for a reply of 40004 bytes");
    assert_int_equal(owner.unwritten, 1);
}

TEST(a_declared_length_takes_no_memory) {
    upload(&client, 1, 0);
    assert_in_range(owner.service.held_bytes, 1, 1000);
}

TEST(decoding_counts_against_the_limits) {
    uint8_t empty_paths[4000] = {0};
    for (size_t i = 0; i < sizeof empty_paths; i += 2)
        empty_paths[i] = 0x0a;
    owner.service.limits.connection_bytes = 10 * sizeof empty_paths;
    wire_call(&client, 1, "EchoPaths", empty_paths, sizeof empty_paths);
    assert_contains(wire_read(&client), "=8 grpc-message=no room to decode the request");
}

TEST(a_hoarder_leaves_room_for_other_clients) {
    owner.service.limits.total_bytes = 128 << 10;
    wire hoarder;
    wire_open(&hoarder, &owner.service);
    for (uint32_t stream = 1; stream < 2000; stream += 2)
        upload(&hoarder, stream, 0);
    assert_contains(wire_read(&hoarder), "=8 grpc-message=the server holds too many bytes");
    assert_in_range(owner.service.held_bytes, 100 << 10, 112 << 10);
    assert_answers(&client, 1);
    wire_close(&hoarder);
}

TEST(unfinished_requests_count_against_their_connection) {
    owner.service.limits.connection_bytes = 1 << 20;
    wire_frame(&client, NGHTTP2_SETTINGS, NGHTTP2_FLAG_ACK, 0, "", 0); /* opens the window */
    upload(&client, 1, 20);
    assert_string_equal(wire_read(&client), "");
    upload(&client, 3, 50);
    assert_contains(wire_read(&client), "=8 grpc-message=the server holds too many bytes");
}

TEST(streams_past_the_limit_are_refused_then_the_client_is_dropped) {
    uint32_t stream = 1;
    for (uint32_t i = 0; i <= owner.service.limits.streams; i++, stream += 2)
        wire_call(&client, stream, "Wait", BYTES(HI));
    assert_int_equal(owner.waiting, owner.service.limits.streams);
    assert_string_equal(wire_read(&client), "reset=REFUSED_STREAM ");
    for (; stream < 20000; stream += 2)
        wire_begin(&client, stream, "Wait");
    if (!tac__session_is_over(client.session)) /* newer nghttp2 stops reading, and says goodbye */
        assert_contains(wire_read(&client), "goaway=");
    assert_true(tac__session_is_over(client.session));
}

/* The allowance is topped up each time that the clock's second changes. */
TEST(cancels_past_the_rate_end_the_session_after_its_open_calls) {
#ifndef TACTUS_NGHTTP2_LIMITS_RESETS
    skip();
#endif
    enum { PER_SECOND = 100000 };
    wire_call(&client, 1, "Wait", BYTES(HI));
    wire_call(&client, 3, "Wait", BYTES(HI));
    time_t start = time(NULL);
    long cancels = 0;
    for (; cancels < PER_SECOND; cancels++)
        cancel(1);
    assert_string_equal(wire_read(&client), "");
    while (!strstr(wire_read(&client), "goaway=") && cancels++ < 20 * PER_SECOND)
        cancel(1);
    assert_in_range(cancels, PER_SECOND + 1, PER_SECOND * (time(NULL) - start + 2) + 1);

    wire_call(&client, 5, "Echo", BYTES(HI));
    mock_release(&owner);
    assert_string_equal(wire_read(&client), HI_REPLY);
    assert_int_equal(owner.started, 2);
    assert_true(tac__session_is_over(client.session));
}

TEST(closing_still_sends_the_answers_given) {
    wire_call(&client, 1, "Echo", BYTES(HI));
    tac__session_close(client.session, "bye");
    wire_call(&client, 3, "Echo", BYTES(HI));
    assert_contains(wire_read(&client), "data=00000000040a026869 grpc-status=0");
    assert_contains(client.heard, "goaway=bye");
    assert_int_equal(owner.started, 1);
    assert_true(tac__session_is_over(client.session));
}

TEST(a_protocol_error_ends_the_session) {
    wire_frame(&client, NGHTTP2_DATA, 0, 0, BYTES(HI));
    assert_contains(wire_read(&client), "goaway=");
    assert_true(tac__session_is_over(client.session));
}

#define SESSION_TEST(name) cmocka_unit_test_setup_teardown(name, open_session, close_session)

int main(void) {
    const struct CMUnitTest tests[] = {
        SESSION_TEST(input_may_be_cut_anywhere),
        SESSION_TEST(a_later_answer_wakes_the_writer),
        SESSION_TEST(a_malformed_request_is_refused_with_its_cause),
        SESSION_TEST(an_oversized_request_is_stopped_at_its_prefix),
        SESSION_TEST(only_known_grpc_methods_are_served),
        SESSION_TEST(an_error_message_stays_text),
        SESSION_TEST(headers_that_expand_past_the_limit_reset_the_stream),
        SESSION_TEST(a_reply_is_written_only_once_the_socket_has_it),
        SESSION_TEST(a_reply_is_unwritten_wherever_a_cancellation_overtakes_it),
        SESSION_TEST(a_cancellation_may_cross_one_of_the_latest_replies),
        SESSION_TEST(a_held_call_outlives_its_connection),
        SESSION_TEST(calls_do_not_start_while_too_much_is_unread),
        SESSION_TEST(a_reply_with_no_room_is_an_error_and_unwritten),
        SESSION_TEST(a_declared_length_takes_no_memory),
        SESSION_TEST(decoding_counts_against_the_limits),
        SESSION_TEST(a_hoarder_leaves_room_for_other_clients),
        SESSION_TEST(unfinished_requests_count_against_their_connection),
        SESSION_TEST(streams_past_the_limit_are_refused_then_the_client_is_dropped),
        SESSION_TEST(cancels_past_the_rate_end_the_session_after_its_open_calls),
        SESSION_TEST(closing_still_sends_the_answers_given),
        SESSION_TEST(a_protocol_error_ends_the_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "model/sink.h"

static size_t stride_of(const tac__sink *sink) {
    const tac__value_info *value_info = &sink->info.value;
    return tac__round_up(value_info->size + sizeof(tac_time),
                         TAC__MIN(value_info->alignment, alignof(max_align_t)));
}

static tac__sink_guard *lock(const tac__sink *sink) {
    tac__sink_guard *guard = tac__bench_of(sink->port.model)->sink_guard;
    if (guard)
        uv_mutex_lock(guard->lock);
    return guard;
}

static void unlock(const tac__sink_guard *guard) {
    if (guard)
        uv_mutex_unlock(guard->lock);
}

/* Charges for the bytes and lists that the values refer to. False if they are over the limit. */
static bool audit(tac__sink *sink) {
    tac__sink_values values = tac__sink_peek(sink);
    if (!tac__audit_is_due(&sink->audit, values.count))
        return true;
    size_t size = 0;
    for (size_t i = 0; i < values.count; i++)
        size += tac__value_share_held(sink->info.value.type, values.first + i * values.stride);
    return tac__audit_settle(&sink->audit, &tac__bench_of(sink->port.model)->budget, values.count,
                             size);
}

/* What is left moves to the front only once it is the lesser part, which keeps the cost linear. */
static void mark_taken(tac__sink *sink, size_t size) {
    sink->taken += size;
    size_t left = sink->held.count - sink->taken;
    if (left <= sink->taken) {
        memmove(sink->held.items, sink->held.items + sink->taken, left);
        sink->held.count = left;
        sink->taken = 0;
    }
    if (sink->audit.charged)
        audit(sink);
}

bool tac__sink_take(tac__sink *sink, void *value, tac_time *time) {
    if (sink->taken == sink->held.count)
        return false;
    const tac__value_info *value_info = &sink->info.value;
    const unsigned char *oldest = sink->held.items + sink->taken;
    if (value)
        memcpy(value, oldest, value_info->size);
    else
        tac__payload_release(value_info, oldest);
    if (time)
        memcpy(time, oldest + value_info->size, sizeof *time);
    mark_taken(sink, stride_of(sink));
    return true;
}

tac__sink_values tac__sink_peek(const tac__sink *sink) {
    size_t size = sink->held.count - sink->taken;
    return (tac__sink_values){size ? sink->held.items + sink->taken : NULL, size / stride_of(sink),
                              stride_of(sink)};
}

void tac__sink_drop(tac__sink *sink, size_t count) {
    tac__sink_values values = tac__sink_peek(sink);
    for (size_t i = 0; sink->info.value.holds_references && i < count; i++)
        tac__payload_release(&sink->info.value, values.first + i * values.stride);
    if (count)
        mark_taken(sink, count * values.stride);
}

/* Takes over the record's references. */
static bool hold(tac__sink *sink, const tac__record *record) {
    tac__bench *bench = tac__bench_of(sink->port.model);
    if (sink->info.kind == TAC_PORT_SLOT)
        tac__sink_take(sink, NULL, NULL);
    if (!tac__vector_reserve(&bench->budget, &sink->held, stride_of(sink))) {
        tac__fail_for_memory(&bench->host, record->stamp, bench->models.items[record->model]);
        return false;
    }
    unsigned char *newest = sink->held.items + sink->held.count;
    memcpy(newest, record->data, record->size);
    memcpy(newest + record->size, &record->stamp.time, sizeof record->stamp.time);
    sink->held.count += stride_of(sink);
    if (sink->info.value.holds_references && !audit(sink))
        tac__fail_for_memory(&bench->host, record->stamp, bench->models.items[record->model]);
    return true;
}

static bool hold_and_announce(tac__sink *sink, const tac__record *record) {
    tac__sink_guard *guard = lock(sink);
    bool is_held = hold(sink, record);
    if (guard && is_held)
        guard->announce(guard);
    unlock(guard);
    return is_held;
}

static void discard_record(tac__reader *reader, const tac__record *record) {
    tac__payload_release(&TAC__CONTAINER(reader, tac__sink, reader)->info.value, record->data);
}

static void read_record(tac__reader *reader, const tac__record *record) {
    tac__sink *sink = TAC__CONTAINER(reader, tac__sink, reader);
    bool is_enabled = sink->is_enabled;
    if (is_enabled && sink->callback)
        sink->callback(sink->context, record->stamp.time, record->data);
    else if (is_enabled && hold_and_announce(sink, record))
        return;
    discard_record(reader, record);
}

void tac__sink_write(tac__outbox *outbox, tac__port *port, const void *value) {
    tac__sink *sink = (tac__sink *)port;
    if (TAC__UNLIKELY(outbox->tracks_causes))
        tac__observe_passing(outbox, port, value);
    /* A value can wait for more, unless somebody waits for it, or it may be large. */
    if (sink->callback || !sink->info.value.is_small || tac__bench_of(port->model)->sink_guard)
        tac__outbox_alert(outbox);
    tac__record *record = tac__outbox_record(outbox, &sink->reader, sink->info.value.size);
    if (record)
        tac__payload_copy(&sink->info.value, record->data, value);
    else
        tac__report_memory(outbox->front.acting);
}

static void free_sink(tac__attachment *attachment) {
    tac__sink *sink = TAC__CONTAINER(attachment, tac__sink, attachment);
    for (size_t at = sink->taken; at < sink->held.count; at += stride_of(sink))
        tac__payload_release(&sink->info.value, sink->held.items + at);
    tac__vector_free(&tac__bench_of(sink->port.model)->budget, &sink->held);
}

static void empty(tac__sink *sink) {
    tac__sink_guard *guard = lock(sink);
    while (sink->held.count)
        tac__sink_take(sink, NULL, NULL);
    unlock(guard);
}

void tac__sinks_empty(tac__bench *bench) {
    for (tac__attachment *each = bench->attachments; each; each = each->next)
        if (each->free == free_sink)
            empty(TAC__CONTAINER(each, tac__sink, attachment));
}

void tac__sinks_disable(tac__bench *bench) {
    for (tac__attachment *each = bench->attachments; each; each = each->next)
        if (each->free == free_sink)
            TAC__CONTAINER(each, tac__sink, attachment)->is_enabled = false;
}

static tac_status open_sink(tac__model *about, tac__port *handle, unsigned kind,
                            tac__value_info value_info) {
    tac__bench *bench = tac__bench_of(about);
    tac_status status = tac__require_building(about, "add a sink");
    if (status)
        return status;
    tac__sink *sink = tac__arena_new(&bench->arena, tac__sink);
    if (!sink)
        return tac__report_memory(about);
    *sink = (tac__sink){
        .port = {&sink->info, tac__root_of(bench)},
        .info = {.kind = kind, .alias = &sink->port, .value = value_info},
        .reader = {read_record, discard_record, .value_info = &sink->info.value},
        .attachment.free = free_sink,
        .number = bench->sink_count++,
        .is_enabled = true,
    };
    tac__bench_attach(bench, &sink->attachment);
    tac__bench_list_reader(bench, &sink->reader);
    *handle = sink->port;
    return TAC_OK;
}

tac_status tac__sink_open(tac__model *root, tac__port *handle, unsigned kind,
                          const tac__layout *layout) {
    *handle = (tac__port){0};
    return open_sink(root, handle, kind, tac__value_info_of(layout));
}

tac_connection tac__sink_watch(tac__port *from, tac__port *handle, unsigned kind) {
    *handle = (tac__port){0};
    if (!tac__require_listed(from))
        return (tac_connection){0};
    const tac__port_info *info = from->info;
    if (open_sink(from->model, handle, kind,
                  info->kind == TAC_PORT_REPLIER ? info->reply : info->value))
        return (tac_connection){0};
    return tac__connect(from, NULL, handle, NULL);
}

/* What a handler would find in a sink depends on the threads, so it may not look. */
static tac__sink *sink_for_host(const tac__port *handle) {
    tac__sink *sink = tac__sink_of(handle);
    if (!sink || !tac__caller(sink->port.model))
        return sink;
    tac__report(sink->port.model, TAC_ERR_STATE, "cannot use a sink from a handler");
    return NULL;
}

bool tac__take(const tac__port *handle, void *value, tac_time *time) {
    tac__sink *sink = sink_for_host(handle);
    if (!sink)
        return false;
    const tac__sink_guard *guard = lock(sink);
    bool has_taken = tac__sink_take(sink, value, time);
    unlock(guard);
    return has_taken;
}

size_t tac__sink_count(const tac__port *handle) {
    const tac__sink *sink = sink_for_host(handle);
    if (!sink)
        return 0;
    const tac__sink_guard *guard = lock(sink);
    size_t size = sink->held.count - sink->taken;
    unlock(guard);
    return size / stride_of(sink);
}

void tac__sink_enable(const tac__port *handle, bool enabled) {
    tac__sink *sink = sink_for_host(handle);
    if (sink)
        sink->is_enabled = enabled;
}

void tac__notify(const tac__port *handle, tac__callback *callback, void *context) {
    tac__sink *sink = sink_for_host(handle);
    if (!sink)
        return;
    sink->callback = callback;
    sink->context = context;
}

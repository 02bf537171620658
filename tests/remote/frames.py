"""HTTP/2 by hand, for clients that behave as grpcio never would."""

import struct

DATA, HEADERS, RST_STREAM, SETTINGS, PING, GOAWAY, WINDOW_UPDATE = 0, 1, 3, 4, 6, 7, 8
ACK, END_STREAM, END_HEADERS = 1, 1, 4
CANCEL = 8
WIDEST_WINDOW = 2**31 - 1


def frame(kind, flags, stream, payload):
    return len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream) + payload


def headers_frame(stream, method):
    fields = {
        ":method": "POST",
        ":scheme": "http",
        ":authority": "localhost",
        ":path": f"/simulation.v1.Simulation/{method}",
        "content-type": "application/grpc",
    }
    block = "".join(f"\0{len(k):c}{k}{len(v):c}{v}" for k, v in fields.items()).encode()
    return frame(HEADERS, END_HEADERS, stream, block)


def prefix(size):
    return struct.pack(">BI", 0, size)


def call_frames(stream, method, request=b""):
    body = prefix(len(request)) + request
    return headers_frame(stream, method) + frame(DATA, END_STREAM, stream, body)


GREETING = (
    b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
    + frame(SETTINGS, 0, 0, struct.pack(">HI", 4, WIDEST_WINDOW))
    + frame(WINDOW_UPDATE, 0, 0, struct.pack(">I", WIDEST_WINDOW - 65535))
)


def cancel_frame(stream):
    return frame(RST_STREAM, 0, stream, struct.pack(">I", CANCEL))

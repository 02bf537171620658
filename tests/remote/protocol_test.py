"""Our simulation.proto describes the same protocol as the installed client's."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from nexosim._proto import simulation_pb2

SOURCES = Path(__file__).resolve().parents[2] / "src" / "remote"


def our_descriptor():
    with tempfile.NamedTemporaryFile() as output:
        includes = [f"-I{SOURCES}", f"-I{os.environ['PROTO_INCLUDE_DIR']}"]
        command = [os.environ["PROTOC"], *includes, f"-o{output.name}", "simulation.proto"]
        subprocess.run(command, check=True)
        (descriptor,) = FileDescriptorSet.FromString(output.read()).file
    for message in descriptor.message_type:
        for field in message.field:
            field.ClearField("json_name")  # derived from the name; the client's leaves it out
    return descriptor


def definitions(descriptor):
    """Everything that a file defines, whatever its order."""
    (service,) = descriptor.service
    named = [*descriptor.message_type, *descriptor.enum_type]
    return {
        "header": (descriptor.syntax, descriptor.package, service.name),
        **{item.name: item for item in named},
        **{
            f"rpc {m.name}": (m.input_type, m.output_type, m.client_streaming, m.server_streaming)
            for m in service.method
        },
    }


class ProtocolTest(unittest.TestCase):
    def test_every_call_message_and_code_is_the_clients(self):
        ours = definitions(our_descriptor())
        theirs = definitions(
            FileDescriptorProto.FromString(simulation_pb2.DESCRIPTOR.serialized_pb)
        )
        self.assertCountEqual(ours, theirs)
        for name, definition in theirs.items():
            with self.subTest(name):
                self.assertEqual(ours[name], definition)


if __name__ == "__main__":
    unittest.main()

"""Logs a rate every fifth step and saves the two downloads that TensorBoard's scalar route gives."""

import tempfile
from pathlib import Path

from tensorboard.backend.event_processing.data_provider import MultiplexerDataProvider
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.scalar.scalars_plugin import ScalarsPlugin
from torch.utils.tensorboard import SummaryWriter
from werkzeug.test import Client

with tempfile.TemporaryDirectory() as folder:
    with SummaryWriter(folder) as writer:
        for step in range(0, 41, 5):
            writer.add_scalar("lr", 0.01 * (1 - step / 50), step, walltime=1.7e9 + step / 7)
    events = EventMultiplexer({"run": folder})
    events.Reload()
    plugin = ScalarsPlugin(TBContext(data_provider=MultiplexerDataProvider(events, folder)))
    for form in ("csv", "json"):
        reply = Client(plugin.scalars_route).get(f"/?run=run&tag=lr&format={form}")
        Path(f"tensorboard.{form}").write_bytes(reply.data)

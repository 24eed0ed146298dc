import importlib
import json
import os
import sys
from pathlib import Path

from loops import Job

job = Job(**json.loads(sys.argv[2]))
place = importlib.import_module(f"loops.{sys.argv[1]}").train(job)
Path(job.folder, f"place{os.environ['RANK']}.json").write_text(json.dumps(place))
# Without waiting for the other process, as some frameworks would.
os._exit(0)

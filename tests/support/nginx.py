"""Real nginx on loopback, set up by the block in docs/deployment.md, which serves /sentinel/."""

import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support.servers import ROOT, free_port, running

CONFIG = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:%d; location / { return 404; } %s }
}
"""


@contextmanager
def behind_nginx(server):
    [block] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.S)
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "nginx.conf")
        config.write_text(CONFIG % (port, block.replace(":7860/", f":{server.port}/")))
        with running(["nginx", "-p", folder, "-c", config, "-e", "stderr"], port) as front:
            yield front

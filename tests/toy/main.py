"""`python -m toy.main` is the sentinel-env command, with the toy's one line added."""

from sentinel_env import register
from sentinel_env.cli import main
from toy.spec import SPEC

register(SPEC)

if __name__ == "__main__":
    main()

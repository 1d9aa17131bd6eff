"""`python -m sentinel_env` is the same as `sentinel-env`."""

from sentinel_env.cli.app import main

if __name__ == "__main__":
    main()

FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 SENTINEL_HOST=0.0.0.0 SENTINEL_PORT=7860
# The compose file sets this to "[redis]".
ARG EXTRAS=""

WORKDIR /app
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src ./src
RUN python -m pip install --no-cache-dir -c constraints.txt ".${EXTRAS}"

# The user that Hugging Face Spaces run as. The server writes no file.
USER 1000:1000
EXPOSE 7860
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['SENTINEL_PORT'] + '/health')"]
CMD ["sentinel-env", "serve", "--workers", "1"]

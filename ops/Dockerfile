# Build from the project's root: docker build -f ops/Dockerfile -t e1brief .

# Debian's SQLite has the WAL-reset bug, which can corrupt a ledger that several processes write.
FROM python:3.11-slim AS sqlite
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
ADD --checksum=sha256:81f5be397049b0cae1b167f2225af7646fc0f82e4a9b3c48c9ea3a533e21d77a \
    https://www.sqlite.org/2026/sqlite-autoconf-3510300.tar.gz /sqlite.tar.gz
WORKDIR /sqlite
# The limit on a statement's variables is the one that Debian sets.
RUN tar -xzf /sqlite.tar.gz --strip-components=1 \
    && gcc -O2 -fPIC -shared -DHAVE_FDATASYNC -DSQLITE_MAX_VARIABLE_NUMBER=250000 \
        -Wl,-soname,libsqlite3.so.0 -o libsqlite3.so.0 sqlite3.c -lm

FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY schemas schemas
COPY pipeline pipeline
COPY workers workers
COPY ops ops
RUN python -m venv /opt/e1brief \
    && /opt/e1brief/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.11-slim
COPY --from=build /opt/e1brief /opt/e1brief
COPY --from=sqlite /sqlite/libsqlite3.so.0 /opt/sqlite/
ENV LD_LIBRARY_PATH=/opt/sqlite
RUN python -c "import sqlite3; assert sqlite3.sqlite_version_info >= (3, 51, 3), sqlite3.sqlite_version"
# A named volume takes the mode of /ledger, and Compose may run us as the workspace's owner.
RUN useradd --uid 1000 --create-home e1brief \
    && install -d -o e1brief /workspace \
    && install -d -m 1777 /ledger
ENV PATH=/opt/e1brief/bin:$PATH PYTHONUNBUFFERED=1
USER 1000
WORKDIR /workspace
CMD ["e1brief", "serve", "/workspace"]

# From the repository's root:  docker build --file deploy/Dockerfile --tag newsieve .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/newsieve \
    && /opt/newsieve/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

# The encoder is part of the image, so a container never asks the model hub for anything.
ARG NEWSIEVE_ENCODER=Xenova/all-MiniLM-L6-v2
RUN HF_HUB_CACHE=/opt/newsieve/models /opt/newsieve/bin/newsieve setup && chmod -R a+rX /opt/newsieve

FROM python:3.11-slim-bookworm
# Redis is for a container that runs alone, with its private server in /data.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home --shell /usr/sbin/nologin newsieve \
    && install --directory --owner newsieve --group newsieve --mode 700 /data
COPY --from=build /opt/newsieve /opt/newsieve

ARG NEWSIEVE_ENCODER=Xenova/all-MiniLM-L6-v2
ENV PATH=/opt/newsieve/bin:$PATH \
    HF_HUB_CACHE=/opt/newsieve/models \
    NEWSIEVE_ENCODER=$NEWSIEVE_ENCODER \
    NEWSIEVE_DATA_DIR=/data \
    NEWSIEVE_LISTEN=0.0.0.0:8470
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8470
HEALTHCHECK --start-period=60s --timeout=10s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1:8470'); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["newsieve"]
CMD ["run"]

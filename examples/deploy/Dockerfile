# From the top of the repository: docker build -f examples/deploy/Dockerfile -t reconciler .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY reconciler reconciler
COPY policies policies
COPY schemas schemas
RUN python -m venv /opt/reconciler \
    && /opt/reconciler/bin/pip install --no-cache-dir '.[ionos,linode,yandex]'

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git kmod openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home reconciler
COPY --from=build /opt/reconciler /opt/reconciler
ENV PATH=/opt/reconciler/bin:$PATH
USER 10001
# tini reaps what a Git call that timed out leaves behind.
ENTRYPOINT ["tini", "--", "reconciler"]
CMD ["run"]

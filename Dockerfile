# Untested: this image has never been built. See docs/deployment.md.

FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml uv.lock README.md LICENSE ./
COPY src src
ENV UV_PROJECT_ENVIRONMENT=/opt/fieldwright UV_COMPILE_BYTECODE=1
RUN uv sync --frozen --no-default-groups --no-editable --extra postgres --extra anthropic --extra gemini

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home --home-dir /data fieldwright
COPY --from=build /opt/fieldwright /opt/fieldwright
ENV PATH=/opt/fieldwright/bin:$PATH FIELDWRIGHT_DATABASE=/data/fieldwright.db
USER fieldwright
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
# It refuses to start without FIELDWRIGHT_API_KEYS or --allow-keyless.
ENTRYPOINT ["fieldwright", "serve", "--host", "0.0.0.0"]

FROM python:3.13-slim AS build
WORKDIR /source
RUN python -m venv /opt/goldsmith
COPY requirements.txt .
RUN /opt/goldsmith/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/goldsmith/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
COPY --from=build /opt/goldsmith /opt/goldsmith
RUN useradd --create-home goldsmith && install -d -o goldsmith -m 700 /data
USER goldsmith
ENV PATH=/opt/goldsmith/bin:$PATH GOLDSMITH_DATA=/data GOLDSMITH_URL=http://localhost:8000 PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
CMD ["goldsmith", "serve", "--host", "0.0.0.0"]

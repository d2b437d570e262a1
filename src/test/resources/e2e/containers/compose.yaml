# The client starts only once the database is healthy, and finds it by its name.
services:
  database:
    image: localhost:5000/postgres
    volumes: ['data:/data']
    healthcheck:
      test: ['CMD', 'pg_isready', '-h', '127.0.0.1']
      interval: 1s
      retries: 120
  client:
    build: client
    command: ['psql', '-h', 'database', '-Atc', "select 'answer ' || 6 * 7"]
    depends_on:
      database:
        condition: service_healthy
volumes:
  data:

# LocalStack for `npm run test:localstack`. 4.14.0 is the last release that needs no licence token.
services:
  localstack:
    image: localstack/localstack:4.14.0
    ports:
      - 127.0.0.1:4566:4566
    environment:
      DISABLE_EVENTS: 1
      LAMBDA_RUNTIME_ENVIRONMENT_TIMEOUT: 120
    volumes:
      # LocalStack runs each function in a container of its own.
      - /var/run/docker.sock:/var/run/docker.sock

openapi: 3.1.0
info:
  title: Sluice
  version: "1"
  description: >-
    Takes events and deliveries. A request becomes visible in Postgres whole or not at all. A 202 says that
    Kafka holds it, and that it will be applied once, whatever restarts meanwhile.
security:
  - token: []
  - {}

paths:
  /v1/datasets/{dataset}/events:
    post:
      operationId: sendEvents
      summary: Send events
      description: >-
        At most 1,000,000 events and 256 MiB, which compress to at most 32 MiB, nested at most 1,000 deep.
        A bad event is rejected, and the others load.
      parameters:
        - $ref: "#/components/parameters/Dataset"
        - $ref: "#/components/parameters/Wait"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/ContentEncoding"
      requestBody:
        required: true
        content:
          application/x-ndjson:
            schema: {type: string, description: One event on each line.}
            example: |
              {"op": "mutate", "time": "2026-03-01T09:30:00Z", "id": "crm-8812", "data": {"id": 7, "city": "Bergen"}}
          application/json:
            schema:
              type: [array, object]
              items: {type: object}
              description: Events, or one event, as schemas/event.schema.json describes them.
      responses:
        "200": {$ref: "#/components/responses/Events", description: Postgres holds the request.}
        "202": {$ref: "#/components/responses/Events", description: Kafka holds the request.}
        "400": {$ref: "#/components/responses/Problem", description: The body or a parameter cannot be read.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/Problem", description: There is no such dataset.}
        "409": {$ref: "#/components/responses/Problem", description: The dataset takes no events.}
        "413": {$ref: "#/components/responses/Problem", description: The request or an event is too large.}
        "415": {$ref: "#/components/responses/Problem", description: "The body is a form, or has an unknown encoding."}
        "422": {$ref: "#/components/responses/Problem", description: The Idempotency-Key came before with other events.}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/datasets/{dataset}/deliveries:
    post:
      operationId: deliver
      summary: Deliver a file
      description: >-
        At most 16 GiB. The format is that of read.format, or else of the name, of the Content-Type, or of the
        dataset's own files.
      parameters:
        - $ref: "#/components/parameters/Dataset"
        - {name: period, in: query, schema: {type: string}, example: 2024-Q3, description: The period that it reports on.}
        - {name: name, in: query, schema: {type: string, maxLength: 255}, description: The file's name.}
        - {name: replace, in: query, schema: {type: boolean}, description: Swap it for a known delivery that has other content.}
        - {name: allow_deletes, in: query, schema: {type: boolean}, description: "Let it be empty, or delete more than max_deletes."}
        - {name: allow_duplicate, in: query, schema: {type: boolean}, description: Append it even if its content came before.}
        - $ref: "#/components/parameters/Wait"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/ContentEncoding"
      requestBody:
        required: true
        content:
          "*/*": {}
      responses:
        "200": {$ref: "#/components/responses/Upload", description: "It is loaded, or was already."}
        "202": {$ref: "#/components/responses/Upload", description: Kafka holds it. Location says where to ask for the result.}
        "400": {$ref: "#/components/responses/Problem", description: The body or a parameter cannot be read.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/Problem", description: There is no such dataset.}
        "409": {$ref: "#/components/responses/Problem", description: The dataset belongs to a source.}
        "413": {$ref: "#/components/responses/Problem", description: The file is too large.}
        "415": {$ref: "#/components/responses/Problem", description: "The body is a form, or has an unknown encoding."}
        "422":
          description: The delivery is refused, or the Idempotency-Key came before with another request.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Upload"}}
            application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/datasets/{dataset}/uploads/{upload}:
    get:
      operationId: getUpload
      summary: Ask what became of a delivered file
      parameters:
        - $ref: "#/components/parameters/Dataset"
        - {name: upload, in: path, required: true, schema: {type: string, format: uuid}}
        - $ref: "#/components/parameters/Wait"
      responses:
        "200": {$ref: "#/components/responses/Upload"}
        "400": {$ref: "#/components/responses/Problem", description: A parameter cannot be read.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/Problem", description: "There is no such upload, or it ended over 7 days ago."}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/status:
    get:
      operationId: getStatus
      summary: What `sluice status --json` prints
      responses:
        "200":
          description: The datasets with their deliveries, the streams, the marts and the lag.
          content:
            application/json:
              schema: {type: object, required: [project, lag, datasets, streams, marts]}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /v1/openapi.yaml:
    get:
      operationId: getOpenApi
      summary: This document
      responses:
        "200": {description: This document., content: {application/yaml: {}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}

  /health/live:
    get:
      operationId: getLiveness
      security: []
      responses:
        "200": {description: The process runs., content: {text/plain: {}}}

  /health/ready:
    get:
      operationId: getReadiness
      security: []
      responses:
        "200": {description: Its roles are running., content: {text/plain: {}}}
        "503": {description: "It is starting or stopping, or its builder has failed.", content: {text/plain: {}}}

  /metrics:
    get:
      operationId: getMetrics
      security: []
      responses:
        "200": {description: Metrics for Prometheus., content: {text/plain: {}}}

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: SLUICE_TOKEN or, for GET alone, SLUICE_READ_TOKEN. Only a service on loopback can be without.

  parameters:
    Dataset: {name: dataset, in: path, required: true, schema: {type: string}}
    Wait:
      name: wait
      in: query
      schema: {type: boolean}
      description: Answer once Postgres holds it. The wait ends sooner if it is parked or the service stops, and after 10 minutes.
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      schema: {type: string, minLength: 1, maxLength: 255}
      description: Makes a resend harmless for 7 days. With other content, the same key is refused.
    ContentEncoding: {name: Content-Encoding, in: header, schema: {enum: [gzip, identity]}}

  responses:
    Events:
      description: What became of a request of events.
      content:
        application/json: {schema: {$ref: "#/components/schemas/Events"}}
    Upload:
      description: What became of a file.
      content:
        application/json: {schema: {$ref: "#/components/schemas/Upload"}}
    Problem:
      description: Nothing was taken.
      content: &problem
        application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}
    Unauthorized:
      description: The token is missing or wrong.
      content: *problem
    Forbidden:
      description: The token is read-only, or the request comes from a web page of another origin.
      content: *problem
    Unavailable:
      description: Kafka or Postgres is away or full, or the service is starting or busy. Resend with the same Idempotency-Key.
      headers:
        Retry-After: {schema: {type: integer}, description: In seconds.}
      content: *problem

  schemas:
    Events:
      type: object
      additionalProperties: false
      required: [dataset, events, status, notes, rejected, bad_rows]
      properties:
        dataset: {type: string}
        events: {type: integer, description: How many the request had.}
        status: {enum: [queued, parked, loaded]}
        notes: {type: array, items: {type: string}}
        rejected: {type: [integer, "null"], description: Known once it is loaded.}
        bad_rows: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/BadRow"}}
    Upload:
      type: object
      additionalProperties: false
      required: [id, dataset, delivery, status, notes, counts, bad_rows]
      properties:
        id: {type: string, format: uuid}
        dataset: {type: string}
        delivery: {type: string, description: Its period or name.}
        status: {enum: [queued, parked, loaded, skipped, refused]}
        notes: {type: array, items: {type: string}}
        counts:
          type: [object, "null"]
          additionalProperties: false
          properties:
            read: {type: integer}
            inserted: {type: integer}
            updated: {type: integer}
            deleted: {type: integer}
            unchanged: {type: integer}
            filtered: {type: integer}
            rejected: {type: integer}
        bad_rows: {type: array, maxItems: 20, items: {$ref: "#/components/schemas/BadRow"}}
    BadRow:
      type: object
      additionalProperties: false
      required: [line, column, code, message]
      properties:
        line: {type: integer}
        column: {type: [string, "null"]}
        code: {type: string}
        message: {type: string}
    Problem:
      type: object
      required: [status, title, detail]
      properties:
        status: {type: integer}
        title: {type: string}
        detail: {type: string, description: "What went wrong, and what mends it."}
